"""The rows on large graphs, long runs and large frames."""

import sys
from collections.abc import Iterator
from functools import partial

from PIL import Image

from .checks import comp_formula, expect_comp, load
from .harness import ROOT, Bench, Failure, Result, Word, duration
from .workloads import SHAPES, write_large_graph

# A child's peak includes that of the process that started it, so a small one stands between.
PEAK_KIB = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def glsl(bench: Bench) -> Iterator[Result]:
    """`explain` makes every shader and opens no device. A graph of the texture alone gives the start-up to take off."""
    for shape in SHAPES:
        graphs = {count: write_large_graph(bench.folder, shape, count) for count in (0, 100, 1000, 10000)}
        trials = {str(count): bench.process(bench.program, "explain", graph) for count, graph in graphs.items()}
        times = bench.alternate({count: trials[count] for count in ("0", "100")}, rounds=10 * bench.rounds)
        small = times["100"] - times["0"]
        measured = f"{duration(times['100'])}; no nodes {duration(times['0'])}"
        yield Result(f"Graph to GLSL, 100 nodes, {shape}", measured, small * 1000, " ms", 5, None, False)
        large = bench.alternate({count: trials[count] for count in ("1000", "10000")})
        some, many = (time - times["0"] for time in large.values())
        measured = f"{duration(many)}; 1,000 nodes {duration(some)}"
        yield Result(f"The same, 10,000 nodes, {shape}", measured, many / some, "× the time", 15, None, False)


def cold(bench: Bench) -> Iterator[Result]:
    for shape in SHAPES:
        graph = write_large_graph(bench.folder, shape, 1000)
        command = (bench.program, "render", graph, "-o", f"{shape}.png")
        time = bench.process(*command, MESA_SHADER_CACHE_DISABLE="true", __GL_SHADER_DISK_CACHE="0")()
        if load(bench.folder / f"{shape}.png").std((0, 1)).max() < 1:
            raise Failure(f"{graph} drew a blank picture")
        yield Result(f"1,000 nodes, {shape}, cold, to a 512×512 PNG", duration(time), time, " s", 10, 3, False)


def peak_megabytes(bench: Bench, *arguments: Word) -> float:
    return int(bench.run(sys.executable, "-S", "-c", PEAK_KIB, bench.program, "render", *arguments)) * 1024 / 1e6


def memory(bench: Bench) -> Iterator[Result]:
    peak = partial(peak_megabytes, bench, ROOT / "graphs/orb.json", "--size", 32, "-o", "orb/%d.png", "--frames")
    peak("0-0")  # compiling takes memory too, so fill the shader cache
    short, long = peak("0-99"), peak("0-9999")
    if len(list((bench.folder / "orb").iterdir())) != 10000:
        raise Failure("some of the 10,000 frames are missing")
    measured = f"{long:.0f} MB; 100 frames {short:.0f} MB"
    yield Result("Peak memory, 10,000 frames of the orb", measured, long / short, "× as much", 1.05, None, False)
    large = peak_megabytes(bench, "comp.json", "--size", "7680x4320", "-o", "8k.png")
    inputs = bench.folder / "inputs"
    Image.open(bench.folder / "8k.png").resize((1920, 1080), Image.NEAREST).save(bench.folder / "8k-reduced.png")
    expect_comp(bench.folder / "8k-reduced.png", comp_formula(inputs, inputs / "palette.png", 0), 0.85)
    yield Result("Peak memory, `comp.json` at 7680×4320", "the picture is right", large, " MB")

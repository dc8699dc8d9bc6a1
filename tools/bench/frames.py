"""The rows that draw frames."""

from collections.abc import Iterator

from .checks import comp_formula, expect_comp, expect_plain_picture
from .harness import PEERS, ROOT, Bench, Failure, Result, duration, is_installed, speedup
from .workloads import write_comp_with_palette


def check_comp(bench: Bench, frame: int, pictures: dict[str, float], place: str = ".") -> None:
    """Each picture must agree with the formula in its share of the pixels."""
    inputs = bench.folder / place / "inputs"
    expected = comp_formula(inputs, inputs / "palette.png", frame)
    for picture, share in pictures.items():
        expect_comp(bench.folder / picture, expected, share)


def handwritten(bench: Bench, key: str) -> float:
    report = bench.report(bench.peers / "handwritten", "inputs", bench.frames, "handwritten.ppm")
    bench.expect_renderer("handwritten", report["renderer"])
    return float(report[key]) / 1000


def comp(bench: Bench) -> Iterator[Result]:
    times = bench.alternate({"ours": bench.frame("comp.json"), "handwritten": lambda: handwritten(bench, "comp_ms")})
    last = bench.frames - 1
    bench.run(bench.program, "render", "comp.json", "--frames", f"{last}-{last}", "-o", "comp/%d.png")
    check_comp(bench, last, {f"comp/{last}.png": 0.97, "handwritten.ppm": 0.97})
    yield speedup("`comp.json`, per frame", times, "handwritten", 1, 1.4)


def scene(bench: Bench) -> Iterator[Result]:
    times = bench.alternate({"ours": bench.frame("scene.json"), "copy": lambda: handwritten(bench, "copy_ms")})
    expect_plain_picture(bench, "scene.json")
    measured = f"{duration(times['ours'])}; a copy {duration(times['copy'])}"
    targets = (1.5, 1) if bench.is_software else (None, None)
    yield Result("`scene.json`, per frame", measured, times["ours"] / times["copy"], " copies", *targets, False)


def files(bench: Bench) -> Iterator[Result]:
    count, must, aim = (60, 1.4, 2) if bench.is_software else (600, 4, 8)
    movit, last = bench.peers / "comp_movit", count - 1
    ours = (bench.program, "render", "comp.json", "-o", "ours/%04d.png", "--frames")
    bench.run(*ours, "0-0")  # these two fill the shader cache
    bench.expect_renderer("Movit", bench.run(movit, "inputs", "-", 1))
    trials = {
        "ours": bench.process(*ours, f"0-{last}", fresh="ours"),
        "Movit": bench.process(movit, "inputs", "Movit", count, fresh="Movit"),
    }
    if bench.is_software and is_installed("ffmpeg"):
        trials["ffmpeg"] = bench.process(PEERS / "comp_ffmpeg.sh", "inputs", "ffmpeg", count, fresh="ffmpeg")
    times = bench.alternate(trials)
    # ffmpeg scrolls by whole pixels and snaps colours of 6 bits.
    check_comp(bench, last, {f"{name}/{last:04}.png": 0.85 if name == "ffmpeg" else 0.97 for name in trials})
    sizes = {name: [file.stat().st_size for file in (bench.folder / name).iterdir()] for name in trials}
    if any(len(written) != count for written in sizes.values()):
        raise Failure(f"not every program wrote {count} files")
    for peer in list(trials)[1:]:
        yield speedup(f"`comp.json` to {count} PNG files", times, peer, must, aim)
    our_size, movit_size = sum(sizes["ours"]) / 1e6, sum(sizes["Movit"]) / 1e6
    measured = f"{our_size:.1f} MB; Movit {movit_size:.1f} MB"
    yield Result("The size of those files", measured, our_size / movit_size, "× Movit's", 1.25, None, False)


def start(bench: Bench) -> Iterator[Result]:
    trials = {
        "ours": bench.process(bench.program, "render", "small/comp.json", "-o", "ours/0000.png", fresh="ours"),
        "Movit": bench.process(bench.peers / "comp_movit", "small/inputs", "Movit", 1, fresh="Movit"),
    }
    for warm_up in trials.values():
        warm_up()
    times = bench.alternate(trials, rounds=5 * bench.rounds)
    check_comp(bench, 0, {"ours/0000.png": 0.97, "Movit/0000.png": 0.97}, "small")
    yield speedup("One 512×512 frame of `comp.json` to PNG", times, "Movit", 1, 1.5)


def effects(bench: Bench) -> Iterator[Result]:
    sizes = {"orb": "512x512", "moon": "1920x1080"}
    runs = {name: (str(ROOT / f"graphs/{name}.json"), "--size", size) for name, size in sizes.items()}
    for name, time in bench.alternate({name: bench.frame(*run) for name, run in runs.items()}).items():
        expect_plain_picture(bench, *runs[name])
        yield Result(f"The {name} at {sizes[name].replace('x', '×')}", duration(time), 1 / time, " fps", 60, 120)


def palette(bench: Bench) -> Iterator[Result]:
    graphs = {str(count): write_comp_with_palette(bench.folder, count) for count in (16, 256)}
    times = bench.alternate({count: bench.frame(graph) for count, graph in graphs.items()})
    for count, graph in graphs.items():
        bench.run(bench.program, "render", graph, "-o", f"comp-{count}.png")
        expected = comp_formula(bench.folder / "inputs", bench.folder / f"palette-{count}.png", 0)
        expect_comp(bench.folder / f"comp-{count}.png", expected, 0.95)
    measured = f"{duration(times['256'])}; with 16, {duration(times['16'])}"
    ratio = times["256"] / times["16"]
    yield Result("`comp.json` with 256 colours, per frame", measured, ratio, "× the time", None, 1.5, False)

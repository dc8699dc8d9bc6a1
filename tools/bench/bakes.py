"""The rows that bake a model to sprites."""

from collections.abc import Iterator
from dataclasses import replace

from character import figure, glb, motion, paint

from .checks import sprite_area
from .harness import PEERS, ROOT, Bench, Failure, Result, Trial, Word, duration, is_installed, speedup

CELL, DIRECTIONS, FRAMES, PALETTE = 128, 8, 12, "inputs/palette.png"


def our_bake(bench: Bench, model: Word, name: str, *settings: str) -> Trial:
    """The peers' look: hard edges, and the palette's colours alone."""
    settings += (f"model={model}", f"frames={FRAMES}", f"palette={PALETTE}", "intensities=0", "alphas=2")
    command = (bench.program, "bake", ROOT / "graphs/sprite-baker.json", "--size", CELL, "-o", f"{name}/sheet.png")
    return bench.process(*command, "--max-size", 16384, *(f"--set={setting}" for setting in settings), fresh=name)


def bake(bench: Bench) -> Iterator[Result]:
    model = bench.report(bench.program, "inspect", bench.model, "--json")
    cells, span = len(model["clips"]) * DIRECTIONS * FRAMES, 1.3 * max(model["size"])
    framing = {"BAKE_SPAN": str(span), "BAKE_LIFT": str(0.44 * model["size"][1])}
    trials = {"ours": our_bake(bench, bench.model, "ours", f"pixels_per_unit={CELL / span}")}
    if is_installed("godot3", "xvfb-run"):
        project = bench.peers / "godot"  # kept, as it holds the imported model
        trials["Godot"] = bench.process(PEERS / "bake_godot.sh", bench.model, PALETTE, "Godot.png", project, **framing)
    for warm_up in trials.values():
        warm_up()
    if is_installed("blender", "xvfb-run"):
        blender = ("xvfb-run", "-a", "blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P")
        script = (PEERS / "bake_blender.py", "--", bench.model, PALETTE, "Blender.png")
        trials["Blender"] = bench.process(*blender, *script, **framing)
    times = bench.alternate(trials)
    work = f"Baking `{bench.model.name}`: {cells} cells"
    area = sprite_area(bench.folder / "ours/sheet.png", bench.folder / PALETTE, cells, CELL)
    for peer, must, aim in ("Godot", 5, 10), ("Blender", 12, None):
        if peer not in trials:
            yield Result(work, f"{duration(times['ours'])}; {peer} is not installed", cells / times["ours"], " cells/s")
            continue
        share = sprite_area(bench.folder / f"{peer}.png", bench.folder / PALETTE, cells, CELL) / area
        if abs(share - 1) > 0.1:
            raise Failure(f"{peer}'s sprites cover {share:.0%} of the area of ours")
        yield speedup(work, times, peer, must, aim)


def clips(bench: Bench) -> Iterator[Result]:
    """A game's whole hero: 16 meshes, 7,808 triangles and 75 clips, against the same with 3 clips."""
    meshes = [replace(mesh, name=f"{mesh.name}{copy}") for mesh in figure.meshes() for copy in range(4)]
    originals, counts = motion.clips(), {"few": 3, "many": 75}
    copies = [replace(clip, name=f"{clip.name}{copy}") for copy in range(25) for clip in originals]
    for name, count in counts.items():
        (bench.folder / f"{name}.glb").write_bytes(glb.encode(meshes, paint.atlas(), copies[:count]))
    times = bench.alternate({name: our_bake(bench, f"{name}.glb", name) for name in counts}, rounds=1)
    cells = {name: count * DIRECTIONS * FRAMES for name, count in counts.items()}
    few, many = (
        sprite_area(bench.folder / name / "sheet.png", bench.folder / PALETTE, count, CELL) / count
        for name, count in cells.items()
    )
    if abs(many / few - 1) > 0.001:
        raise Failure("copies of a clip were not baked alike")
    measured = f"{duration(times['many'])}; 3 clips {duration(times['few'])}"
    ratio = times["many"] / cells["many"] / (times["few"] / cells["few"])
    yield Result(f"Baking 75 clips: {cells['many']:,} cells", measured, ratio, "× the time per cell", None, 1, False)

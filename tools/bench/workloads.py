"""The graphs and files that are timed."""

import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from .harness import WORKLOADS

Node = dict[str, Any]
Nodes = list[Node]


def write_palette(path: Path, count: int) -> None:
    """Distinct colours spread evenly through the RGB cube, by an additive recurrence."""
    steps = [1.2207440846**-power for power in (1, 2, 3)]
    colors = bytes(int((0.5 + index * step) % 1 * 256) for index in range(count) for step in steps)
    Image.frombytes("RGB", (count, 1), colors).save(path)


def stage(folder: Path, inputs: Path) -> None:
    """Lays out the workloads in a new folder, and again at 512x512 in small/ inside it."""
    for place in folder, folder / "small":
        place.mkdir(parents=True)
        shutil.copytree(inputs, place / "inputs", copy_function=shutil.copyfile)
        (place / "inputs").chmod(0o755)
        if not (inputs / "palette.png").exists():
            write_palette(place / "inputs/palette.png", 32)
    for name in "comp.json", "scene.json":
        shutil.copyfile(WORKLOADS / name, folder / name)
    Image.open(inputs / "sky.png").resize((512, 512)).save(folder / "small/inputs/sky.png")
    (folder / "small/comp.json").write_text(json.dumps({**read_comp(), "size": [512, 512]}))


def read_comp() -> Any:
    return json.loads((WORKLOADS / "comp.json").read_text())


def write_comp_with_palette(folder: Path, count: int) -> str:
    write_palette(folder / f"palette-{count}.png", count)
    graph = read_comp()
    graph["nodes"]["snap"]["palette"] = f"palette-{count}.png"
    (folder / f"comp-{count}.json").write_text(json.dumps(graph))
    return f"comp-{count}.json"


def layer(rng: random.Random) -> Node:
    return {"type": "uv-scroll", "source": "@0", "speed": [rng.random(), rng.random()], "scale": rng.uniform(1, 3)}


def chain(count: int, rng: random.Random) -> Nodes:
    """Each node changes the colours of the one before."""
    gains = [rng.uniform(0.99, 1.01) for _ in range(count)]
    return [{"type": "multiply", "a": f"@{i}", "b": [gain, 1, 1 / gain]} for i, gain in enumerate(gains)]


def tree(count: int, rng: random.Random) -> Nodes:
    """Scrolling layers, mixed in pairs until one is left."""
    nodes = [layer(rng) for _ in range((count + 1) // 2)]
    for i in range(1, 2 * len(nodes) - 1, 2):
        nodes.append({"type": "mix", "a": f"@{i}", "b": f"@{i + 1}", "amount": rng.uniform(0.3, 0.7)})
    return nodes


def mixed(count: int, rng: random.Random) -> Nodes:
    """A stack of moving layers, each graded by a few nodes and blended over those below."""
    grades: list[Callable[[], Node]] = [
        lambda: {"type": "levels", "gamma": rng.uniform(0.8, 1.2)},
        lambda: {"type": "hue-saturation", "hue": rng.uniform(-90, 90)},
        lambda: {"type": "invert", "amount": rng.uniform(0, 0.2)},
        lambda: {"type": "exposure", "stops": rng.uniform(-0.3, 0.3)},
        lambda: {"type": "vignette", "amount": rng.random()},
        lambda: {"type": "transform", "rotate": rng.uniform(-30, 30), "outside": "extend"},
        lambda: {"type": "wave", "amplitude": rng.uniform(1, 8)},
    ]
    nodes: Nodes = []
    while len(nodes) < count:
        below = len(nodes)
        nodes.append(layer(rng))
        for grade in rng.sample(grades, 3):
            nodes.append({**grade(), "source": f"@{len(nodes)}"})
        mode = rng.choice(["normal", "screen", "multiply", "overlay"])
        nodes.append({"type": "blend", "a": f"@{len(nodes)}", "b": f"@{below}", "mode": mode, "opacity": 0.2})
    return nodes


SHAPES = {"chain": chain, "tree": tree, "mixed": mixed}


def write_large_graph(folder: Path, shape: str, count: int) -> str:
    """A texture and about `count` nodes, none with the constants of another."""
    nodes = [{"type": "texture", "file": "inputs/noise.png", "filter": "linear"}]
    nodes += SHAPES[shape](count, random.Random(count))
    text = json.dumps({"nodes": {f"n{i}": node for i, node in enumerate(nodes)}, "output": f"@{len(nodes) - 1}"})
    (folder / f"{shape}-{count}.json").write_text(text.replace('"@', '"@n'))
    return f"{shape}-{count}.json"

"""Running the program as users do. ORBWEAVE names it; the default is build/orbweave."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
ORBWEAVE = Path(os.environ.get("ORBWEAVE", ROOT / "build" / "orbweave")).resolve()


def run(*arguments, status=0, env=None, **options):
    """Runs orbweave and asserts its exit status, unless that is None. `env` adds to the environment."""
    options = {"capture_output": True, "text": True, "timeout": 120, **options}
    done = subprocess.run([ORBWEAVE, *map(str, arguments)], env={**os.environ, **(env or {})}, check=False, **options)
    assert status is None or done.returncode == status, f"exit status {done.returncode}:\n{done.stderr}"
    return done


def write_graph(path, graph):
    """Writes a dict as a graph file and returns its path. With no "output", the last node is the output."""
    if "output" not in graph:
        graph = {**graph, "output": "@" + list(graph["nodes"])[-1]}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(graph, indent=2), encoding="utf-8")
    return path


def read_picture(path):
    """A picture file as straight-alpha RGBA bytes, indexed [y, x, channel]."""
    with Image.open(path) as picture:
        return np.array(picture.convert("RGBA"))


def write_picture(path, pixels):
    """Writes [y, x] grey or [y, x, channel] RGB or RGBA bytes, and returns the path."""
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)
    return path


def render(graph, *flags, **options):
    """One frame of a graph, as read_picture gives it. A graph is a path, or a dict whose own paths are absolute."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(graph, dict):
            graph = write_graph(Path(scratch) / "graph.json", graph)
        picture = Path(scratch) / "frame.png"
        run("render", graph, "-o", picture, *flags, **options)
        return read_picture(picture)


def premultiplied(pixels):
    """RGBA bytes as floats with colour times alpha, so that hidden colour does not count in a comparison."""
    pixels = np.array(pixels, float)
    pixels[..., :3] *= pixels[..., 3:] / 255
    return pixels

"""A small frame that is not square, and numpy's view of it, for comparing nodes with formulas."""

import tempfile
from pathlib import Path

import numpy as np
from helpers import premultiplied, read_picture, render, run, write_graph

WIDTH, HEIGHT = 96, 64
# Pixel centres as complex numbers: multiplying by exp(ia) turns clockwise, since y points down.
Z = (np.arange(WIDTH) + 0.5) + 1j * (np.arange(HEIGHT)[:, None] + 0.5)
MIDDLE = WIDTH / 2 + 1j * HEIGHT / 2
U, V = Z.real / WIDTH, Z.imag / HEIGHT


def node(type_name, **inputs):
    return {"type": type_name, **inputs}


def graph(last, settings=None, **nodes):
    return {"size": [WIDTH, HEIGHT], **(settings or {}), "nodes": {**nodes, "last": last}}


def draw(last, *flags, settings=None, **nodes):
    """The node `last`, as premultiplied RGBA in 0..1."""
    return premultiplied(render(graph(last, settings, **nodes), *flags)) / 255


def draw_bands(cases, *flags, **nodes):
    """Up to eight nodes from one shader, each over a whole frame of its own."""
    named = {f"case_{letter}": case for letter, case in zip("abcdefgh", cases)}
    reads = {f"band_{name}": node("tile", source="@" + name, count=[1, len(cases)]) for name in named}
    row = node("expression", code=f"floor(uv.y * {len(cases)}.0)")
    stack = node("select", index="@row", **{name[-1]: "@" + name for name in reads})
    tall = ["--size", f"{WIDTH}x{HEIGHT * len(cases)}"]
    return np.split(draw(stack, *tall, *flags, **nodes, **named, **reads, row=row), len(cases))


def sequence(written, count):
    """The first frames of a graph, from one run."""
    with tempfile.TemporaryDirectory() as scratch:
        path = write_graph(Path(scratch) / "graph.json", written)
        run("render", path, "--frames", f"0-{count - 1}", "-o", path.parent / "%d.png")
        return np.array([read_picture(path.parent / f"{number}.png") for number in range(count)])


def turn(degrees):
    return np.exp(1j * np.radians(degrees))


def clock_turns(z):
    return np.angle(z * 1j) / (2 * np.pi) % 1


def folded(x):
    return np.arccos(np.cos(np.pi * x)) / np.pi


def assert_close(got, wanted, levels=1.0, outliers=0.0):
    """Within `levels` of 255, but for a share of the values that may fall on the other side of a jump."""
    errors = np.abs(got - np.clip(wanted, 0, 1)) * 255
    assert np.mean(errors > levels) <= outliers, f"{np.mean(errors > levels):.2%} are off, by up to {errors.max():.1f}"

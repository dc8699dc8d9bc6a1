"""Renders several cases on the interleaved rows of one picture, since each run and each shader takes time."""

import json

import numpy as np
from helpers import render, write_picture

LUMA = np.array([0.30, 0.59, 0.11])


def random_picture(width, height, seed=1, opaque=False):
    """RGBA floats that an 8-bit file holds exactly. No pixel is fully transparent."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4))
    pixels[..., 3] = 255 if opaque else np.maximum(pixels[..., 3], 32)
    return pixels / 255


def join(color, alpha):
    """RGBA from grey or RGB, and alpha."""
    color = np.asarray(color, float)
    color = np.repeat(color[..., None], 3, 2) if color.ndim == 2 else color
    return np.dstack([color, np.broadcast_to(alpha, color.shape[:2])])


def weighted(picture):
    return join(picture[..., :3] * picture[..., 3:], picture[..., 3])


def unweighted(picture):
    return join(picture[..., :3] / np.maximum(picture[..., 3:], 1e-12), picture[..., 3])


def render_node(folder, source, node, *flags, extra=None):
    """A node over `source`, which is "@in" and also its default "source", as RGBA floats."""
    height, width = source.shape[:2]
    file = write_picture(folder / "source.png", np.round(source * 255))
    nodes = {"in": {"type": "texture", "file": str(file), "filter": "nearest"}, **(extra or {})}
    nodes["out"] = {"source": "@in", **node}
    return render({"size": [width, height], "nodes": nodes}, *flags) / 255


def assert_close(got, expected, tolerance=1, name=""):
    """Within `tolerance` 8-bit steps, hidden colour aside."""
    error = np.abs(weighted(got) - weighted(np.clip(expected, 0, 1))) * 255
    worst = np.unravel_index(error.argmax(), error.shape)
    assert error.max() <= tolerance + 0.01, f"{name} is off by {error.max():.1f} at (y, x, channel) {worst}"


def check_cases(folder, source, cases, *flags, tolerance=1, extra=None):
    """Each case is a node, and the whole picture that it should give. Case k is checked on rows k, k + n, ..."""
    names = [f"case{k}" for k in range(len(cases))]
    header = {"inputs": {name: {"type": "image"} for name in ["source", *names]}}
    picks = "".join(f"if (row == {k}) return {name}(uv);\n" for k, name in enumerate(names))
    picker = folder / "picker.glsl"
    picker.write_text(f"/*{json.dumps(header)}*/\nvec4 node(vec2 uv) {{\n"
                      f"int row = int(uv.y / px.y) % {len(cases)};\n{picks}return vec4(0.0);\n}}\n")
    nodes = {**(extra or {}), **{name: {"source": "@in", **node} for name, (node, _) in zip(names, cases)}}
    got = render_node(folder, source, {"type": str(picker), **{name: "@" + name for name in names}}, *flags,
                      extra=nodes)
    for k, (node, expected) in enumerate(cases):
        assert_close(got[k::len(cases)], expected[k::len(cases)], tolerance, node)

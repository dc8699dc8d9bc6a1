"""Whether the timed programs drew the right pictures."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .harness import Bench, Failure, Word

Array = NDArray[Any]
Image.MAX_IMAGE_PIXELS = None  # the largest sheet is past PIL's warning
ROW_STEP = 7  # the formula is worked out for these rows alone, to save time


def load(path: Path, mode: str = "RGB") -> Array:
    return np.asarray(Image.open(path).convert(mode))


def bilinear(texture: Array, u: Array, v: Array) -> Array:
    """A repeating texture on the grid of those columns and rows."""
    for axis, position in (0, v), (1, u):
        texels = position * texture.shape[axis] - 0.5
        low = np.floor(texels).astype(int)
        weight = np.expand_dims(texels - low, (1 - axis, 2))
        before, after = (texture.take(index, axis, mode="wrap") for index in (low, low + 1))
        texture = before + (after - before) * weight
    return texture


def comp_formula(inputs: Path, palette: Path, frame: int) -> Array:
    noise, sky, colors = load(inputs / "noise.png") / 255, load(inputs / "sky.png") / 255, load(palette)[0]
    height, width, _ = sky.shape
    x, time, sky = np.arange(width), frame / 30, sky[::ROW_STEP]
    u, v = (x + 0.5) / width, (np.arange(0, height, ROW_STEP) + 0.5) / height
    motions = (1, 0.05, 0.02), (2, -0.07, 0.04), (3, 0.03, -0.09)
    a, b, c = (bilinear(noise, u * scale + du * time, v * scale + dv * time) for scale, du, dv in motions)
    layers = np.minimum(4 * a * b * c, 1)
    lit = np.where(((layers - sky) @ [0.30, 0.59, 0.11] > 0)[..., None], layers, sky)
    fringe = np.dstack([lit[:, np.maximum(x - 4, 0), 0], lit[..., 1], lit[:, np.minimum(x + 4, width - 1), 2]])
    unit = colors / 255
    return np.array([colors[((unit * unit).sum(1) - 2 * row @ unit.T).argmin(1)] for row in fringe])


def expect_comp(picture: Path, expected: Array, share: float = 0.97) -> None:
    """Rounding on the way moves a few pixels to the next colour of the palette."""
    drawn = load(picture)[::ROW_STEP]
    same = (drawn == expected).all(2).mean() if drawn.shape == expected.shape else 0
    if same < share:
        raise Failure(f"only {same:.1%} of {picture} is as the formula says")


def expect_plain_picture(bench: Bench, graph: Word, *options: Word) -> None:
    """The last of a few frames, which may reuse the others, matches the one that --no-optimize draws alone."""
    bench.run(bench.program, "render", graph, "--frames", "7-9", "-o", "fast/%d.png", *options)
    bench.run(bench.program, "render", graph, "--frames", "9-9", "-o", "plain/%d.png", "--no-optimize", *options)
    fast, plain = (load(bench.folder / name / "9.png", "RGBA").astype(int) for name in ("fast", "plain"))
    error = np.abs(fast[..., :3] * fast[..., 3:] - plain[..., :3] * plain[..., 3:]).max(2) / 255
    if (error > 3).mean() > 0.002 or not np.ptp(plain[..., :3]):
        raise Failure(f"{graph} is blank, or differs from --no-optimize in {(error > 3).mean():.2%} of its pixels")


def sprite_area(sheet: Path, palette: Path, cells: int, side: int) -> float:
    """The opaque pixels in a sheet, which must fill that many cells in the palette's colours."""
    pixels = load(sheet, "RGBA")
    opaque = pixels[..., 3] > 127
    filled = opaque.reshape(len(opaque) // side, side, -1, side).any((1, 3)).sum()
    if filled != cells:
        raise Failure(f"{sheet} has {filled} sprites, not {cells}")
    packing = [1 << 16, 1 << 8, 1]
    if not np.isin(pixels[opaque][:, :3] @ packing, load(palette) @ packing).all():
        raise Failure(f"{sheet} has colours that are not in the palette")
    return float(opaque.sum())

"""Noise, shapes, gradients, patterns, particles and files, against formulas and Pillow."""

import json
from pathlib import Path

import numpy as np
import pytest
from canvas import HEIGHT, MIDDLE, WIDTH, U, Z, clock_turns, folded, turn
from canvas import assert_close, draw, draw_bands, graph, node, sequence
from helpers import render, write_picture
from PIL import Image, ImageDraw, ImageFont

P = Z - MIDDLE
LOOP = {"duration": 2}  # with no "loop", so that the nodes cannot lean on a wrapped time
WORD = 0xFFFFFFFF
KINDS = ["gradient", "value", "simplex", "cellular", "cracks", "cells"]


def scramble(bits):
    bits = bits & WORD
    bits = (bits ^ bits >> 16) * 0x21F0AAAD & WORD
    bits = (bits ^ bits >> 15) * 0x735A2D97 & WORD
    return bits ^ bits >> 15


def cell_angles(cell, key):
    bits = scramble(np.int64(cell.real) * 1597334677 + np.int64(cell.imag) * 1181783497 + key)
    return (bits & 255) / 256, (bits >> 8 & 255) / 256


def parabolas(turns):
    side = 1 - 2 * (turns % 1)
    return 4 * side * (1 - abs(side))


def noise_layer(kind, p, seed, stream):
    """In -1..1. Every kind is a plain sum or search over all the grid points near enough to matter."""
    key = scramble(seed * 1103515245 + stream * 747796405 + 12345)
    p = p + ((key & 65535) + 1j * (key >> 16)) / 65536
    total, gaps, shades = 0, [], []
    for step in (x + 1j * y for x in range(-2, 3) for y in range(-2, 3)):
        cell = np.floor(p.real) + 1j * np.floor(p.imag) + step
        if kind == "simplex":
            cell = cell + cell.imag % 2 / 2
        first, second = cell_angles(2 * cell if kind == "simplex" else cell, key)
        away = p - cell
        slope = parabolas(first + 0.25) * away.real + parabolas(first) * away.imag
        weight = np.polyval([6, -15, 10, 0, 0, 0], np.maximum(1 - np.abs([away.real, away.imag]), 0)).prod(axis=0)
        if kind == "simplex":
            total += 10 * np.maximum(0.8 - abs(away) ** 2, 0) ** 4 * slope
        else:
            total += weight * (parabolas(first) if kind == "value" else 1.333 * slope)
        gaps.append(abs(away - 0.5 - 0.5j - 0.4 * (parabolas(first) + 1j * parabolas(second))))
        shades.append(second + first / 256)
    near = np.sort(gaps, axis=0)
    shade = np.take_along_axis(np.array(shades), np.argmin(gaps, axis=0)[None], 0)[0]
    cellular = {"cellular": near[0], "cracks": near[1] - near[0], "cells": shade}
    return 2 * np.minimum(cellular[kind], 1) - 1 if kind in cellular else total


def test_noise_of_each_kind():
    cases = [node("noise", kind=kind, scale=5, octaves=1, seed=7) for kind in KINDS]
    for kind, got in zip(KINDS, draw_bands(cases)):
        wanted = 0.5 + 0.5 * noise_layer(kind, Z * 5 / HEIGHT, 7, 0)
        # The second nearest point may, rarely, lie outside the nine cells that are searched.
        assert_close(got[..., 0], wanted, outliers=0.003 if kind == "cracks" else 0)


def test_fractal_sums():
    folds = {"sum": lambda n: 0.5 + 0.5 * n, "ridged": lambda n: (1 - abs(n)) ** 2, "billow": abs}
    cases = [node("noise", fractal=name, roughness=0.6, lacunarity=2.5, contrast=1.5, channels="rg") for name in folds]
    for got, fold in zip(draw_bands(cases), folds.values()):
        for channel in (0, 1):
            layers = [noise_layer("gradient", Z / 16 * 2.5**i, 0, 16 * channel + i) for i in range(3)]
            mean = np.average(fold(np.array(layers)), axis=0, weights=[1, 0.6, 0.36])
            assert_close(got[..., channel], 0.5 + 1.5 * (mean - 0.5))


@pytest.mark.parametrize("kind", KINDS[:4])
def test_noise_tiles(kind):
    noise = node("noise", kind=kind, scale=3.3, octaves=2, lacunarity=1.7, tile=True)
    four = draw(node("expression", code="a(2.0 * uv - 1.0)", a="@noise"), noise=noise)[..., 0]
    assert four.std() > 0.05
    assert_close(four, np.tile(four[: HEIGHT // 2, : WIDTH // 2], (2, 2)), levels=1.1)


@pytest.mark.parametrize(
    "moving",
    [
        node("noise", speed=1),
        node("noise", kind="cellular", octaves=1, speed=0.5),
        node("particles", life=0.9, speed=20),
        node("scatter", spacing=16, velocity=[7, 11], life=0.9),
    ],
    ids=lambda moving: moving["type"],
)
def test_motion_loops_without_a_hitch(moving):
    frames = sequence(graph(moving, LOOP), 61) / 255
    frames = frames[..., 0] * frames[..., 3]
    steps = abs(np.diff(frames, axis=0)).mean(axis=(1, 2))
    assert_close(frames[60], frames[0], levels=1.1)
    assert 0 < steps.max() < 2.5 * steps.min()
    assert abs(frames[30] - frames[0]).mean() > 2 * steps.mean()
    assert_close(draw(moving, "--time", 30 * 86400 + 0.5, settings=LOOP)[..., 0], frames[15], levels=1.1)


def outline_distance(corners):
    """Signed, by brute force over the sides and the winding number."""
    starts, ends = corners[:, None, None], np.roll(corners, -1)[:, None, None]
    along = np.clip(((Z - starts) / (ends - starts)).real, 0, 1)
    inside = abs(np.angle((ends - Z) / (starts - Z)).sum(axis=0)) > 1
    return abs(Z - starts - along * (ends - starts)).min(axis=0) * np.where(inside, -1, 1)


def spokes(radii, count, degrees=0):
    return MIDDLE - 1j * np.resize(radii, count) * turn(degrees + 360 * np.arange(count) / count)


CIRCLE, OTHER = abs(P) - 20, abs(P - 24) - 12
BOX = MIDDLE + np.array([-20 - 10j, 20 - 10j, 20 + 10j, -20 + 10j]) * turn(20)
MELT = np.maximum(10 - abs(CIRCLE - OTHER), 0) ** 2 / 40
WITH_OTHER = {"size": 40, "other": "@other"}
DISTANCES = [
    ({"size": 40}, CIRCLE),
    ({"kind": "box", "size": [50, 30], "rotate": 20, "rounding": 5}, outline_distance(BOX) - 5),
    ({"kind": "polygon", "sides": 3, "size": 60, "rotate": 10}, outline_distance(spokes([30], 3, 10))),
    ({"kind": "polygon", "sides": 3, "size": 60, "rounding": 4}, outline_distance(spokes([22], 3)) - 4),
    ({"kind": "star", "size": 60, "inner": 0.4}, outline_distance(spokes([30, 12], 10))),
    ({"kind": "ring", "size": 50, "thickness": 8}, abs(abs(P) - 21) - 4),
    ({"kind": "line", "thickness": 6}, abs(P - np.clip(P.real, -24, 24)) - 3),
    ({"size": 40, "stroke": 4}, abs(CIRCLE) - 2),
    (WITH_OTHER, np.minimum(CIRCLE, OTHER)),
    ({**WITH_OTHER, "smoothing": 10}, np.minimum(CIRCLE, OTHER) - MELT),
    ({**WITH_OTHER, "combine": "subtract"}, np.maximum(CIRCLE, -OTHER)),
    ({**WITH_OTHER, "combine": "intersect"}, np.maximum(CIRCLE, OTHER)),
    ({**WITH_OTHER, "combine": "cut"}, np.maximum(-CIRCLE, OTHER)),
    ({"kind": "field", "field": "@other", "rounding": 3}, OTHER - 3),
]


@pytest.mark.parametrize("cases", [DISTANCES[:7], DISTANCES[7:]], ids=["kinds", "combinations"])
def test_shape_distances(cases):
    shapes = {f"shape{i}": node("shape", result="distance", **inputs) for i, (inputs, _) in enumerate(cases)}
    shown = [node("remap", source="@" + name, **{"from": [-16, 16]}) for name in shapes]
    other = node("shape", center=[0.75, 0.5], size=24, result="distance")
    for got, (_, distance) in zip(draw_bands(shown, other=other, **shapes), cases):
        assert_close(got[..., 0], 0.5 + distance / 32)


def test_shapes_cover_their_area():
    areas = [
        ({"size": [70, 30], "rotate": 30}, np.pi * 35 * 15),
        ({"size": 50, "sweep": 100}, np.pi * 25**2 * 100 / 360),
        ({"kind": "ring", "size": 50, "thickness": 10, "sweep": 250}, np.pi * (25**2 - 15**2) * 250 / 360),
        ({"kind": "cross", "size": [60, 40], "thickness": 10, "rotate": 15}, 600 + 400 - 100),
        ({"size": 50, "stroke": 0.3}, np.pi * 50 * 0.3),
        ({"kind": "line", "start": [0.1, 0.1], "end": [0.9, 0.8], "thickness": 0.3}, abs(76.8 + 44.8j) * 0.3),
        ({"kind": "ring", "size": 50, "thickness": 0.4}, np.pi * 49.6 * 0.4),
        ({"size": 0, "center": [U[0, 9], 0.5 + 0.5 / HEIGHT]}, 0),
    ]
    for got, (inputs, area) in zip(draw_bands([node("shape", **inputs) for inputs, _ in areas]), areas):
        assert got[..., 3].sum() == pytest.approx(area, rel=0.03), inputs


@pytest.mark.parametrize("size", [1, 3])
def test_an_edge_is_one_output_pixel_wide(size):
    got = draw(node("shape", size=40, color="#ff000080"), "--size", f"{size * WIDTH}x{size * HEIGHT}")
    y, x = np.indices(got.shape[:2]) + 0.5
    cover = np.clip(0.5 - abs(x + 1j * y - size * MIDDLE) + size * 20, 0, 1)
    assert_close(got, cover[..., None] * [128 / 255, 0, 0, 128 / 255])


def test_feather_is_a_smoothstep_across_the_edge():
    along = np.clip(0.5 - CIRCLE / 12, 0, 1)
    assert_close(draw(node("shape", size=40, feather=12, result="mask"))[..., 0], 3 * along**2 - 2 * along**3)


@pytest.mark.parametrize(
    "moving",
    [
        node("shape", kind="box", size=[30, 8], stroke=5, feather=9, rotate={"lua": "200 * t"}),
        node("particles", emit="burst", speed=40, drag=2, gravity=[20, 30], trail=0.1, area=10, size=6),
    ],
    ids=lambda moving: moving["type"],
)
def test_bounds_cut_nothing_off(moving):
    written = graph(node("blend", a="@moving", b="@ground"), LOOP, moving=moving, ground=node("uv"))
    plain = render(written, "--time", 20 / 30, "--no-optimize")
    assert plain[..., 2].max() > 30
    assert_close(sequence(written, 21)[20] / 255, plain / 255, levels=2.1)


def test_gradients():
    slanted = {"start": [0.25, 0.25], "end": [0.5, 0.5]}
    along = (Z - MIDDLE / 2) / (MIDDLE / 2)
    ramps = [
        ({}, U),
        ({**slanted, "extend": "mirror"}, folded(along.real)),
        ({"kind": "radial"}, abs(P) / 32),
        ({"kind": "radial", "extend": "repeat", "offset": 0.3}, (abs(P) / 32 - 0.3) % 1),
        ({"kind": "angular"}, clock_turns(P)),
        ({**slanted, "kind": "angular"}, np.angle(along) / (2 * np.pi) % 1),
        ({**slanted, "kind": "diamond"}, abs(along.real) + abs(along.imag)),
        ({"stops": [[0.2, 1], [0.5, 0.2], [0.9, 0.6]]}, np.interp(U, [0.2, 0.5, 0.9], [1, 0.2, 0.6])),
    ]
    for got, (_, ramp) in zip(draw_bands([node("gradient", **inputs) for inputs, _ in ramps]), ramps):
        assert_close(got[..., 0], ramp)


def hexagon_lines(z):
    """Lines lie where the two nearest centres are about equally far."""
    centres = [20 * (x + y * turn(60)) for x in range(-3, 7) for y in range(-1, 6)]
    near = np.sort([abs(z - centre) ** 2 for centre in centres], axis=0)
    return (near[1] - near[0]) / 40 < 2


def on_lines(z, spacing, width):
    return ((z.real + width / 2) % spacing[0] < width) | ((z.imag + width / 2) % spacing[1] < width)


def test_patterns_are_the_mean_over_each_pixel():
    patterns = [
        ({"size": [7.5, 10.25]}, lambda z: (z.real // 7.5 + z.imag // 10.25) % 2 == 0, 1),
        ({"kind": "stripes", "size": 9, "width": 0.25, "offset": 0.5}, lambda z: (z.real - 4.5) % 9 < 2.25, 1),
        ({"kind": "grid", "size": [10, 20], "width": 0.25}, lambda z: on_lines(z, [10, 20], 2.5), 1),
        ({"kind": "bricks", "size": [20, 10]}, lambda z: on_lines(z + z.imag // 10 * 10, [20, 10], 1), 1),
        ({"kind": "stripes", "size": 12, "rotate": 30}, lambda z: (z / turn(30)).real % 12 < 6, 30),
        ({"kind": "dots", "size": 16}, lambda z: abs(z.real % 16 - 8 + 1j * (z.imag % 16 - 8)) < 4, 30),
        ({"kind": "hexagons", "size": 20, "width": 0.2}, hexagon_lines, 30),
        ({"size": 0.25}, lambda z: (z.real // 0.25 + z.imag // 0.25) % 2 == 0, 1),
    ]
    steps = (np.arange(4) - 1.5) / 4
    drawn = draw_bands([node("pattern", **inputs) for inputs, _, _ in patterns])
    for got, (_, inside, levels) in zip(drawn, patterns):
        mean = np.mean([inside(Z + x + 1j * y) for x in steps for y in steps], axis=0)
        assert_close(got[..., 0], mean, levels, outliers=0 if levels == 1 else 0.02)


def centroid(weights):
    return (weights * Z).sum() / weights.sum()


def test_a_particle_follows_its_path():
    one = {"count": 1, "emit": "burst", "spread": 0, "variation": 0, "softness": 0, "direction": 60, "speed": 50}
    cases = [
        node("particles", **one, gravity=[0, 80], size=[12, 4]),
        node("particles", **one, drag=3, colors=[[0, "#ff0000"], [1, "#0000ff"]]),
        node("particles", **one, size=10, sprite="#00ff00"),
        node("particles", **one, size=6, trail=0.2),
        node("particles", **one, life=0.4),
    ]
    fallen, slowed, square, streak, dead = draw_bands(cases, "--time", 0.5)
    velocity = -50j * turn(60)
    assert centroid(fallen[..., 3]) == pytest.approx(MIDDLE + velocity / 2 + 10j, abs=0.05)
    assert fallen[..., 3].sum() == pytest.approx(np.pi * 16 / 2, rel=0.02)
    assert centroid(slowed[..., 3]) == pytest.approx(MIDDLE + velocity * (1 - np.exp(-1.5)) / 3, abs=0.05)
    assert_close(slowed.max(axis=(0, 1)), np.array([0.5, 0, 0.5, 1]))
    assert square.sum(axis=(0, 1)) == pytest.approx([0, 50, 0, 50], rel=0.02)
    assert streak[..., 3].sum() == pytest.approx((np.pi * 9 + 6 * 10) / 2, rel=0.02)
    assert not dead.any()


@pytest.mark.parametrize(
    ("emit", "spread", "speed", "gravity"),
    [("stream", 360, 30, 0), ("stream", 70, -40, 20 + 30j), ("burst", 300, 60, 40j), ("stream", 0, 30, 0)],
)
def test_every_particle_is_drawn_whole_and_in_order(emit, spread, speed, gravity):
    """A pixel tries only some of the particles; this tries them all."""
    wanted = np.zeros((HEIGHT, WIDTH, 4))
    for i in range(40):
        generation, age = divmod(0.6 - (i * 40503 % 65536 / 65536 if emit == "stream" else 0), 1)
        bits = scramble(i * 1597334677 + int(generation % 2) * 1181783497 + scramble(12345))
        across, slower, smaller = ((bits >> shift & 255) / 256 for shift in (0, 8, 16))
        velocity = -1j * turn(50 + spread * ((i + across) / 40 - 0.5)) * speed * (1 - slower / 2)
        centre = MIDDLE + velocity * age + gravity * age**2 / 2
        cover = np.clip(4 * (1 - smaller / 2) + 0.5 - abs(Z - centre), 0, 1)[..., None]
        wanted += cover * ([1 - age, 0, age, 1] - wanted)
    paint = {"size": 8, "softness": 0, "colors": [[0, "#ff0000"], [1, "#0000ff"]]}
    motion = {"emit": emit, "direction": 50, "spread": spread, "speed": speed, "gravity": [gravity.real, gravity.imag]}
    assert_close(draw(node("particles", count=40, **paint, **motion), "--time", 0.6, settings=LOOP), wanted)


def test_scatter_has_its_density_and_velocity():
    field = {"layers": 1, "spacing": 16, "size": 6, "variation": 0, "softness": 0}
    wide = {"size": [640, 640]}
    assert draw(node("scatter", **field), settings=wide)[..., 3].mean() == pytest.approx(np.pi * 9 / 256, rel=0.02)
    thinned = draw(node("scatter", density=0.3, **field), settings=wide)[..., 3]
    assert thinned.mean() == pytest.approx(0.3 * np.pi * 9 / 256, rel=0.12)
    moving = node("scatter", velocity=[30, -20], life=100, **field)
    before, after = (draw(moving, "--time", time)[..., 3] for time in (49.9, 50))
    assert before.max() == 1
    assert_close(after[:-2, 3:], before[2:, :-3], levels=1.1)


@pytest.mark.parametrize(
    ("inputs", "zoom", "corner"),
    [
        ({"filter": "nearest"}, 4, (32, 0)),
        ({"fit": "fill", "filter": "nearest"}, 12, (0, -64)),
        ({"fit": "actual", "align": [0.3, 0.5]}, 1, (26, 24)),
        ({"fit": "actual", "scale": 2, "filter": "nearest", "align": 1, "offset": [-2, -3]}, 2, (78, 29)),
    ],
)
def test_a_picture_is_placed_as_pillow_pastes_it(tmp_path, inputs, zoom, corner):
    file = write_picture(tmp_path / "tall.png", np.random.default_rng(1).integers(0, 256, (16, 8, 3)))
    wanted = Image.new("RGBA", (WIDTH, HEIGHT))
    with Image.open(file) as picture:
        wanted.paste(picture.resize((8 * zoom, 16 * zoom), Image.NEAREST), corner)
    assert_close(draw(node("picture", file=str(file), **inputs)), np.array(wanted) / 255)


@pytest.mark.parametrize("zoom", [1, 3])
def test_text_lies_where_freetype_puts_it(zoom):
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"))
    large = Image.new("L", (WIDTH * 12, HEIGHT * 12))
    ImageDraw.Draw(large).text((8 * 12, 48 * 12), "Hég", 255, ImageFont.truetype(str(font), 32 * 12), anchor="ls")
    text = node("text", text="Hég", size=32, position=[8 / WIDTH, 0.75], align="left", vertical_align="baseline")
    got = draw(text, "--size", f"{zoom * WIDTH}x{zoom * HEIGHT}")[..., 3]
    wanted = np.array(large.reduce(12 // zoom)) / 255
    assert abs(got - wanted).sum() < 0.08 * wanted.sum()


COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
DURATIONS = [100, 300, 200]


def write_animation(folder, form):
    cells = [Image.new("RGB", (8, 8), color) for color in COLORS]
    if form == "gif":
        cells[0].save(folder / "cells.gif", save_all=True, append_images=cells[1:], duration=DURATIONS, loop=0)
        return folder / "cells.gif"
    if form == "sequence":
        for number, cell in enumerate(cells, 1):
            cell.save(folder / f"cell{number:03}.png")
        return folder / "cell%03d.png"
    write_picture(folder / "sheet.png", np.hstack(cells[::-1]))
    frames = [{"frame": {"x": 16 - 8 * i, "y": 0, "w": 8, "h": 8}, "duration": ms} for i, ms in enumerate(DURATIONS)]
    (folder / "sheet.json").write_text(json.dumps({"frames": frames, "meta": {"image": "sheet.png"}}))
    return folder / "sheet.json"


@pytest.mark.parametrize(
    ("form", "inputs", "cells"),
    [("gif", {}, "01112201"), ("sheet", {}, "01112201"), ("sequence", {"fps": 5, "loop": False}, "00112222")],
)
def test_a_flipbook_plays_a_file_with_its_timing(tmp_path, form, inputs, cells):
    book = node("flipbook", file=str(write_animation(tmp_path, form)), blend=False, **inputs)
    for frame, cell in zip(sequence(graph(book, {"fps": 10}), len(cells)), cells):
        assert (frame[..., :3] == COLORS[int(cell)]).all()

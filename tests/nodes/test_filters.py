"""The filter nodes against formulas and brute force."""

import numpy as np
import pytest
from picture_cases import LUMA, assert_close, check_cases, join, random_picture, render_node, unweighted, weighted

WIDTH, HEIGHT = 96, 72
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5
NOISE = random_picture(WIDTH, HEIGHT)
RGB, ALPHA = NOISE[..., :3], NOISE[..., 3]
SMOOTH = np.round(255 * np.dstack([0.5 + 0.5 * np.sin(X / 5), 0.5 + 0.5 * np.cos(Y / 6), X / WIDTH, X * 0 + 1])) / 255
# Two discs on a transparent ground that hides colours of its own.
GAP = np.minimum(np.hypot(X - 34.3, Y - 36.6) - 16, np.hypot(X - 72, Y - 30) - 6)
DISCS = join(SMOOTH[..., :3], np.round(255 * np.clip(0.5 - GAP, 0, 1)) / 255)
RED = np.array([1.0, 0, 0])


def shifted(picture, x, y):
    """The value at (x, y) px from each pixel. The source's edge is repeated, as a texture's is."""
    return picture[np.clip(np.arange(HEIGHT) + y, 0, HEIGHT - 1)][:, np.clip(np.arange(WIDTH) + x, 0, WIDTH - 1)]


def bilinear(picture, x, y):
    x, y = np.clip(x - 0.5, 0, WIDTH - 1.001), np.clip(y - 0.5, 0, HEIGHT - 1.001)
    left, top, across, down = x.astype(int), y.astype(int), (x % 1)[..., None], (y % 1)[..., None]
    upper, lower = (picture[row, left] * (1 - across) + picture[row, left + 1] * across for row in (top, top + 1))
    return upper * (1 - down) + lower * down


def gaussian(picture, sigma):
    offsets = np.arange(-int(4 * sigma) - 1, int(4 * sigma) + 2)
    weights = np.exp(-0.5 * (offsets / sigma) ** 2)
    weights /= weights.sum()
    across = sum(weight * shifted(picture, offset, 0) for offset, weight in zip(offsets, weights))
    return sum(weight * shifted(across, 0, offset) for offset, weight in zip(offsets, weights))


def flat(color, alpha):
    return join(np.broadcast_to(color, RGB.shape), alpha)


def over(top, under):
    return unweighted(weighted(top) + weighted(under) * (1 - top[..., 3:]))


def painted(picture, color, share):
    return join(picture[..., :3] + (color - picture[..., :3]) * share[..., None], picture[..., 3])


def smoothstep(x):
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)


def test_directional_blur_is_the_mean_along_a_line(tmp_path):
    def mean_along(distance, angle):
        x, y = distance * np.cos(np.radians(angle)), distance * np.sin(np.radians(angle))
        shares = (np.arange(200) + 0.5) / 200 - 0.5
        return unweighted(np.mean([bilinear(weighted(DISCS), X + x * s, Y + y * s) for s in shares], axis=0))

    for distance, angle, tolerance in [(0, 0, 1), (40, 0, 3), (150, 90, 3), (40, 30, 16)]:
        got = render_node(tmp_path, DISCS, {"type": "directional-blur", "distance": distance, "angle": angle})
        # Three filtered reads soften the sides of a slanted streak by a part of a pixel.
        assert_close(got, mean_along(distance, angle), tolerance, distance)
        assert np.abs(got[..., 3] - mean_along(distance, angle)[..., 3]).mean() < 0.5 / 255


@pytest.mark.parametrize("zoom, spin, trail", [(0.4, 0, "outward"), (0.2, 40, "both")])
def test_radial_blur_is_the_mean_along_a_spiral(tmp_path, zoom, spin, trail):
    arms = X - 0.4 * WIDTH + 1j * (Y - 0.5 * HEIGHT)
    shares = (np.arange(100) + 0.5) / 100 - (1 if trail == "outward" else 0.5)
    reads = (arms * np.exp((zoom + 1j * np.radians(spin)) * s) for s in shares)
    expected = np.mean([bilinear(SMOOTH, at.real + 0.4 * WIDTH, at.imag + 0.5 * HEIGHT) for at in reads], axis=0)
    node = {"type": "radial-blur", "zoom": zoom, "spin": spin, "trail": trail, "center": [0.4, 0.5]}
    inside = np.s_[6:-6, 6:-6]
    assert_close(render_node(tmp_path, SMOOTH, node)[inside], expected[inside], 3)


@pytest.mark.parametrize("radius, source", [(8, SMOOTH), (72, DISCS)])
def test_bloom_adds_three_gaussians_of_the_bright_parts(tmp_path, radius, source):
    bright = weighted(source)[..., :3] * smoothstep((source[..., :3].max(axis=2) - 0.6) / 0.3)[..., None]
    light = np.mean([gaussian(bright, radius / part) for part in (8, 4, 2)], axis=0) * [0.8, 0.4, 0.8]
    alpha = source[..., 3] + (1 - source[..., 3]) * light.max(axis=2)
    got = render_node(tmp_path, source, {"type": "bloom", "radius": radius, "intensity": 0.8, "tint": [1, 0.5, 1]})
    assert_close(got, unweighted(join(weighted(source)[..., :3] + light, alpha)), 2)


def test_glow_shadow_and_sharpen(tmp_path):
    haze = unweighted(gaussian(weighted(DISCS), 2))
    cover = haze[..., 3]
    moved = shifted(cover, -5, 3)
    detail = DISCS[..., :3] - haze[..., :3]
    glow = {"type": "glow", "radius": 4, "color": "#ff0000"}
    shadow = {"type": "drop-shadow", "radius": 4, "offset": [5, -3], "color": [1, 0, 0, 0.5]}
    check_cases(tmp_path, DISCS, [
        (glow, over(DISCS, flat(RED, np.minimum(2 * cover, 1)))),
        ({**glow, "side": "alone", "own_color": 1, "intensity": 1}, haze),
        ({**glow, "side": "inside"}, painted(DISCS, RED, np.minimum(2 - 2 * cover, 1))),
        (shadow, over(DISCS, flat(RED, 0.5 * moved))),
        ({**shadow, "side": "inside"}, painted(DISCS, RED, 0.5 - 0.5 * moved)),
        ({"type": "sharpen", "sigma": 2, "amount": 1.5, "threshold": 0.02},
         join(DISCS[..., :3] + 1.5 * np.sign(detail) * np.maximum(np.abs(detail) - 0.02, 0), DISCS[..., 3])),
    ], tolerance=1.5)


def test_edges_and_normals(tmp_path):
    def sobel(picture):
        x = sum(weight * (shifted(picture, 1, k) - shifted(picture, -1, k)) for k, weight in [(-1, 1), (0, 2), (1, 1)])
        y = sum(weight * (shifted(picture, k, 1) - shifted(picture, k, -1)) for k, weight in [(-1, 1), (0, 2), (1, 1)])
        return join(np.hypot(x, y) / 4, 1)

    colors = weighted(NOISE)[..., :3]
    heights = 3 * colors @ LUMA
    right = np.dstack([X * 0 + 2, X * 0, shifted(heights, 1, 0) - shifted(heights, -1, 0)])
    up = np.dstack([X * 0, X * 0 + 2, shifted(heights, 0, -1) - shifted(heights, 0, 1)])
    normals = unit(np.cross(right, up))
    check_cases(tmp_path, NOISE, [
        ({"type": "edges"}, sobel(colors @ LUMA)),
        ({"type": "edges", "channels": "color", "gain": 0.5}, sobel(colors / 2)),
        ({"type": "edges", "channels": "alpha"}, sobel(ALPHA)),
        ({"type": "height-to-normal", "depth": 3}, join(0.5 + 0.5 * normals, ALPHA)),
        ({"type": "height-to-normal", "depth": 3, "green": "down"}, join(0.5 + normals * [0.5, -0.5, 0.5], ALPHA)),
    ])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_light(tmp_path):
    normals = unit(2 * RGB - 1)

    def lit(way, strength):
        facing = np.maximum((normals * unit(way)).sum(axis=2), 0)[..., None]
        glint = np.maximum((normals * unit(unit(way) + [0, 0, 1])).sum(axis=2), 0)[..., None] ** 8
        light = strength * np.array([1, 0.8, 0.6])
        return join(RGB * (0.2 + light * facing) + 0.25 * light * glint * np.minimum(8 * facing, 1), ALPHA)

    way = np.dstack([0.25 * WIDTH - X, Y - 0.25 * HEIGHT, X * 0 + 30])
    node = {"type": "light", "normals": "@in", "height": 30, "color": [1, 0.8, 0.6], "shininess": 8, "range": 50}
    check_cases(tmp_path, NOISE, [
        (node, lit(way, 1 / (1 + (way * way).sum(axis=2, keepdims=True) / 50**2))),
        ({**node, "kind": "directional", "intensity": 1.5}, lit(np.array([-WIDTH / 4, HEIGHT / 4, 30]), 1.5)),
    ])


def dilated(picture, offsets, pick=np.max):
    return unweighted(pick([shifted(weighted(picture), x, y) for x, y in offsets], axis=0))


def square(radius):
    return [(x, y) for x in range(-radius, radius + 1) for y in range(-radius, radius + 1)]


def test_square_dilation_and_erosion_are_exact(tmp_path):
    specks = join(RGB, ALPHA * (RGB[..., 0] > 0.99))
    check_cases(tmp_path, specks, [
        ({"type": "dilate", "radius": 0}, specks),
        ({"type": "dilate", "radius": 5, "shape": "square"}, dilated(specks, square(5))),
        ({"type": "dilate", "source": "@in.g", "radius": -1, "shape": "square"},
         dilated(join(RGB[..., 1] * (specks[..., 3] > 0), 1), square(1), np.min)),
    ])


@pytest.mark.parametrize("radius", [1, 2.5, 29])
def test_round_dilation_makes_a_disc_of_a_dot(tmp_path, radius):
    gap = np.hypot(X - 48.5, Y - 36.5)
    cover = render_node(tmp_path, flat(1.0, gap == 0), {"type": "dilate", "radius": radius})[..., 3]
    assert (cover[gap <= max(0.96 * radius - 1, 1)] == 1).all()
    assert (cover[gap >= radius + 1] == 0).all()
    assert radius % 1 == 0 or cover[36, 51] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("size", [1, 3])
def test_distance_field_of_discs(tmp_path, size):
    discs = {"big": {"type": "shape", "center": [34.3 / WIDTH, 36.6 / HEIGHT], "size": 32, "result": "distance"},
             "both": {"type": "shape", "center": [72 / WIDTH, 30 / HEIGHT], "size": 12, "other": "@big"}}
    got = render_node(tmp_path, DISCS, {"type": "distance-field", "source": "@both", "range": 24},
                      "--size", f"{size * WIDTH}x{size * HEIGHT}", extra=discs)
    found = (0.5 - got[size // 2::size, size // 2::size, 0]) * 48
    assert np.abs(found - np.minimum(GAP, 24)).max() < 0.35


def test_distance_field_finds_the_nearest_of_many_specks(tmp_path):
    solid = RGB[..., 0] > 0.995
    nearest = np.hypot(X[..., None] - X[solid], Y[..., None] - Y[solid]).min(axis=2)
    got = render_node(tmp_path, join(solid, 1), {"type": "distance-field", "channel": "luma", "range": 12})
    # A lone pixel's edge is marked half a pixel from its centre, on four sides.
    assert np.abs((0.5 - got[..., 0]) * 24 - np.minimum(nearest - 0.5, 12))[1:-1, 1:-1].max() < 0.3


def test_outline(tmp_path):
    def within(gap, fade=1):
        return np.clip((gap + 0.5) / fade, 0, 1)

    node = {"type": "outline", "width": 5, "color": "#ff0000"}
    check_cases(tmp_path, DISCS, [
        (node, over(DISCS, flat(RED, within(5 - GAP)))),
        ({**node, "softness": 1}, over(DISCS, flat(RED, within(5 - GAP, 5)))),
        ({**node, "side": "inside"}, painted(DISCS, RED, within(5 + GAP))),
        ({**node, "side": "center"}, over(flat(RED, within(2.5 - np.abs(GAP))), DISCS)),
        ({**node, "side": "alone"}, flat(RED, within(5 - GAP) * (1 - DISCS[..., 3]))),
    ], tolerance=64)  # the edge lies within a quarter of a px


def test_pixel_outline_is_exact(tmp_path):
    solid = gaussian(RGB[..., 0], 1.5) > 0.52
    sprite = join(RGB, solid)
    sides = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    beside = sum(shifted(weighted(sprite), x, y) for x, y in sides)
    ring = (beside[..., 3] > 0) & ~solid
    heavy_ring = (dilated(sprite, square(1))[..., 3] > 0) & ~solid
    node = {"type": "pixel-outline", "color": "#ff0000"}
    check_cases(tmp_path, sprite, [
        (node, over(sprite, flat(RED, ring))),
        ({**node, "corners": True, "side": "alone"}, flat(RED, heavy_ring)),
        ({**node, "side": "inside"}, painted(sprite, RED, beside[..., 3] < 4)),
        ({**node, "color": "#000000", "own_color": 0.4}, over(sprite, join(0.4 * unweighted(beside)[..., :3], ring))),
    ], tolerance=0.5)


def test_dither_uses_bayer_matrices(tmp_path):
    def dithered(side, values, size=1):
        matrix = np.zeros((1, 1))
        while len(matrix) < side:
            matrix = np.block([[4 * matrix, 4 * matrix + 2], [4 * matrix + 3, 4 * matrix + 1]])
        bias = (matrix[(Y // size).astype(int) % side, (X // size).astype(int) % side] + 0.5) / side**2
        return np.floor(2 * values + bias[..., None]) / 2

    node = {"type": "dither", "levels": 3}
    check_cases(tmp_path, NOISE, [
        *(({**node, "pattern": f"bayer-{side}"}, join(dithered(side, RGB), ALPHA)) for side in (2, 4, 8)),
        ({**node, "size": 3}, join(dithered(4, RGB, 3), ALPHA)),
        ({**node, "channels": "alpha"}, join(RGB, dithered(4, NOISE)[..., 3])),
    ])
    dots = render_node(tmp_path, flat(0.2, 1), {"type": "dither", "levels": 2, "pattern": "scattered"})[..., 0]
    assert set(dots.flat) == {0, 1} and np.abs(gaussian(dots, 3) - 0.2)[9:-9, 9:-9].max() < 0.02


def test_vignette_scanlines_and_dissolve(tmp_path):
    def wave(position, period):
        """The mean over each pixel."""
        return np.mean([0.5 - 0.5 * np.cos(2 * np.pi * (position - 1 + s) / period)
                        for s in (np.arange(50) + 0.5) / 50], axis=0)

    oval = np.hypot(X / WIDTH - 0.5, Y / HEIGHT - 0.5) / np.sqrt(0.5)
    circle = np.hypot(X - 0.25 * WIDTH, Y - 0.5 * HEIGHT) / np.hypot(WIDTH / 2, HEIGHT / 2)
    stripes = np.dstack([wave(X - 2 * k, 6) for k in range(3)])
    ahead = RGB[..., 0] - 0.35  # the front is halfway from -0.3 to 1
    burning = painted(NOISE, RED, np.clip(1 - (ahead - 0.1) / 0.2, 0, 1))
    check_cases(tmp_path, NOISE, [
        ({"type": "vignette"}, painted(NOISE, 0, 0.6 * smoothstep((oval - 0.35) / 0.65))),
        ({"type": "vignette", "roundness": 1, "center": [0.25, 0.5], "color": "#ff0000", "amount": 1},
         painted(NOISE, RED, smoothstep((circle - 0.35) / 0.65))),
        ({"type": "scanlines", "spacing": 5, "speed": 0.4}, painted(NOISE, 0, 0.5 * wave(Y - 1, 5))),
        ({"type": "scanlines", "amount": 0, "grille": 1, "pitch": 6}, join(RGB * (1 - stripes), ALPHA)),
        ({"type": "dissolve", "pattern": "@in", "softness": 0.1, "edge_width": 0.2, "edge_color": "#ff0000"},
         join(burning[..., :3], ALPHA * np.clip(ahead / 0.1, 0, 1))),
        ({"type": "dissolve", "progress": 0}, NOISE),
        ({"type": "dissolve", "progress": 1, "into": "#ff0000"}, flat(RED, 1)),
    ], "--time", 0.5)


def test_grain_has_its_stated_spread_and_changes_each_frame(tmp_path):
    def grain(time, **inputs):
        node = {"type": "grain", "amount": 0.1, **inputs}
        return render_node(tmp_path, flat(0.4, 1), node, "--time", time)[..., :3].reshape(-1, 3) - 0.4

    first, later, colored = grain(0), grain(1 / 30), grain(0, saturation=1)
    assert (first[:, 0] == first[:, 2]).all()
    for noise in first, later, colored:
        assert abs(noise.mean()) < 0.005 and noise.std() == pytest.approx(0.1, rel=0.03)
    for one, other in [(first[:, 0], later[:, 0]), (first[1:, 0], first[:-1, 0]), (colored[:, 0], colored[:, 1])]:
        assert abs(np.corrcoef(one, other)[0, 1]) < 0.05

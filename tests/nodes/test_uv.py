"""Each UV node against its formula. The source shows where it was read."""

import numpy as np
import pytest
from canvas import HEIGHT, MIDDLE, WIDTH, U, V, Z, assert_close, clock_turns, draw, folded, node, turn
from helpers import write_picture
from PIL import Image

PROBE = node("expression", code="vec3(0.5 + 0.5 * sin(7.0 * uv + 1.0), 0.5 * (uv.x + uv.y))")
P = Z - MIDDLE


def probed(u, v):
    return np.dstack([0.5 + 0.5 * np.sin(7 * u + 1), 0.5 + 0.5 * np.sin(7 * v + 1), (u + v) / 2, np.ones_like(u)])


def in_uv(z):
    return z.real / WIDTH, z.imag / HEIGHT


def warp(type_name, *flags, **inputs):
    return draw(node(type_name, source="@probe", **inputs), *flags, probe=PROBE, map=node("uv"))


def wave_at(along):
    return 5 * np.sin(2 * np.pi * (along / 24 - 0.35))


WAVE = {"amplitude": 5, "wavelength": 24, "speed": 0.5, "phase": 0.1, "direction": 120}
READS = [
    ("tile", {"count": [3, 2], "offset": [0.25, 0], "stagger": 0.5}, ((3 * U - 0.25 - V // 0.5 / 2) % 1, 2 * V % 1)),
    ("tile", {"count": 3, "mirror": True}, (folded(3 * U), folded(3 * V))),
    ("mirror", {"keep": "right", "center": 0.4}, (0.4 + abs(U - 0.4), V)),
    ("mirror", {"keep": "top-left"}, (np.minimum(U, 1 - U), np.minimum(V, 1 - V))),
    ("polar", {"repeat": 2, "rotate": 30}, (2 * clock_turns(P / turn(30)) % 1, abs(P) / 32)),
    ("polar", {"mode": "unwrap", "radius": 20, "rotate": 30}, in_uv(MIDDLE - 20j * V * turn(360 * U + 30))),
    ("twirl", {"angle": 100}, in_uv(MIDDLE + P / turn(100 * np.maximum(1 - abs(P) / 32, 0) ** 2))),
    (
        "kaleidoscope",
        {"segments": 5, "angle": 40, "rotate": 10},
        in_uv(MIDDLE - 1j * abs(P) * turn(40 + 36 * folded(10 * clock_turns(P / turn(10))))),
    ),
    ("wave", WAVE, in_uv(Z - turn(120) * wave_at((P / turn(30)).real))),
    ("wave", {**WAVE, "kind": "squeeze"}, in_uv(Z - turn(30) * wave_at((P / turn(30)).real))),
    ("wave", {**WAVE, "kind": "ripple"}, in_uv(Z - P / np.maximum(abs(P), 6) * wave_at(abs(P)))),
    ("displace", {"map": "@map", "amount": [20, -10]}, in_uv(Z - 20 * (U - 0.5) + 10j * (V - 0.5))),
    ("displace", {"map": "#ffffff00"}, (U, V)),
    ("lens", {"amount": 1, "zoom": 2, "outside": "extend"}, in_uv(MIDDLE + P * (1 + abs(P / MIDDLE) ** 2) / 2)),
    ("pixelate", {"size": [8, 5]}, in_uv(Z.real // 8 * 8 + 4 + 1j * (Z.imag // 5 * 5 + 2.5))),
    ("crop", {"top_left": [0.2, 0.1], "bottom_right": 0.7, "zoom": True}, (0.2 + 0.5 * U, 0.1 + 0.6 * V)),
]


@pytest.mark.parametrize(("type_name", "inputs", "position"), READS, ids=[case[0] for case in READS])
def test_reads_where_its_formula_says(type_name, inputs, position):
    assert_close(warp(type_name, "--time", 0.5, **inputs), probed(*position))


@pytest.mark.parametrize("time", [0.25, 30 * 86400 + 0.25])
def test_flow_fades_between_two_sliding_copies(time):
    slide = 16 * (2 * U - 1 + 1j * (2 * V - 1))
    young, old = (probed(*in_uv(Z - slide * way)) for way in (0.125, -0.375))
    assert_close(warp("flow", "--time", time, map="@map", amount=16), 0.75 * young + 0.25 * old)


def test_crop_covers_edge_pixels_by_their_area():
    alpha = warp("crop", top_left=[10.25 / WIDTH, 0.25], bottom_right=[0.5, 0.75])[..., 3]
    assert_close(alpha, np.clip(Z.real + 0.5 - 10.25, 0, 1) * (U < 0.5) * (abs(V - 0.5) < 0.25))


def test_lens_leaves_the_outside_transparent():
    u, v = in_uv(MIDDLE + P * (1 + 0.5 * abs(P / MIDDLE) ** 2))
    beyond = np.maximum(abs(u - 0.5), abs(v - 0.5)) - 0.5
    alpha = warp("lens", amount=0.5)[..., 3]
    assert alpha[beyond > 0.02].max() == 0
    assert alpha[beyond < -0.02].min() == 1


def test_sphere_reads_longitude_and_latitude():
    disc = P / turn(20) / 28
    points = np.dstack([disc.real, -disc.imag, np.sqrt(np.maximum(1 - abs(disc) ** 2, 0))])
    north = np.array([0, np.cos(np.radians(30)), np.sin(np.radians(30))])
    longitude = np.arctan2(disc.real, points @ np.cross([1, 0, 0], north)) - np.radians(50)
    colatitude = np.arccos(np.clip(points @ north, -1, 1))
    got = warp("sphere", size=56, spin=50, tilt=30, rotate=20)
    inside = abs(P) < 27.4
    assert_close(got[inside], probed((longitude / (2 * np.pi) + 0.5) % 1, colatitude / np.pi)[inside])
    assert got[..., 3].sum() == pytest.approx(np.pi * 28**2, rel=0.002)


def test_sphere_gives_normals():
    normals = np.dstack([P.real, -P.imag, np.sqrt(np.maximum(24**2 - abs(P) ** 2, 0))]) / 24
    inside = abs(P) < 23.4
    assert_close(draw(node("sphere", result="normal"))[inside][:, :3], 0.5 + 0.5 * normals[inside])


@pytest.mark.parametrize(
    ("type_name", "inputs", "seam"),
    [
        ("polar", {"center": [0.51, 0.5]}, np.s_[:20, 47:51]),
        ("sphere", {"spin": 172}, np.s_[28:36, 42:48]),
        ("tile", {"count": 1.68}, np.s_[:, 54:60]),
    ],
)
def test_a_jump_in_the_position_leaves_no_seam_in_the_mips(tmp_path, type_name, inputs, seam):
    """Only the texture's middle columns are white, so a coarse mip would show grey at the jump between its ends."""
    band = write_picture(tmp_path / "band.png", np.tile(255 * (abs(np.arange(64) - 31.5) < 16), (32, 1)))
    red = draw(node(type_name, source="@band", **inputs), band=node("texture", file=str(band)))[..., 0]
    assert red[seam].max() == 0
    assert red.max() > 0.5


@pytest.mark.parametrize("mirrored", [False, True])
def test_corner_pin_agrees_with_pillow(mirrored):
    corners = [[0.3, 0.2], [0.7, 0.1], [0.95, 0.95], [0.1, 0.8]][:: -1 if mirrored else 1]
    rows, wanted = [], []
    for (x, y), (u, v) in zip(np.array(corners) * [WIDTH, HEIGHT], [(0, 0), (512, 0), (512, 512), (0, 512)]):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        wanted += [u, v]
    flat = probed(*np.meshgrid(*[(np.arange(512) + 0.5) / 512] * 2))
    pinned = Image.fromarray(np.uint8(flat * 255 + 0.5)).transform(
        (WIDTH, HEIGHT), Image.PERSPECTIVE, np.linalg.solve(rows, wanted), Image.BILINEAR
    )
    got = warp("corner-pin", **dict(zip(["top_left", "top_right", "bottom_right", "bottom_left"], corners)))
    inside = got[..., 3] == 1
    assert_close(got[inside], np.array(pinned)[inside] / 255, levels=2.1)
    x, y = (np.array(corners) * [WIDTH, HEIGHT]).T
    assert got[..., 3].sum() == pytest.approx(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2, rel=0.003)


@pytest.mark.parametrize("corner", [[0.3, 0.3], [0, 0], [1, 0]])
def test_corner_pin_shows_nothing_when_it_is_not_convex(corner):
    assert not warp("corner-pin", bottom_right=corner).any()

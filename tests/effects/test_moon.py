"""The moon, judged by its pictures."""

from itertools import combinations

import numpy as np
import pytest
from helpers import ROOT, read_picture, render, run, write_picture

MOON, BODY, LAYERS = (ROOT / f"graphs/{name}.json" for name in ("moon", "moon-body", "moon-layers"))
ASSETS = ROOT / "graphs/assets/moon"


def luma(pixels):
    return pixels[..., :3] @ [0.30, 0.59, 0.11]


def test_the_six_variants_differ(tmp_path):
    sheet = tmp_path / "six.png"
    run("bake", MOON, "-o", sheet, "--size", "192x108", "--time", 0, "--sweep", "variant", "--columns", 1)
    variants = read_picture(sheet).reshape(6, 108, 192, 4).astype(int)
    for one, other in combinations(variants, 2):
        assert (np.abs(one - other).max(axis=-1) > 32).sum() > 200


@pytest.mark.parametrize("sky, variant", [("dusk", 1), ("night", 2), ("dawn", 6)])
def test_the_moon_only_lightens_the_sky_and_stays_in_its_square(frames, sky, variant):
    flags = ["--set", f"sky={ASSETS}/{sky}.png", "--set", f"gradient={ASSETS}/{sky}-gradient.png"]
    lit = frames(MOON, 240, 135, *flags, "--set", f"variant={variant}", "--frames", "100-129")
    gain = luma(lit - frames(MOON, 240, 135, *flags, "--node", "backdrop", "--time", 0))
    assert gain.min() >= -1
    assert ((gain > 48).sum(axis=(1, 2)) > 300).all()
    gain[:, 8:73, 118:182] = 0  # 512 px about (0.625, 0.3), at an eighth of the size
    assert np.abs(gain).max() <= 1


def test_a_white_sky_hides_the_moon(tmp_path):
    sky = write_picture(tmp_path / "white.png", np.full((4, 4), 255))
    assert (render(MOON, "--size", "96x54", "--set", f"sky={sky}") == 255).all()


def test_the_gradient_colours_the_background(tmp_path):
    reds = write_picture(tmp_path / "reds.png", np.arange(256).reshape(256, 1, 1) * [1, 0, 0])
    background = render(BODY, "--node", "background", "--set", f"gradient={reds}").astype(int)
    assert not background[..., 1:3].any()
    assert np.abs(background[:256, :, 0] - read_picture(ASSETS / "facets.png")[..., 0]).max() <= 1


@pytest.mark.parametrize("seconds, is_split", [(0.8, True), (3, False), (4, True), (5.5, False)])
def test_the_aberration_comes_and_goes(seconds, is_split):
    plain, fringed = (render(BODY, "--size", 128, "--time", seconds, "--set", f"fringe={px}") for px in (0, 4))
    change = np.abs(plain.astype(int) - fringed).max()
    assert change > 64 if is_split else change <= 1


def test_the_frame_blends_between_its_cells():
    cells = read_picture(ASSETS / "frame.png")[..., 0].astype(int)
    assert cells.shape == (15 * 256, 16 * 256)
    last, first = cells[-256:, -256:], cells[:256, :256]
    between = render(BODY, "--node", "frame", "--size", 256, "--time", 239.5 / 30)[..., 0]
    assert np.abs(last - first).max() > 16
    assert np.abs(between - (last + first) / 2).max() <= 1


def test_over_layers_the_moon_is_as_opaque_as_it_is_bright():
    moon, backdrop, scene = (render(LAYERS, "--size", "240x135", "--node", n) for n in ("moon", "backdrop", "scene"))
    alpha = moon[..., 3:] / 255
    assert alpha.max() > 0.8
    assert (moon[..., 3] <= luma(moon) + 1).all()
    assert luma(moon)[moon[..., 3] > 0].min() >= 0.14 * 255 - 1
    assert np.abs(scene[..., :3] - (moon[..., :3] * alpha + backdrop[..., :3] * (1 - alpha))).max() <= 2

"""The orb, judged by its pictures."""

from colorsys import rgb_to_hsv

import numpy as np
import pytest
from helpers import ROOT, read_picture, render, run

ORB = ROOT / "graphs/orb.json"
SIDE = 128
# The liquid's travel is 500 px of a ball that is scaled by 0.84.
DIAMETER = SIDE * 0.84 * 500 / 512
FILLS = np.linspace(0, 1, 11)
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE] + 0.5 - SIDE / 2
RADIUS = np.hypot(ROWS, COLUMNS) / (DIAMETER / 2)


def greenness(pixels):
    """The default liquid is green, and the glass is not."""
    return pixels[..., 1].astype(int) - pixels[..., 0]


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    """The orb at each of FILLS, between beats, with a flat green liquid and a level surface."""
    sheet = tmp_path_factory.mktemp("orb") / "levels.png"
    flat = [word for name in ("deep", "color", "glow") for word in ("--set", f"{name}=#00ff00")]
    run("bake", ORB, "-o", sheet, "--size", SIDE, "--time", 0.9, "--sweep", "fill=0..1:11", "--columns", 1,
        "--set", "slosh=0", *flat)
    return read_picture(sheet).reshape(len(FILLS), SIDE, SIDE, 4)


def surface_rows(levels, index, columns):
    """For each column, the row below which the orb is as green as a full one, counted from the middle."""
    is_dry = (levels[index, ..., 1] < 0.9 * levels[-1, ..., 1]) & (RADIUS < 0.9)
    return np.array([np.flatnonzero(is_dry[:, column]).max() + 1 - SIDE / 2 for column in columns])


def test_an_empty_orb_shows_no_liquid_at_any_time(frames):
    empty = frames(ORB, SIDE, SIDE, "--set", "fill=0", "--frames", "0-29")
    assert greenness(empty).max() < 16
    assert (empty == empty[0]).all()


def test_a_full_orb_is_liquid_to_the_top(levels):
    assert levels[-1, RADIUS < 0.9, 1].min() > 160


def test_the_level_is_in_proportion_to_the_fill(levels):
    middle = range(SIDE // 2 - 6, SIDE // 2 + 6)
    found = np.array([np.median(surface_rows(levels, index, middle)) for index in range(1, 10)])
    assert found == pytest.approx((0.5 - FILLS[1:-1]) * DIAMETER, abs=1.5)


def test_the_waterline_is_straight_away_from_the_middle(levels):
    # Through the bulge, this line would bend by several px.
    assert np.ptp(surface_rows(levels, 3, range(SIDE // 2 - 40, SIDE // 2 + 40))) <= 2


def test_liquid_licks_a_little_above_the_level(levels):
    extra = greenness(levels[5]) - greenness(levels[0])
    assert extra[(ROWS < -2) & (ROWS > -6)].max() > 32
    assert extra[ROWS < -24].max() <= 2


def test_the_surface_rocks_both_ways(frames):
    alpha = frames(ORB, 64, 64, "--node", "surface", "--set", "slosh=10", "--frames", "0-79")[..., 3]
    slopes = np.polyfit(np.arange(64), (alpha < 250).sum(axis=1).T, 1)[0]
    turns = 2 * np.pi * np.arange(80) / 240
    assert np.degrees(np.arctan(slopes)) == pytest.approx(7 * np.sin(3 * turns) + 3 * np.sin(5 * turns), abs=1.5)


@pytest.mark.parametrize("fill, beats", [(0.15, True), (0.35, False)])
def test_only_a_low_orb_beats(frames, fill, beats):
    above = frames(ORB, 32, 32, "--set", f"fill={fill}", "--frames", "0-29")[:, 10, 24, 1]
    assert np.ptp(above) >= 8 if beats else np.ptp(above) == 0


@pytest.mark.parametrize("name, hue", [("health", 0), ("mana", 220), ("arcane", 275)])
def test_each_version_has_its_colour_and_passes_on_its_fill(name, hue):
    graph = ROOT / f"graphs/orb-{name}.json"
    mean = render(graph, "--size", SIDE, "--set", "fill=1")[RADIUS < 0.8, :3].mean(axis=0)
    assert abs((360 * rgb_to_hsv(*mean)[0] - hue + 180) % 360 - 180) < 15
    assert render(graph, "--size", SIDE, "--set", "fill=0")[SIDE * 2 // 3, SIDE // 2, :3].max() < 32

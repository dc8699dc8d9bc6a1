"""What the orb and the moon have in common: a loop with no seam, in a single shader."""

import numpy as np
import pytest
from helpers import ROOT, premultiplied, render, run

GRAPHS = ROOT / "graphs"
CASES = [("orb", "fill=0.7"), ("orb", "fill=0.2"), ("moon-body", "variant=1"), ("moon-body", "variant=4")]


@pytest.mark.parametrize("name, setting", CASES)
def test_last_to_first_is_a_step_like_any_other(frames, name, setting):
    loop = premultiplied(frames(GRAPHS / f"{name}.json", 48, 48, "--set", setting))
    steps = np.abs(np.roll(loop, -1, axis=0) - loop).mean(axis=(1, 2, 3))
    assert len(steps) == 240
    assert 0.5 * steps[:-1].min() < steps[-1] < 1.1 * steps[:-1].max()


@pytest.mark.parametrize("name, setting", CASES)
def test_every_layer_ends_where_it_began(name, setting):
    start, end = (render(GRAPHS / f"{name}.json", "--size", 128, "--set", setting, "--time", t) for t in (0, 7.9999))
    assert np.abs(premultiplied(start) - premultiplied(end)).max() <= 3


@pytest.mark.parametrize("name", ["orb", "orb-health", "moon"])
def test_it_needs_only_one_pass(name):
    assert " in 1 pass\n" in run("explain", GRAPHS / f"{name}.json", "--no-optimize").stdout

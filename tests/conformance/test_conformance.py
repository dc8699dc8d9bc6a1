"""The core nodes against their formulas.

expected/NAME.png is the picture that the formulas of docs/graphs.md give in float64. NAME.slack.png is how far each
pixel may be from it, premultiplied and in 1/255: 2, plus what an 8-bit sampler's rounding does there.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import premultiplied, read_picture, render
from PIL import Image

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases.json").read_text())
SOME = sorted(CASES)[::6]


def check(name, *more_flags, **options):
    graph, *flags = CASES[name]
    got = premultiplied(render(HERE / graph, *flags, *more_flags, **options))
    right = premultiplied(read_picture(HERE / "expected" / f"{name}.png"))
    slack = np.array(Image.open(HERE / "expected" / f"{name}.slack.png"))
    assert got.shape == right.shape
    assert (abs(got - right).max(-1) > slack + 0.5).mean() <= 0.005


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    check(name)


@pytest.mark.parametrize("name", SOME)
@pytest.mark.parametrize("stage", ["fragment", "compute"])
def test_case_in_each_stage(name, stage):
    check(name, env={"ORBWEAVE_STAGE": stage})


@pytest.mark.parametrize("name", [*SOME, "fringe-nested-12", "diamonds-40"])
def test_case_without_the_optimiser(name):
    check(name, "--no-optimize")


def test_opengl_3_3_is_enough():
    check("bulge", env={"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"})

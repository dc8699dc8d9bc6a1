"""Sweeps, on a graph whose pixels spell out its params and the time."""

import numpy as np
import pytest
from helpers import run, write_graph, write_picture
from sheets import bake

GAUGE = {
    "size": [2, 2],
    "fps": 10,
    "duration": 0.4,
    "params": {
        "level": {"default": 0.5, "min": 0, "max": 1},
        "step": {"type": "int", "default": 0, "min": 0, "max": 3},
        "steps": {"type": "int", "default": 2},
        "tint": "#ffffff",
    },
    "nodes": {
        "gauge": {"type": "color", "value": {"lua": "{params.level, params.step / 5, t, 1}"}},
        "tinted": {"type": "multiply", "a": "@gauge", "b": "@tint"},
    },
}


@pytest.fixture
def gauge(tmp_path):
    return lambda **keys: write_graph(tmp_path / "gauge.json", {**GAUGE, **keys})


def assert_shows(sheet, wanted):
    assert np.abs(sheet.cells()[:, 0, 0, :3] - np.array(wanted) * 255).max() <= 1


def test_a_graph_with_no_sweep_is_one_sequence(gauge, tmp_path):
    sheet = bake(gauge(), tmp_path / "sheet.png")
    assert sheet.tags == {"gauge": {"name": "gauge", "from": 0, "to": 3, "direction": "forward", "repeat": "1"}}
    assert_shows(sheet, [(0.5, 0, frame / 10) for frame in range(4)])


def test_one_flag_sweeps_ten_levels(gauge, tmp_path):
    sheet = bake(gauge(), tmp_path / "sheet.png", "--sweep", "level=0..1:10")
    assert [tag["params"]["level"] for tag in sheet.tags.values()] == pytest.approx(np.linspace(0, 1, 10))
    assert list(sheet.tags)[:2] == ["level_0", "level_0.111"]
    assert_shows(sheet, [(level / 9, 0, frame / 10) for level in range(10) for frame in range(4)])


@pytest.mark.parametrize(
    "axis, steps",
    [("step=1..3", [1, 2, 3]), ("step=3..1", [3, 2, 1]), ("step", [0, 1, 2, 3]), ("step = 2, 0,2", [2, 0, 2])],
)
def test_forms_of_the_flag(gauge, tmp_path, axis, steps):
    sheet = bake(gauge(), tmp_path / "sheet.png", "--sweep", axis, "--time", 0.25)
    assert len(sheet.tags) == len(steps)
    assert_shows(sheet, [(0.5, step / 5, 0.25) for step in steps])


def test_vectors_stand_in_brackets(gauge, tmp_path):
    sheet = bake(gauge(), tmp_path / "sheet.png", "--sweep", "tint=[0,1,1],#ff0000", "--frames", "2-9")
    assert_shows(sheet, [(0, 0, 0.2), (0, 0, 0.3), (0.5, 0, 0), (0.5, 0, 0)])


SWEEP = {"over": {"level": [0.2, 0.8], "step": {"count": "@steps"}}, "frames": 2}


def test_axes_nest_and_frames_share_out_the_duration(gauge, tmp_path):
    sheet = bake(gauge(sweep=SWEEP), tmp_path / "sheet.png", steps=3)
    assert_shows(sheet, [(level, step / 5, t) for level in (0.2, 0.8) for step in range(3) for t in (0, 0.2)])
    assert {frame["duration"] for _, frame in sheet.frames()} == {200}


def test_set_pins_an_axis_and_sweep_replaces_one(gauge, tmp_path):
    sheet = bake(gauge(sweep=SWEEP), tmp_path / "sheet.png", "--sweep", "step=3,1", "--time", 0, level=0.4)
    assert list(sheet.tags) == ["level_0.4_3", "level_0.4_1"]
    assert_shows(sheet, [(0.4, 0.6, 0), (0.4, 0.2, 0)])


def test_an_axis_may_depend_on_an_outer_one(gauge, tmp_path):
    sheet = bake(gauge(sweep=SWEEP), tmp_path / "sheet.png", "--sweep", "steps=1,2", level=1)
    assert list(sheet.tags) == ["steps_1_1_0", "steps_2_1_0", "steps_2_1_1"]


def test_swept_files_are_relative_to_the_graph_and_are_never_overwritten(tmp_path):
    graph = {
        "size": [1, 1],
        "params": {"art": {"type": "file", "default": "a.png"}},
        "sweep": {"over": {"art": ["a.png", "b.png", "c.png"]}},
        "nodes": {"picture": {"type": "texture", "file": "@art"}},
    }
    graph = write_graph(tmp_path / "graph.json", graph)
    for name, grey in zip("abc", (10, 20, 30)):
        write_picture(tmp_path / f"{name}.png", [[grey]])
    sheet = bake(graph, tmp_path / "sheet.png")
    assert (list(sheet.tags), sheet.cells()[:, 0, 0, 0].tolist()) == (["a", "b", "c"], [10, 20, 30])
    assert "overwrite the input" in run("bake", graph, "-o", tmp_path / "b.png", status=1).stderr


@pytest.mark.parametrize(
    "sweep, message",
    [
        ([], '"sweep" must be an object'),
        ({"ovre": {}}, 'did you mean "over"'),
        ({"over": {"levle": [1]}}, 'did you mean "level"'),
        ({"over": {"level": []}}, "must be a list of values"),
        ({"over": {"level": ["high"]}}, "level"),
        ({"over": {"level": {"from": 1}}}, 'needs "to", "count" or both'),
        ({"over": {"level": {"to": 1, "count": 1e30}}}, "from 1 to 1000000"),
        ({"over": {"step": {"count": "@tint"}}}, "is not a number"),
        ({"over": {"level": "@gauge.clips"}}, 'no node "gauge" that has lists'),
        ({"over": {"step": [0, 1]}, "frames": 600000}, "limit of 1000000 frames"),
        ({"frames": 1.5}, "whole number"),
    ],
)
def test_check_finds_faults_in_a_sweep(gauge, sweep, message):
    errors = run("check", gauge(sweep=sweep), status=1).stderr
    assert message in errors and "gauge.json:" in errors and "^" in errors


@pytest.mark.parametrize(
    "axis, message",
    [("levle=1", 'did you mean "level"'), ("level", "level=0..1:10"), ("level=0..x", "FROM..TO:COUNT")],
)
def test_a_wrong_flag_is_explained(gauge, tmp_path, axis, message):
    assert message in run("bake", gauge(), "-o", tmp_path / "sheet.png", "--sweep", axis, status=1).stderr
    assert not (tmp_path / "sheet.png").exists()

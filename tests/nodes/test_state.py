"""Time remapping, motion blur, feedback and Lua's update(), through the program."""

import numpy as np
import pytest
from canvas import U, Z, assert_close, draw, draw_bands, graph, node, sequence
from helpers import render, run, write_graph

# Red, green and blue each tell the time by another route.
CLOCK = {"clock": node("expression", code="vec3(time, x, y)", x={"lua": "t"}, y={"keys": [[0, 0], [1, 1]]})}
TRAIL = {
    "head": node("expression", code="floor(uv.x / px.x / 8.0) == frame"),
    "before": node("feedback", source="@last"),
}
FADE = node("expression", code="max(a.r, 0.75 * b.r)", a="@head", b="@before")
COUNTER = """
local count = 0
function update(dt)
    count = count + 1
    params.level = params.level + dt
end
function counted() return count end
"""


def trail_at(frame):
    age = frame - Z.real // 8
    return np.where(age >= 0, 0.75**age, 0)


def refusal(tmp_path, written):
    return run("check", write_graph(tmp_path / "graph.json", written), status=1).stderr


def test_retime_moves_code_lua_and_keyframes():
    times = [
        ({}, 0.45),
        ({"delay": 0.2}, 0.25),
        ({"speed": 2, "delay": 0.1}, 0.8),
        ({"time": 0.7}, 0.7),
        ({"time": {"lua": "1 - t"}}, 0.55),
        ({"rate": 5}, 0.4),
        ({"source": "@late", "speed": 2}, 0.6),
    ]
    cases = [node("retime", **{"source": "@clock", **inputs}) for inputs, _ in times]
    late = node("retime", source="@clock", delay=0.3)
    for got, (_, time) in zip(draw_bands(cases, "--time", 0.45, **CLOCK, late=late), times):
        assert_close(got[..., :3], time)


def test_a_shifted_time_wraps_in_a_loop():
    got = draw(node("retime", source="@clock", delay=0.25), settings={"duration": 1, "loop": True}, **CLOCK)
    assert_close(got[..., :3], 0.75)


def test_time_cannot_be_a_picture(tmp_path):
    written = graph(node("retime", source="@clock", delay="@at"), at=node("uv"), **CLOCK)
    assert 'input "delay"' in refusal(tmp_path, written)


@pytest.mark.parametrize("samples", [2, 8, 32])
def test_motion_blur_is_the_mean_over_the_shutter(samples):
    """The hidden colour is green, and must not show."""
    wipe = node("expression", code="uv.x < time ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(0.0, 1.0, 0.0, 0.0)")
    blur = node("motion-blur", source="@wipe", shutter=270, samples=samples)
    got = draw(blur, "--time", 0.501, settings={"fps": 2}, wipe=wipe)
    times = 0.501 + ((np.arange(samples) + 0.5) / samples - 0.5) * 0.75 / 2
    assert_close(got, np.mean(U[..., None] < times, axis=2)[..., None] * [1, 0, 0, 1])


def test_feedback_leaves_a_trail_and_a_frame_alone_is_the_same():
    frames = sequence(graph(FADE, **TRAIL), 10)
    for number, frame in enumerate(frames):
        assert_close(frame[..., 0] / 255, trail_at(number))
    assert np.array_equal(render(graph(FADE, **TRAIL), "--time", 9 / 30), frames[9])
    assert_close(draw(FADE, "--time", 9 / 30, "--no-optimize", **TRAIL)[..., 0], trail_at(9))


def test_feedback_starts_transparent_and_is_one_frame_late():
    frames = sequence(graph(node("feedback", source="@clock"), {"fps": 10}, **CLOCK), 4)
    assert not frames[0][..., 3].any()
    assert_close(frames[3] / 255, np.array([0.2, 0.2, 0.2, 1]))


@pytest.mark.parametrize("size", ["96x64", "240x160"])
def test_a_simulation_of_a_stated_size_ignores_the_outputs(size):
    """Rule 90 from one cell draws Pascal's triangle modulo 2. Its state lies under zero alpha."""
    rule = "frame == 0.0 ? float(floor(uv.x * 12.0) == 6.0) : abs(a(uv - vec2(x, 0)).r - a(uv + vec2(x, 0)).r)"
    nodes = {
        "cells": node("feedback", source="@step", size=[12, 1], filter="nearest", alpha="data"),
        "step": node("expression", code=f"vec4({rule}, 0, 0, 0)", a="@cells", x=1 / 12),
    }
    got = draw(node("expression", code="a.r", a="@cells"), "--time", 4 / 30, "--size", size, **nodes)[..., 0]
    assert np.array_equal(got[0], np.repeat([0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0], got.shape[1] // 12))


def test_feedback_keeps_small_steps():
    """Eight bits of memory would never leave 0."""
    rise = node("expression", code="a.r + 0.001", a="@before")
    assert_close(draw(rise, "--time", 799 / 30, before=node("feedback", source="@last"))[..., 0], 0.8)


@pytest.mark.parametrize("remap", [node("retime", source="@fade", speed=2), node("motion-blur", source="@fade")])
def test_the_time_of_feedback_cannot_be_remapped(tmp_path, remap):
    errors = refusal(tmp_path, graph(remap, head=TRAIL["head"], before=node("feedback", source="@fade"), fade=FADE))
    assert 'node "before"' in errors
    assert "cannot be shifted or remapped" in errors


def test_time_may_be_remapped_upstream_of_feedback():
    quick = node("retime", source="@clock", speed=2)
    got = draw(node("feedback", source="@quick"), "--time", 0.4, settings={"fps": 10}, quick=quick, **CLOCK)
    assert_close(got[..., :3], 0.6)


def counting(tmp_path, last):
    (tmp_path / "count.lua").write_text(COUNTER)
    settings = {"fps": 10, "script": str(tmp_path / "count.lua"), "params": {"level": 0.2}}
    state = node("expression", code="vec2(x, y / 255.0)", x="@level", y={"lua": "counted()"})
    return graph(last, settings, state=state)


def test_frame_n_has_had_n_updates(tmp_path):
    written = counting(tmp_path, node("color", value="@state"))
    frames = sequence(written, 7)
    for number, frame in enumerate(frames):
        assert frame[0, 0, 1] == number
        assert_close(frame[..., 0] / 255, 0.2 + number / 10)
    assert np.array_equal(render(written, "--time", 0.6), frames[6])
    assert_close(render(written, "--time", 0.3, "--set", "level=0.5")[..., 0] / 255, 0.8)


def test_feedback_sees_each_frames_update(tmp_path):
    frame = render(counting(tmp_path, node("feedback", source="@state")), "--time", 0.5)
    assert frame[0, 0, 1] == 4


def test_the_time_of_update_cannot_be_remapped(tmp_path):
    written = counting(tmp_path, node("retime", source="@state", delay=1))
    assert "cannot be shifted or remapped" in refusal(tmp_path, written)

import json

import numpy as np
from helpers import read_picture, run, write_picture


def figures(*arguments, status):
    return json.loads(run("diff", *arguments, "--json", status=status).stdout)


def test_tolerance_allowance_and_the_picture():
    pixels = np.full((10, 10, 4), 255)
    write_picture("a.png", pixels)
    pixels[2, 3, 1] -= 3
    pixels[7, 7, 0] -= 10
    write_picture("b.png", pixels)
    expected = {"match": False, "pixels": 100, "differing": 2, "largest": 10, "mean": 0.13}
    assert figures("a.png", "b.png", status=1) == expected
    assert figures("a.png", "b.png", "--tolerance", 3, "-o", "d.png", status=1)["differing"] == 1
    shown = read_picture("d.png")
    assert np.argwhere(shown[..., 0] != shown[..., 1]).tolist() == [[7, 7]]
    assert run("diff", "a.png", "b.png", "--tolerance", 10).stdout.startswith("match")
    assert run("diff", "a.png", "b.png", "--allow", 2).stdout.startswith("match")
    assert "overwrite" in run("diff", "a.png", "b.png", "-o", "b.png", status=1).stderr


def test_hidden_colour_does_not_count_but_size_does():
    write_picture("a.png", [[[255, 0, 0, 0]]])
    write_picture("b.png", [[[0, 0, 255, 0]]])
    write_picture("wide.png", [[[0, 0, 0, 0]] * 2])
    assert figures("a.png", "b.png", status=0)["largest"] == 0
    assert "is 1x1, but wide.png is 2x1" in run("diff", "a.png", "wide.png", status=1).stderr


def test_a_graph_against_its_own_picture(moving):
    run("render", moving, "-o", "a.png", "--time", 0.5, "--depth", 16)
    assert figures(moving, "a.png", "--time", 0.5, status=0)["largest"] == 0
    assert figures("a.png", moving, status=1)["differing"] == 48 * 32


def test_two_graphs_report_their_worst_frame(shader_graph):
    plain = shader_graph("return vec4(uv, 0.0, 1.0);", "plain")
    flash = shader_graph("return vec4(uv, abs(time - 0.4) < 0.01 && uv.x < 0.5 ? 1.0 : 0.0, 1.0);", "flash")
    assert figures(plain, flash, status=0)["differing"] == 0
    worst = figures(plain, flash, "--frames", "0-9", "-o", "d.png", status=1)
    assert (worst["frame"], worst["differing"], worst["largest"]) == (4, 24 * 32, 255)
    assert (read_picture("d.png")[:, :24] == [255, 0, 0, 255]).all()

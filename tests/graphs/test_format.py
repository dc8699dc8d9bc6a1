"""The graph format: params, wires, keys, formulas, subgraphs and outputs."""

import numpy as np
import pytest
from helpers import render, write_graph, write_picture


def color_of(graph, *flags):
    return list(render(graph, "--size", "4x4", *flags)[1, 2])


def flat(value, **rest):
    return {"nodes": {"out": {"type": "color", "value": value}}, **rest}


@pytest.mark.parametrize(
    "value, right",
    [
        (0.2, [51, 51, 51, 255]),
        ([1, 0.2], [255, 51, 0, 255]),
        ("#F80", [255, 136, 0, 255]),
        ("@tint.a", [102, 102, 102, 255]),
        ("@tint.bgr", [51, 34, 17, 255]),
        ("@xy.gr", [96, 159, 0, 255]),
        ({"lua": "'#336699'"}, [51, 102, 153, 255]),
        ({"formula": "vec3(tint.a, time, 1) * 0.5"}, [51, 64, 128, 255]),
        ({"keys": [[0, 0], [2, [0.8, 0, 0]]]}, [51, 0, 0, 255]),
        ({"keys": [[0, 0], [0.5, 0], [0.5, 1], [1, 1]]}, [255, 255, 255, 255]),
    ],
)
def test_what_an_input_takes(value, right):
    graph = {"params": {"tint": "#11223366"}, "nodes": {"xy": {"type": "uv"}, "out": {"type": "color", "value": value}}}
    assert abs(np.subtract(color_of(graph, "--time", 0.5), right, dtype=int)).max() <= 1


def test_a_file_as_people_save_it(tmp_path):
    (tmp_path / "mes dessins").mkdir()
    write_picture(tmp_path / "mes dessins" / "é.PNG", np.full((2, 2, 3), 77))
    text = (
        '\ufeff// a note\r\n{\t"nodes": { /* "a": */ "doc": "x", "a b": {"type": "texture", "file": "mes'
        ' dessins\\\\é.PNG",},},\r\n'
    )
    (tmp_path / "g.JSON").write_text(text + '"output": "@a b", }\r\n', encoding="utf-8", newline="")
    assert color_of(tmp_path / "g.JSON") == [77, 77, 77, 255]


def test_named_outputs_and_nodes_can_be_picked(tmp_path):
    nodes = {"dark": {"type": "color", "value": 0.2}, "light": {"type": "color", "value": 0.8}}
    pair = write_graph(tmp_path / "pair.json", {"nodes": nodes, "output": {"first": "@light", "second": "@dark"}})
    assert [color_of(pair, *flags)[0] for flags in ([], ["--node", "second"], ["--node", "dark"])] == [204, 51, 51]
    assert color_of({"nodes": {"pair": {"type": str(pair)}}, "output": "@pair:second.r"})[0] == 51


def test_a_subgraph_keeps_its_own_script_params_and_loop(tmp_path):
    (tmp_path / "inner.lua").write_text("function level() return t / 10 end")
    (tmp_path / "outer.lua").write_text("function level() return 1 end")
    value = {"lua": "{level(), params.green, params.blue}"}
    write_graph(
        tmp_path / "inner.json",
        flat(value, script="inner.lua", params={"green": 0, "blue": 0.2}, duration=3, loop=True),
    )
    nodes = {"inner": {"type": "inner.json", "green": {"lua": "level() * t / 10"}}}
    assert color_of(write_graph(tmp_path / "outer.json", {"script": "outer.lua", "nodes": nodes}), "--time", 8) == [
        51,
        204,
        51,
        255,
    ]


@pytest.mark.parametrize("settings, flags, columns", [({}, [], 16), ({"resize": "canvas"}, [], 2)])
def test_a_subgraph_has_its_own_px(tmp_path, settings, flags, columns):
    moved = {"type": "transform", "source": "@source", "translate": [2, 0]}
    inner = write_graph(
        tmp_path / "inner.json", {"size": [8, 8], "params": {"source": 0}, "nodes": {"moved": moved}, **settings}
    )
    picture = render(
        {"size": [64, 4], "nodes": {"xy": {"type": "uv"}, "inner": {"type": str(inner), "source": "@xy"}}}, *flags
    )
    assert (picture[0, :, 3] == 0).sum() == columns


def test_paths_are_relative_to_where_they_are_written(tmp_path):
    for folder, grey in (("a", 10), ("a/b", 20), ("c", 30)):
        (tmp_path / folder).mkdir()
        write_picture(tmp_path / folder / "p.png", np.full((2, 2), grey))
    inner = write_graph(
        tmp_path / "a/b/inner.json", {"params": {"file": "p.png"}, "nodes": {"t": {"type": "texture", "file": "@file"}}}
    )
    outer = write_graph(
        tmp_path / "a/outer.json",
        {"params": {"file": "p.png"}, "nodes": {"i": {"type": "b/inner.json", "file": "@file"}}},
    )
    assert (color_of(inner)[0], color_of(outer)[0]) == (20, 10)
    assert render(outer, "--size", "2x2", "--set", "file=p.png", cwd=tmp_path / "c")[0, 0, 0] == 30


def test_a_picture_drives_a_number_pixel_by_pixel():
    nodes = {
        "xy": {"type": "uv"},
        "out": {"type": "transform", "source": "@xy", "rotate": "@xy.b", "translate": "@xy.bg"},
    }
    picture = render({"size": [4, 4], "nodes": nodes})
    assert abs(picture[2, 1, 1] - 255 * (2.5 - 2.5 / 4) / 4) <= 1


def test_an_expression_leaves_no_state(tmp_path):
    (tmp_path / "count.lua").write_text("calls = 0\nfunction count() calls = calls + 1 return calls * 0.2 + t * 0 end")
    assert color_of(flat({"lua": "count()"}, script=str(tmp_path / "count.lua")), "--time", 3)[0] == 51

"""Users' GLSL works as written, whatever names and habits it has."""

import json

import numpy as np
import pytest
from helpers import render, run, write_graph, write_picture

HEADER = {
    "inputs": {
        "source": {"type": "image"},
        "depth": {"type": "float", "default": 0.25},
        "step": {"type": "float", "default": 0.25},
        "filter": {"type": "float", "default": 0.25},
        "kind": {"type": "enum", "choices": ["near", "far-off"], "default": "far-off"},
    }
}

# Each reads its source a quarter of the frame to the right.
SHIFTS = {
    "plain": "vec4 node(vec2 uv) { return source(uv + vec2(depth, 0)); }",
    "uv is changed": "vec4 node(in vec2 p) { p.x += depth; return source(p); }",
    "uv is an out argument": (
        "void move(inout vec2 p) { p.x += .25; } vec4 node(vec2 uv) { move(uv); return source(uv); }"
    ),
    "uv is hidden": "vec4 node(vec2 uv) { vec2 p = uv + vec2(depth, 0); { vec2 uv = p; return source(uv); } }",
    "a local is changed": (
        "vec4 node(vec2 uv) { float d = 0.0; d += depth; vec2 p = uv + vec2(d, 0); return source(p); }"
    ),
    "an input is changed": (
        "vec4 node(vec2 uv) { depth *= 2.0; float d = depth * 0.5; return source(uv + vec2(d, 0)); }"
    ),
    "a macro assigns": "#define MOVE(v) v.x += depth\nvec4 node(vec2 uv) { MOVE(uv);\n return source(uv); }",
    "a macro reads": "#define AT(image, p) image(p + vec2(.25, 0))\nvec4 node(vec2 uv) { return AT(source, uv); }",
    "helpers use inputs": (
        "vec4 at(vec2 p) { return source(p + vec2(depth, 0)); } vec4 node(vec2 uv) { return at(uv); }"
    ),
    "a parameter hides an input": (
        "float half_of(float depth) { return depth / 2.; }\n"
        "vec4 node(vec2 uv) { return source(uv + vec2(half_of(2. * depth), 0)); }"
    ),
    "names of ours": (
        "const float px = 0.125; float luma(float x) { return 2. * x; } vec2 premultiply = vec2(1, 0);\n"
        "vec4 node(vec2 uv) { float time = luma(px); return source(uv + time * premultiply); }"
    ),
    "names of GLSL's": "vec4 node(vec2 uv) { return source(uv + vec2(step(0., step) * (step + filter) / 2., 0)); }",
    "structs": (
        "const float x = .25; struct Move { float x; vec2 along; };\n"
        "vec4 node(vec2 uv) { Move m = Move(x, vec2(1, 0)); return source(uv + m.x * m.along); }"
    ),
    "a global starts afresh": (
        "float moved = depth / 2., unused; vec4 node(vec2 uv) { moved *= 2.; return source(uv + vec2(moved, 0)); }"
    ),
    "choices": (
        "vec4 node(vec2 uv) { if (uv.x > -9.) if (kind == kind_near) return vec4(1);\n"
        "switch (kind) { case kind_far_off: uv.x += depth; break; } return source(uv); }"
    ),
    "whole numbers divide": "vec4 node(vec2 uv) { float d = 3 / 2 * depth; return source(uv + vec2(d, 0)); }",
    "prototypes and arrays": (
        "#version 330\nprecision highp float;\nconst float[2] D = float[](0., .25); float d(int i);\n"
        "vec4 node(vec2 uv) { return source(uv + vec2(d(1), 0)); }\nfloat d(int i) { return D[i]; }"
    ),
    "conditional code": (
        "#if 1\n#define D depth\n#else\n#define D 0.\n#endif\nvec4 node(vec2 uv) { return source(uv + vec2(D, 0)); }"
    ),
}


def node_file(path, code, header=HEADER):
    path.write_text(f"// A licence may stand first.\n/*{json.dumps(header)}*/\n{code}\n")
    return str(path)


@pytest.mark.parametrize("name", SHIFTS)
def test_two_uses_of_a_node_shift_twice(tmp_path, name):
    node = node_file(tmp_path / "shift.glsl", SHIFTS[name])
    nodes = {
        "xy": {"type": "uv"},
        "dim": {"type": "multiply", "a": "@xy", "b": 0.5},
        "once": {"type": node, "source": "@dim"},
        "twice": {"type": node, "source": "@once"},
    }
    assert (
        abs(render({"size": [16, 2], "nodes": nodes})[0, :, 0] - 127.5 * ((np.arange(16) + 0.5) / 16 + 0.5)).max() <= 1
    )


def test_two_nodes_may_use_the_same_names(tmp_path):
    header = {"inputs": {"source": {"type": "image", "default": 0}}}
    nodes = {}
    for name, source, color in (("red", 0, "1, 0, 0"), ("blue", "@red", "0, 0, 1")):
        code = (
            f"#define K vec4({color}, 0)\nvec4 own() {{ return K; }} vec4 node(vec2 uv) {{ return source(uv) +"
            " own(); }"
        )
        nodes[name] = {"type": node_file(tmp_path / f"{name}.glsl", code, header), "source": source}
    assert list(render({"size": [2, 2], "nodes": nodes})[0, 0]) == [255, 0, 255, 255]


@pytest.mark.parametrize("stage", ["fragment", "compute"])
@pytest.mark.parametrize("read", ["source(uv * 8.0)", "source(mat2(8.0) * uv)"])
def test_a_shrunk_read_is_averaged_with_no_hint(tmp_path, read, stage):
    stripes = write_picture(tmp_path / "stripes.png", np.tile([0, 0, 255, 255], (16, 4)))
    node = node_file(tmp_path / "zoom.glsl", f"vec4 node(vec2 uv) {{ return {read}; }}")
    nodes = {
        "file": {"type": "texture", "file": str(stripes), "wrap": "repeat"},
        "moved": {"type": "uv-scroll", "source": "@file", "offset": 0.0625},
        "zoom": {"type": node, "source": "@moved"},
    }
    assert abs(render({"size": [16, 16], "nodes": nodes}, env={"ORBWEAVE_STAGE": stage})[..., 0] - 127.5).max() <= 1.5


def test_an_unhinted_node_reads_a_blur_beyond_the_frame(tmp_path):
    node = node_file(tmp_path / "shift.glsl", SHIFTS["uv is changed"])
    nodes = {
        "xy": {"type": "uv"},
        "dim": {"type": "multiply", "a": "@xy", "b": 0.5},
        "soft": {"type": "blur", "source": "@dim", "sigma": 1},
        "out": {"type": node, "source": "@soft"},
    }
    assert (
        abs(render({"size": [128, 4], "nodes": nodes})[0, :, 0] - 127.5 * ((np.arange(128) + 0.5) / 128 + 0.25)).max()
        <= 1
    )


def test_a_buffer_is_held_to_the_limit_on_area(tmp_path):
    header = {"inputs": {"source": {"type": "image", "buffer": "vec2(16384.0)"}}}
    node = node_file(tmp_path / "huge.glsl", "vec4 node(vec2 uv) { return source(uv); }", header)
    graph = write_graph(tmp_path / "graph.json", {"nodes": {"huge": {"type": node, "source": 0.5}}})
    assert "over the limit" in run("explain", graph, status=1).stderr


def test_discard_spares_the_nodes_that_share_its_pass(tmp_path):
    code = "vec4 node(vec2 uv) { if (uv.x > 0.5) discard; return vec4(1, 0, 0, 1); }"
    nodes = {
        "half": {"type": node_file(tmp_path / "half.glsl", code, {"inputs": {}})},
        "sum": {"type": "expression", "a": "@half", "code": "vec4(a.rg, 1.0 - a.a, 1.0)"},
    }
    assert render({"size": [2, 1], "nodes": nodes}).tolist() == [[[255, 0, 0, 255], [0, 0, 255, 255]]]


@pytest.mark.parametrize("cut", ["void cut() { discard; }", "#define cut() discard"])
def test_discard_outside_the_entry_is_refused(tmp_path, cut):
    node = node_file(tmp_path / "cut.glsl", cut + "\nvec4 node(vec2 uv) { cut(); return vec4(1); }", {"inputs": {}})
    graph = write_graph(tmp_path / "graph.json", {"nodes": {"cut": {"type": node}}})
    assert "only in node()" in run("explain", graph, status=1).stderr

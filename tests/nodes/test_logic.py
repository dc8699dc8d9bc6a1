"""Arithmetic, choices, compositing, expressions and buffers, against formulas."""

import json

import numpy as np
import pytest
from canvas import HEIGHT, WIDTH, U, V, assert_close, draw, draw_bands, graph, node
from helpers import run, write_graph

A, B = 4 * U - 2, 4 * V - 2
OPERANDS = {"a": node("expression", code="4.0 * uv.x - 2.0"), "b": node("expression", code="4.0 * uv.y - 2.0")}
OPERATIONS = {
    "add": A + B,
    "subtract": A - B,
    "multiply": A * B,
    "divide": A / B,
    "power": np.where(A > 0, abs(A) ** B, 0),
    "min": np.minimum(A, B),
    "max": np.maximum(A, B),
    "difference": abs(A - B),
    "modulo": A % B,
    "greater": A > B,
    "less": A < B,
    "abs": abs(A),
    "floor": np.floor(A),
    "fract": A % 1,
    "sqrt": np.sqrt(np.maximum(A, 0)),
    "sin": np.sin(2 * np.pi * A),
    "cos": np.cos(2 * np.pi * A),
}
LAYERS = {
    "top": node("expression", code="vec4(0.6, 0.2, 0.1, uv.x)"),
    "under": node("expression", code="vec4(0.1, 0.3, 0.4, uv.y)"),
}
TOP, UNDER = U[..., None] * [0.6, 0.2, 0.1, 1], V[..., None] * [0.1, 0.3, 0.4, 1]


@pytest.mark.parametrize("names", [list(OPERATIONS)[first::3] for first in range(3)], ids=",".join)
def test_math(names):
    results = {f"{name}_of": node("math", op=name, a="@a", b="@b") for name in names}
    shown = [node("remap", source="@" + name, **{"from": [-2, 2]}) for name in results]
    for name, got in zip(names, draw_bands(shown, **OPERANDS, **results)):
        assert_close(got[..., 1], (OPERATIONS[name] + 2) / 4, outliers=0.02 if name == "modulo" else 0)


def test_math_at_zero_and_on_alpha():
    cases = [node("math", op=op, a="@a", b=0) for op in ("divide", "modulo", "power")]
    cases += [node("math", op="multiply", a="@top", b="@under", channels=channels) for channels in ("rgb", "rgba")]
    cases += [node("math", op="subtract", a="@clamped", b=0.5)]
    clamped = node("math", a="@a", clamp=True)
    divided, rest, power, rgb, rgba, lowered = draw_bands(cases, **OPERANDS, **LAYERS, clamped=clamped)
    assert not divided[..., :3].any()
    assert not rest[..., :3].any()
    assert power.min() == 1
    assert_close(rgb[..., 3], U)
    assert_close(rgba[..., 3], U * V)
    assert_close(lowered[..., 0], np.clip(A, 0, 1) - 0.5)


def test_remap():
    cases = [node("remap", source="@a", to=[0.8, 0.3], curve=curve) for curve in ("linear", "smooth", "extend")]
    cases += [node("remap", source="@a", **{"from": ends}) for ends in ([1, -1], [0.5, 0.5])]
    held = np.clip(A, 0, 1)
    wanted = [0.8 - held / 2, 0.8 - (3 * held**2 - 2 * held**3) / 2, 0.8 - A / 2, (1 - A) / 2, A > 0.5]
    for got, values in zip(draw_bands(cases, **OPERANDS), wanted):
        assert_close(got[..., 2], values)


def test_mix_weights_colour_by_alpha():
    cases = [node("mix", a="@top", b="@under", amount=amount) for amount in (0.25, 7)]
    cases += [node("mix", a="#ff0000", b="#0000ff", amount="@top.a")]
    quarter, beyond, driven = draw_bands(cases, **LAYERS)
    assert_close(quarter, 0.75 * TOP + 0.25 * UNDER)
    assert_close(beyond, UNDER)
    assert_close(driven[..., :3], np.dstack([1 - U, 0 * U, U]))


@pytest.mark.parametrize(("index", "shade"), [(-3, 0), (2, 2), (9, 7), ("@column", np.floor(8 * U))])
def test_select(index, shade):
    shades = {letter: i / 7 for i, letter in enumerate("abcdefgh")}
    got = draw(node("select", index=index, **shades), column=node("expression", code="floor(8.0 * uv.x)"))
    assert_close(got[..., 0], shade / 7)


def test_porter_duff_operators():
    """By the fraction that each operator keeps of each layer."""
    a, b = U[..., None], V[..., None]
    shares = {"over": (1, 1 - a), "in": (b, 0), "out": (1 - b, 0), "atop": (b, 1 - a), "xor": (1 - b, 1 - a)}
    shares["plus"] = (1, 1)
    cases = [node("composite", a="@top", b="@under", op=op) for op in shares]
    for got, (of_top, of_under) in zip(draw_bands(cases, **LAYERS), shares.values()):
        assert_close(got, TOP * of_top + UNDER * of_under)


def test_expressions_of_every_type():
    wanted = {
        "uv.x > x": np.dstack([U > 0.25] * 3 + [U * 0 + 1]),
        "1": np.ones(4),
        "uv.yx * time;": np.dstack([V / 2, U / 2, 0 * U, 0 * U + 1]),
        "b.rgb * a.a // the rest is a comment": np.dstack([U[..., None] * [0.1, 0.3, 0.4], 0 * U + 1]),
        "a(uv.yx)": V[..., None] * [0.6, 0.2, 0.1, 1],
        "vec3(luma(\n\ta.rgb))": np.array([0.309, 0.309, 0.309, 1]),
    }
    cases = [node("expression", code=code, a="@top", b="@under", x=0.25) for code in wanted]
    for got, values in zip(draw_bands(cases, "--time", 0.5, **LAYERS), wanted.values()):
        assert_close(got, values)


@pytest.mark.parametrize(
    ("code", "blamed", "message"),
    [
        ("a * brightness", "brightness", "brightness"),
        ("a +", "a +", "syntax error"),
        ("mat2(1.0)", "mat2", "mat2"),
        ("sin(uv.x", "(uv", "never closed"),
        ("a) + (b", ") +", "never opened"),
        ("1.0, 0.0, 0.0", ", 0.0, 0.0", "vec3()"),
        ("float k = 1.0; k", "; k", "one expression"),
        ("", '"', "empty"),
    ],
)
def test_a_mistake_in_an_expression_is_shown_in_the_graph(tmp_path, code, blamed, message):
    path = write_graph(tmp_path / "graph.json", graph(node("expression", code=code, a="@at"), at=node("uv")))
    row, line = next(pair for pair in enumerate(path.read_text().splitlines(), 1) if '"code"' in pair[1])
    column = line.index(blamed, line.index(json.dumps(code)) + 1) + 1
    first = run("render", path, "-o", tmp_path / "out.png", status=1).stderr.splitlines()[0]
    assert first.startswith(f"{path}:{row}:{column}: ")
    assert message in first


def test_an_expression_cannot_come_from_a_wire(tmp_path):
    path = write_graph(tmp_path / "graph.json", graph(node("expression", code="@text"), {"params": {"text": "a"}}))
    assert "expected a GLSL expression in a string, not a wire" in run("check", path, status=1).stderr


@pytest.mark.parametrize("flags", [[], ["--no-optimize"]])
def test_a_buffer_has_its_stated_size(flags):
    got = draw(node("buffer", source="@at", size=[6, 4], filter="nearest"), *flags, at=node("uv"))
    assert_close(got[..., :2], np.dstack([(np.floor(6 * U) + 0.5) / 6, (np.floor(4 * V) + 0.5) / 4]))


def test_a_buffer_is_filtered_and_repeats_under_a_scroll():
    small = node("buffer", source="@at", size=4)
    got = draw(node("uv-scroll", source="@small", offset=[0.5, 0]), at=node("uv"), small=small)
    centres = (np.arange(4) + 0.5) / 4
    assert_close(got[..., 0], np.interp(U + 0.5, centres, centres, period=1), levels=2)


def test_a_buffer_keeps_the_graphs_size_at_any_output_size():
    got = draw(node("buffer", source="@at", filter="nearest"), "--size", f"{3 * WIDTH}x{3 * HEIGHT}", at=node("uv"))
    assert_close(got[..., 1], np.kron(V, np.ones((3, 3))))

"""What `export` writes, what it refuses, and that users' words stay text."""

import json
import re
import shutil

import host
import numpy as np
import pytest
from cases import AMOUNT, CLOCK, MOVING
from helpers import ROOT, premultiplied, read_picture, render, run, write_graph, write_picture
from targets import ENGINES, Case, canvas_pixels, export_all, in_chromium, run_godot


def export(folder, graph, *flags, target="glsl", **options):
    path = write_graph(folder / "graph.json", graph)
    return run("export", path, "--target", target, "-o", folder / "out", *flags, **options)


def manifest(folder):
    return json.loads((folder / "out/manifest.json").read_text("utf-8"))


def grey(value, **more):
    return {**CLOCK, **more, "nodes": {"grey": {"type": "expression", "code": "x * uv.x", "x": value}}}


@pytest.mark.parametrize("name", ["orb", "moon"])
def test_the_orb_and_the_moon_are_single_shaders(name, tmp_path):
    run("export", ROOT / f"graphs/{name}.json", "--target", "glsl", "-o", tmp_path / "out")
    assert [each["shader"] for each in manifest(tmp_path)["passes"]] == [f"{name}.frag"]


def test_params_keep_their_names_and_ranges_and_take_set_as_default(tmp_path):
    export(tmp_path, grey("@amount", params=AMOUNT), "--set", "amount=0.25")
    wanted = {"name": "amount", "uniform": "amount", "type": "float", "default": [0.25], "min": 0, "max": 1}
    assert manifest(tmp_path)["params"] == [wanted]


@pytest.mark.parametrize(
    ("lua", "more", "reason"),
    [
        ("params.amount * params.other", {"params": {**AMOUNT, "other": AMOUNT["amount"]}}, '"amount" and "other"'),
        ("t < 1 and params.amount or params.other", {"params": {**AMOUNT, "other": AMOUNT["amount"]}}, "--fix"),
        ("params.free", {"params": {"free": 1}}, 'give it a "min" and a "max"'),
        ("math.sin(t * 1e5)", {}, "changes too quickly"),
    ],
)
def test_lua_that_fits_no_table_is_refused(lua, more, reason, tmp_path):
    message = export(tmp_path, grey({"lua": lua}, **more), status=1).stderr
    assert re.match(r'.*graph\.json:\d+:\d+: node "grey", input "x"', message) and reason in message
    assert not (tmp_path / "out").exists()


def test_endless_and_stateful_lua_is_refused(tmp_path):
    assert '"duration"' in export(tmp_path, {"nodes": grey({"lua": "t"})["nodes"]}, status=1).stderr
    (tmp_path / "count.lua").write_text("count = 0\nfunction update(dt) count = count + dt end")
    assert "update()" in export(tmp_path, grey({"lua": "count"}, script="count.lua"), status=1).stderr


def test_fix_is_the_way_out(tmp_path):
    graph = grey({"lua": "params.amount + params.other * t / 4"}, params={**AMOUNT, "other": 0.5})
    export(tmp_path, graph, "--fix", "other")
    assert host.play(tmp_path / "out", 1, {"amount": 0.75})[0, -1, 0] == round(0.875 * 63.5 / 64 * 255)
    assert 'did you mean "other"' in export(tmp_path, graph, "--fix", "othre", status=1).stderr


def test_what_is_fixed_or_cut_short_is_said(tmp_path):
    graph = grey({"lua": "t"}, loop=False, params={"sigma": 2})
    graph["nodes"]["soft"] = {"type": "blur", "source": "@grey", "sigma": "@sigma"}
    notes = export(tmp_path, graph).stderr
    assert 'param "sigma" shapes a pass' in notes and "stands still after 2.0 s" in notes


def test_values_jump_on_the_right_frame(tmp_path):
    nodes = {"it": {"type": "expression", "x": {"lua": "frame % 7"}, "code": "vec2(floor(x), mod(frame, 7.0)) / 255"}}
    export(tmp_path, {"size": [1, 1], "fps": 30, "duration": 3.7, "loop": True, "nodes": nodes})
    for frame in [*range(0, 111, 5), 110, 111, 222]:
        assert list(host.play(tmp_path / "out", frame / 30, {})[0, 0, :2]) == [frame % 111 % 7] * 2


def test_an_input_is_never_overwritten(tmp_path):
    graph = write_graph(tmp_path / "manifest.json", grey(1))
    before = graph.read_bytes()
    run("export", graph, "--target", "glsl", "-o", tmp_path, status=1)
    assert graph.read_bytes() == before and [path.name for path in tmp_path.iterdir()] == ["manifest.json"]


def test_a_game_keeps_its_project_file(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/project.godot").write_text("mine")
    export(tmp_path, grey(1), target="godot3")
    assert (tmp_path / "out/project.godot").read_text() == "mine"


def test_a_missing_translator_is_named(tmp_path):
    assert "glslang-tools" in export(tmp_path, grey(1), target="web", status=1, env={"PATH": str(tmp_path)}).stderr


def test_godot_3_refuses_a_struct_by_its_node(tmp_path):
    code = "/*{}*/\nstruct Ray { vec2 at; };\nvec4 node(vec2 uv) { Ray ray = Ray(uv); return vec4(ray.at, 0, 1); }"
    (tmp_path / "rays.glsl").write_text(code)
    nodes = {"mine": {"type": "rays.glsl"}, "last": {"type": "invert", "source": "@mine"}}
    message = export(tmp_path, {"nodes": nodes}, target="godot3", status=1).stderr
    assert 'node "mine" cannot be exported to godot3' in message and "structs" in message


WORDS = 'a */ "b" \\\n</script><script>1</script> {{code}} ${x} `\r#error\nENDCG\n\u2028é ??/'
NAMES = ["step", "TIME", "luma", "größe 2", "</script>", "ow_time", "uv"]


@pytest.fixture
def wordy(tmp_path):
    params = {name: {"default": 0.1, "min": 0, "max": 1, "doc": WORDS} for name in NAMES}
    nodes = {"*/ <é>\n": MOVING}
    for index, name in enumerate(NAMES):
        source = "@" + list(nodes)[-1]
        nodes[f"{index} ENDCG"] = {"type": "expression", "a": source, "x": f"@{name}", "code": "a + x * luma(a.rgb)"}
    return write_graph(tmp_path / "wörds & <more>.json", {**CLOCK, "doc": WORDS, "params": params, "nodes": nodes})


@pytest.mark.parametrize("target", ["glsl", "godot3", "godot4", "unity", "shadertoy"])
def test_names_and_docs_stay_text_in_shaders(target, wordy, tmp_path):
    case = Case(wordy.rename(tmp_path / "words.json"), [(0.5, {})])
    assert not export_all({"words": case}, target, tmp_path / target)["words"].problem


def test_the_page_shows_names_as_text_and_its_slider_works(wordy, tmp_path):
    run("export", wordy, "--target", "web", "-o", tmp_path / "site/words")
    assert sorted(path.name for path in (tmp_path / "site/words").iterdir()) == ["index.html", "words____more_.js"]
    run(
        "export",
        write_graph(tmp_path / "a.json", grey("@amount", params=AMOUNT)),
        "--target=web",
        "-o",
        tmp_path / "site/a",
    )
    words, slid = in_chromium(tmp_path / "site", [{"folder": "words"}, {"folder": "a"}])
    assert (words["names"], words["docs"], words["scripts"]) == (NAMES, [WORDS] * len(NAMES), 1)
    assert np.abs(canvas_pixels(slid["pixels"], CLOCK["size"]) - premultiplied(render(grey(1)))).max() <= 1


def test_the_godot_project_plays_with_the_manual_s_script(tmp_path):
    script = re.search(r"```gdscript\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.S)[1]
    write_picture(tmp_path / "red.png", [[[255, 0, 0]]])
    nodes = {"red": {"type": "texture", "file": "red.png"}, "orb": {"type": "multiply", "a": "@red", "b": "@fill"}}
    graph = write_graph(tmp_path / "orb.json", {**CLOCK, "params": {"fill": AMOUNT["amount"]}, "nodes": nodes})
    run("export", graph, "--target", "godot3", "-o", tmp_path / "game")
    (tmp_path / "game/hud.gd").write_text(script)
    shutil.copy(ENGINES / "main_scene.gd", tmp_path / "game")
    log = run_godot(tmp_path / "game", "-s", "main_scene.gd", seconds=60)
    assert "SHADER ERROR" not in log
    assert np.abs(read_picture(tmp_path / "game/shot.png") - np.array([51, 0, 0, 255])).max() <= 1

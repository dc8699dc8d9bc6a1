"""What an editor needs: the schema, and a project to start from."""

import json
import re

import jsonschema
import numpy as np
import pytest

from helpers import ROOT, render, run


def read_graph(path):
    strings_or = r'("(?:\\.|[^"\\])*")|'
    text = re.sub(strings_or + r"//[^\n]*|/\*.*?\*/", r"\1", path.read_text(encoding="utf-8-sig"), flags=re.S)
    return json.loads(re.sub(strings_or + r",(?=\s*[\]}])", r"\1", text))


@pytest.fixture(scope="module", name="validator")
def make_validator():
    return jsonschema.Draft7Validator(json.loads(run("schema").stdout))


def test_the_kept_schema_is_current():
    assert (ROOT / "orbweave.schema.json").read_text(encoding="utf-8") == run("schema").stdout, "run ./dev docs"


def test_the_shipped_graphs_point_to_the_schema_and_meet_it(validator):
    jsonschema.Draft7Validator.check_schema(validator.schema)
    graphs = [*ROOT.glob("graphs/*.json"), *ROOT.glob("graphs/gallery/*.json")]
    assert graphs
    for path in graphs:
        graph = read_graph(path)
        assert (path.parent / graph.get("$schema", "")).resolve() == ROOT / "orbweave.schema.json", path
        assert not [error.message for error in validator.iter_errors(graph)], path


@pytest.mark.parametrize(
    "node",
    [
        {"type": "blurr", "source": "@a"},
        {"type": "blur", "source": "@a", "sigmar": 2},
        {"type": "blur", "sigma": 2},
        {"type": "blur", "source": "@a", "sigma": "wide"},
        {"type": "blend", "a": 1, "b": 1, "mode": "mulitply"},
        {"type": "color", "value": {"keys": [[0, 1, "in_out_wobble"]]}},
    ],
)
def test_the_schema_finds_slips(validator, node):
    assert validator.is_valid({"nodes": {"b": {"type": "blur", "source": "@a", "sigma": 2}}, "output": "@b"})
    assert not validator.is_valid({"nodes": {"b": node}, "output": "@b"})


def test_the_schema_has_every_input_and_its_doc(validator):
    rules = validator.schema["definitions"]["node"]["allOf"]
    inputs = {rule["if"]["properties"]["type"]["const"]: rule["then"]["properties"] for rule in rules}
    for node in json.loads(run("nodes", "--json").stdout):
        for name, described in node["inputs"].items():
            assert inputs[node["type"]][name]["description"].startswith(described["doc"])


@pytest.mark.parametrize("shipped", ["starter", "orb", "holo-card"])
def test_a_new_project_stands_alone_and_draws_the_same(tmp_path, shipped):
    run("new", "my éffect", *(["--from", shipped] if shipped != "starter" else []), cwd=tmp_path)
    moved = (tmp_path / "my éffect").rename(tmp_path / "moved")
    graph = moved / "my éffect.json"
    picture = render(graph, "--size", 48)
    assert picture[..., 3].any()
    assert np.array_equal(picture, render(next(ROOT.glob(f"graphs/**/{shipped}.json")), "--size", 48))
    assert (moved / read_graph(graph)["$schema"]).read_text(encoding="utf-8") == run("schema").stdout
    assert (moved / "my éffect.lua").exists()
    assert not re.search(r'"(\.\./|/)', graph.read_text(encoding="utf-8"))


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "mine.lua").write_text("-- mine")
    assert "mine.lua" in run("new", "mine.json", cwd=tmp_path, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.lua"]
    run("new", "one.json", "--from", "orb", cwd=tmp_path)
    run("new", "two.json", "--from", "orb", cwd=tmp_path)  # shares the assets
    run("new", "two.json", "--from", "orb", cwd=tmp_path, status=1)
    assert "orb, " in run("new", "x", "--from", "orbb", cwd=tmp_path, status=1).stderr

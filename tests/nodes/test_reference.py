"""docs/nodes.md and its pictures are what the headers and the examples give today."""

import io
import runpy
from types import SimpleNamespace

import numpy as np
from helpers import ROOT, read_picture

reference = SimpleNamespace(**runpy.run_path(str(ROOT / "tools/make_node_reference.py")))
REMAKE = "the node reference is stale: run ./dev docs"


def test_every_node_is_documented_and_has_an_example():
    examples = reference.read_examples()
    for node in reference.read_catalog():
        name = node["type"]
        assert examples.get(name, {}).get("type") == name, f"docs/node-examples.json needs a {name} named {name}"
        assert node["doc"] and all(entry["doc"] for entry in node["inputs"].values()), f"{name} lacks a doc"


def test_the_page_is_fresh():
    expected = reference.page(reference.read_catalog(), reference.read_examples())
    assert reference.PAGE.read_text(encoding="utf-8").splitlines() == expected.splitlines(), REMAKE


def test_the_pictures_are_fresh():
    pictures = reference.draw_all(reference.picture_names(reference.read_catalog(), reference.read_examples()))
    assert set(reference.PICTURES.glob("*.webp")) == set(pictures), REMAKE
    for path, data in pictures.items():
        # Another driver or encoder may round otherwise.
        change = np.abs(read_picture(path).astype(int) - read_picture(io.BytesIO(data)))[..., :3]
        assert change.mean() < 2, f"{path.name}: {REMAKE}"

"""The gallery: each effect draws, moves and loops, with built-in nodes alone."""

import functools
import json
import re

import numpy as np
import pytest
from helpers import ROOT, premultiplied, read_picture, render, run

GALLERY = ROOT / "graphs" / "gallery"
NAMES = sorted(path.stem for path in GALLERY.glob("*.json"))
SPRITES = ["dissolve", "explosion", "fire", "holo-card", "portal", "shield-hit"]
# These change at a stroke at time 0: a blast, a hit, the next cell of a walk, new film grain.
SUDDEN = ["color-grade", "crt", "explosion", "shield-hit"]
SIDE = 48


def read_graph(path):
    return json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text(encoding="utf-8")))


def still(name, *flags):
    return premultiplied(render(GALLERY / f"{name}.json", "--size", SIDE, *flags))


@functools.cache
def loop_of(name):
    raw = run("render", GALLERY / f"{name}.json", "--size", SIDE, "-o", "-", text=False).stdout
    return premultiplied(np.frombuffer(raw, np.uint8).reshape(-1, SIDE, SIDE, 4))


def test_there_are_twelve_and_none_holds_glsl():
    assert len(NAMES) >= 12
    types = {node["type"] for path in GALLERY.rglob("*.json") for node in read_graph(path)["nodes"].values()}
    assert not [name for name in types if name.endswith((".glsl", ".fs")) or name in ("expression", "feedback")]


@pytest.mark.parametrize("name", NAMES)
def test_the_page_shows_it_and_its_params_are_explained(name):
    page = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    section = page.split(f"(images/gallery/{name}.webp)")[1].split("\n## ")[0]
    assert (ROOT / "docs" / "images" / "gallery" / f"{name}.webp").is_file()
    for key, param in read_graph(GALLERY / f"{name}.json")["params"].items():
        assert param["doc"] and f"`{key}`" in section
        if not isinstance(param["default"], str):
            assert param["min"] < param["max"]


@pytest.mark.parametrize("name", NAMES)
def test_it_moves_and_loops_without_a_seam(name):
    graph, loop = read_graph(GALLERY / f"{name}.json"), loop_of(name)
    assert graph["loop"] and len(loop) == round(graph["duration"] * graph["fps"])
    assert loop[len(loop) // 4, ..., :3].std(axis=(0, 1)).max() > 20
    assert np.abs(loop - loop[0]).mean(axis=(1, 2, 3)).max() > 1

    steps = np.abs(np.roll(loop, -1, axis=0) - loop).mean(axis=(1, 2, 3))
    assert steps[-1] < 1.1 * steps[:-1].max()
    if name not in SUDDEN:
        assert np.abs(still(name, "--time", graph["duration"] - 1e-5) - loop[0]).max() <= 3
    if name in SPRITES:
        alpha = loop[..., 3]
        assert max(alpha[:, [0, -1]].max(), alpha[:, :, [0, -1]].max()) < 32, "the frame cuts it off"


def test_the_explosion_bakes_to_a_flipbook(tmp_path):
    run("bake", GALLERY / "explosion.json", "--size", SIDE, "--columns", 6, "-o", tmp_path / "sheet.png")
    cells = read_picture(tmp_path / "sheet.png").reshape(6, SIDE, 6, SIDE, 4).swapaxes(1, 2).reshape(36, SIDE, SIDE, 4)
    assert np.abs(premultiplied(cells) - loop_of("explosion")).max() <= 1
    assert cells[-1, ..., 3].max() == 0


def test_progress_runs_from_whole_to_gone():
    assert still("dissolve", "--set", "progress=1").max() == 0
    assert np.abs(still("dissolve", "--set", "progress=0") - still("dissolve", "--node", "hero")).max() <= 2


@pytest.mark.parametrize("progress, scene", [(0, "old"), (1, "new")])
def test_the_transition_leaves_each_scene_untouched_at_its_end(progress, scene):
    shown = still("transition", "--set", f"progress={progress}")
    assert np.abs(shown - still("transition", "--node", scene)).max() <= 2

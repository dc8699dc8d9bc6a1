"""The sprite baker's graph, on the character that ships with it."""

import io
import json
import re
import struct
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, premultiplied, read_picture, render, run
from PIL import Image, ImageSequence
from sheets import BAKER, bake

CHARACTER = ROOT / "graphs" / "assets" / "character.glb"
CELL, FRAMES = 48, 4
SECONDS = {"idle": 4 / 3, "walk": 2 / 3, "attack": 1}
STRIDE = 0.8


def bake_small(path, *flags, **settings):
    return bake(BAKER, path, "--size", CELL, *flags, **{"frames": FRAMES, **settings})


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return bake_small(tmp_path_factory.mktemp("sprites") / "sheet.png", "--outputs", "all", bones="root,foot*")


def texture_colors():
    data = CHARACTER.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    view = document["bufferViews"][document["images"][0]["bufferView"]]
    texture = read_picture(io.BytesIO(data[28 + length + view["byteOffset"] :]))
    return np.unique(texture[..., :3].reshape(-1, 3), axis=0).astype(int)


def assert_made_of(cells, colors):
    used = np.unique(cells[cells[..., 3] > 0][:, :3], axis=0).astype(float)
    assert np.abs(used[:, None] - colors).max(axis=2).min(axis=1).max() <= 0.51


def test_the_script_makes_the_shipped_character(tmp_path):
    subprocess.run([sys.executable, "-B", ROOT / "tools" / "make_character.py", tmp_path / "new.glb"], check=True)
    assert (tmp_path / "new.glb").read_bytes() == CHARACTER.read_bytes()


def test_a_tag_for_each_clip_and_direction(sheet):
    assert list(sheet.tags) == [f"{clip}_{direction}" for clip in SECONDS for direction in range(8)]
    assert sheet.pages[0]["meta"]["size"] == {"w": FRAMES * CELL, "h": 24 * CELL}
    for name, tag in sheet.tags.items():
        assert tag["facing"] == 45 * tag["params"]["direction"]
        total = sum(frame["duration"] for _, frame in sheet.frames(name))
        assert total == round(1000 * SECONDS[tag["params"]["clip"]])
    assert len({cell.tobytes() for cell in sheet.cells()}) >= 23 * FRAMES - 8, "only an attack's start is an idle's"


def test_three_alphas_and_five_intensities_of_the_models_colours(sheet):
    assert set(np.unique(sheet.cells()[..., 3])) == {0, 128, 255}
    assert_made_of(sheet.cells(), np.concatenate([texture_colors() * level / 4 for level in range(5)]))


def test_one_scale_and_one_pivot_and_nothing_clipped(sheet):
    assert len({tag["pixels_per_unit"] for tag in sheet.tags.values()}) == 1
    (pivot,) = {(frame["anchor"]["x"] * CELL, frame["anchor"]["y"] * CELL) for _, frame in sheet.frames()}
    assert pivot == pytest.approx(np.round(pivot))
    for _, frame in sheet.frames():
        assert frame["bones"]["root"] == pytest.approx(pivot, abs=0.01)
    reach = sheet.cells()[..., 3].any(axis=0)
    assert not (reach[[0, -1]].any() or reach[:, [0, -1]].any())
    assert max(reach.any(axis=0).sum(), reach.any(axis=1).sum()) > 0.85 * CELL


def test_one_clip_alone_is_the_same_as_in_the_whole(sheet, tmp_path):
    alone = bake_small(tmp_path / "walk.png", clip="WALK", direction=3)
    assert list(alone.tags) == ["walk_3"]
    assert (alone.cells() == sheet.cells("walk_3")).all()


def test_a_walk_stays_in_place_and_reports_its_travel(sheet):
    tag, frames = sheet.tags["walk_2"], [frame for _, frame in sheet.frames("walk_2")]
    assert tag["travel"]["units"] == pytest.approx([0, 0, STRIDE], abs=0.001)
    for index, frame in enumerate(frames):
        assert frame["travel"]["px"] == pytest.approx([STRIDE * index / FRAMES * tag["pixels_per_unit"], 0], abs=0.01)
    planted = [frame["bones"]["foot.l"][0] + frame["travel"]["px"][0] for frame in frames[:2]]
    assert planted[0] == pytest.approx(planted[1], abs=0.25), "with the travel added, a foot does not slide"


def test_normals_and_depth_share_the_layout_and_alpha(sheet):
    color, normal, depth = (sheet.cells(output=name) for name in ("color", "normal", "depth"))
    assert (normal[..., 3] == color[..., 3]).all() and (depth[..., 3] == color[..., 3]).all()
    vectors = normal[color[..., 3] > 0][:, :3] / 127.5 - 1
    assert np.abs(np.linalg.norm(vectors, axis=1) - 1).max() < 0.02
    assert vectors[:, 2].mean() > 0.5
    assert (depth[..., 0] == depth[..., 1]).all() and np.ptp(depth[depth[..., 3] > 0][:, 0]) > 50


def test_all_three_views_of_the_model_have_the_same_inputs():
    nodes = json.loads(re.sub(r"(?m)^\s*//.*", "", BAKER.read_text()))["nodes"]
    shading = ("light", "bands", "ambient", "palette_colors", "channel")
    views = [{key: node[key] for key in node.keys() - shading} for node in nodes.values() if node["type"] == "model"]
    assert views[0] == views[1] == views[2]


def test_overlays_drawn_over_the_body_equal_the_joint_bake(tmp_path):
    overlays = ["hair", "sword", "shield"]
    outputs = ("figure", "sprite", "smooth")
    flags = ["--outputs", ",".join(outputs), "--time", 0.5]
    joint = bake_small(tmp_path / "joint.png", *flags)
    stacks, is_seam = dict.fromkeys(outputs, 0), False
    for layer in ["", *overlays]:
        part = bake_small(tmp_path / "layer.png", *flags, overlays=",".join(overlays), layer=layer)
        for name in outputs:
            cells = premultiplied(part.cells(output=name))
            assert cells.any()
            stacks[name] = cells + stacks[name] * (1 - cells[..., 3:] / 255)
        is_seam |= bool(layer) & (cells[..., 3] % 255 > 0)
    assert (stacks["figure"] == premultiplied(joint.cells(output="figure"))).all()
    # Where an overlay covers part of a pixel, the joint bake snaps the mixture, and the layers mix what was snapped.
    assert (stacks["sprite"] == premultiplied(joint.cells(output="sprite")))[~is_seam].all()
    assert is_seam.sum() < 0.2 * joint.cells()[..., 3].astype(bool).sum()


def test_shading_keeps_its_hue_in_a_users_palette(tmp_path):
    orange, olive, teal = (238, 106, 44), (110, 100, 30), (29, 156, 154)
    (tmp_path / "mine.hex").write_text("".join("%02x%02x%02x\n" % color for color in (orange, olive, teal)))
    settings = {"clip": "idle", "direction": 4, "overlays": "hair", "layer": "hair", "palette": tmp_path / "mine.hex"}
    cells = bake_small(tmp_path / "hair.png", **settings).cells()
    assert_made_of(cells, np.concatenate([np.array([orange, olive, teal]) * level / 4 for level in range(5)]))
    red, green, _ = cells[cells[..., 3] == 255][:, :3].T.astype(int)
    assert (red < 200).mean() > 0.1, "some of the hair is in shadow"
    assert (red > 2 * green)[red < 200].mean() > 0.95


def test_frames_follow_the_clips_length_and_a_single_play_reaches_its_end(tmp_path):
    looped = bake_small(tmp_path / "looped.png", frames=0, direction=0)
    assert [len(looped.frames(name)) for name in looped.tags] == [round(12 * time) for time in SECONDS.values()]
    once = bake_small(tmp_path / "once.png", frames=0, direction=2, clip="walk", loop="false")
    assert once.tags["walk_2"]["repeat"] == "1"
    travels = [frame["travel"]["units"][2] for _, frame in once.frames()]
    assert travels == pytest.approx(np.linspace(0, STRIDE, 9), abs=1e-3)


def test_render_gives_one_whole_clip(sheet, tmp_path):
    flags = ["--size", CELL, "--set", "clip=walk", "--set", f"frames={FRAMES}"]
    run("render", BAKER, "-o", tmp_path / "walk.gif", *flags)
    with Image.open(tmp_path / "walk.gif") as gif:
        frames = [(np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
    assert sum(duration for _, duration in frames) == pytest.approx(1000 * SECONDS["walk"], abs=10)
    for (picture, _), cell in zip(frames, sheet.cells("walk_0"), strict=True):
        assert (picture == cell)[cell[..., 3] == 255].all()
    still = render(BAKER, *flags, "--time", SECONDS["walk"] / FRAMES)
    assert (premultiplied(still) == premultiplied(sheet.cells("walk_0")[1])).all()


def test_a_long_bake_on_several_threads_keeps_its_order(sheet, tmp_path):
    many = bake_small(tmp_path / "many.png", directions=120)
    for name, tag in sheet.tags.items():
        assert (many.cells(f"{tag['params']['clip']}_{tag['params']['direction'] * 15}") == sheet.cells(name)).all()


def test_a_scale_that_does_not_fit_is_reported(tmp_path):
    flags = ["--size", 16, "--time", 0, "--set", "pixels_per_unit=40"]
    assert "reach past the cell" in run("bake", BAKER, "-o", tmp_path / "big.png", *flags).stderr

"""The textures in graphs/assets/ are what their graphs make."""

import os
import subprocess

import numpy as np
import pytest
from helpers import ORBWEAVE, ROOT, premultiplied, read_picture, render


def assert_alike(made, kept):
    """Drivers round differently, and that can flip a pixel on a hard edge."""
    assert made.shape == kept.shape
    assert (np.abs(premultiplied(made) - premultiplied(kept)).max(axis=-1) > 3).mean() < 0.002


@pytest.mark.parametrize("name", ["orb/ball", "orb/liquid", "moon/twins", "moon/night-gradient"])
def test_the_script_remakes_an_asset(tmp_path, name):
    path = f"graphs/assets/{name}.png"
    subprocess.run([ROOT / "tools/make_art.sh", path, tmp_path], env={**os.environ, "ORBWEAVE": ORBWEAVE}, check=True)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / path]
    assert_alike(read_picture(tmp_path / path), read_picture(ROOT / path))


def test_a_cell_of_the_flipbook_is_that_frame_of_its_graph():
    row, column = divmod(100, 16)
    cell = read_picture(ROOT / "graphs/assets/moon/frame.png")[256 * row :, 256 * column :][:256, :256]
    assert_alike(render(ROOT / "graphs/art/moon/frame.json", "--frames", "100-100"), cell)

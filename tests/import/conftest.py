import numpy as np
import pytest
from helpers import render, write_graph, write_picture


@pytest.fixture
def photo(tmp_path):
    """photo.png: random, opaque, as large as the frame. Its pixels are returned as floats, the top row first."""
    pixels = np.random.default_rng(5).integers(0, 256, (8, 16, 4))
    pixels[..., 3] = 255
    write_picture(tmp_path / "photo.png", pixels)
    return pixels / 255


@pytest.fixture
def graph_of(tmp_path):
    """Saves a shader, and returns a 16x8 graph at 10 fps that shows it."""

    def make(name, code, nodes=None, **inputs):
        (tmp_path / name).write_text(code, encoding="utf-8", newline="")
        nodes = {"shader": {"type": name, **inputs}, **(nodes or {})}
        return write_graph(tmp_path / "graph.json", {"size": [16, 8], "fps": 10, "duration": 2, "nodes": nodes})

    return make


@pytest.fixture
def shows():
    """Asserts that a graph gives red, green, blue and alpha (arrays or numbers), to within 1/255."""

    def check(graph, channels, *flags):
        picture = render(graph, *flags)
        expected = np.stack([np.broadcast_to(channel, picture.shape[:2]) for channel in channels], -1)
        np.testing.assert_allclose(picture, 255 * np.clip(expected, 0, 1), atol=1.01)

    return check

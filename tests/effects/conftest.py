import numpy as np
import pytest
from helpers import run


@pytest.fixture(scope="session")
def frames():
    """Gives a graph's frames as signed RGBA, indexed [frame, y, x, channel]."""

    def draw(graph, width, height, *flags):
        done = run("render", graph, "--size", f"{width}x{height}", "-o", "-", *flags, text=False)
        return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, 4).astype(np.int16)

    return draw

"""The gallery's graphs are large and varied, which makes them a good check of the optimiser."""

import pytest
from helpers import ROOT, premultiplied, render


# These two hold idle nodes and unchosen branches, which only the plain plan computes.
@pytest.mark.parametrize("name", ["dissolve", "holo-card"])
def test_the_plain_plan_gives_the_same_picture(name):
    graph = ROOT / "graphs" / "gallery" / f"{name}.json"
    fast, plain = (premultiplied(render(graph, "--time", 1.3, *flags)) for flags in ([], ["--no-optimize"]))
    assert abs(fast - plain).max() <= 2

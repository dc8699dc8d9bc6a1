"""The gallery's graphs are large and varied, which makes them a good check of the optimiser."""

import re

import pytest
from helpers import ROOT, run

GRAPHS = sorted((ROOT / "graphs" / "gallery").glob("*.json"))


@pytest.mark.parametrize("graph", GRAPHS, ids=lambda graph: graph.stem)
def test_the_plain_plan_resamples_the_same_nodes(graph):
    fast, plain = (
        set(re.findall(r'"(.*)": too costly', run("explain", graph, *flags).stdout))
        for flags in ([], ["--no-optimize"])
    )
    assert fast == plain

"""The manual's links lead somewhere, and its first examples work."""

import re

import pytest
from helpers import ROOT, render

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/graphs.md"])
def test_the_first_graph_draws_and_moves(page, tmp_path):
    graph = tmp_path / "ember.json"
    graph.write_text(re.search(r"```json\n(.*?)```", (ROOT / page).read_text(), re.S).group(1))
    first, later = (render(graph, "--size", "32x32", "--time", time) for time in (0, 1))
    assert first[..., 0].std() > 5 and (first != later).any()

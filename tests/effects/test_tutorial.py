"""Following docs/tutorial.md gives its step graphs, and in the end the orb."""

import re
import shlex

import numpy as np
import pytest
from helpers import ROOT, premultiplied, read_picture, render, run

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
STEPS = sorted((ROOT / "docs/tutorial").glob("*.json"))


def lines(text):
    return {line.strip() for line in text.splitlines() if line.strip() and not line.strip().startswith("//")}


def test_the_page_shows_exactly_what_each_step_adds():
    blocks = re.findall(r"```jsonc\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) == len(STEPS) == 7
    before = set()
    for block, step in zip(blocks, STEPS):
        after = lines(step.read_text(encoding="utf-8"))
        assert after - before <= lines(block) <= after, step.name
        before = after


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.stem)
def test_each_picture_is_of_its_step(step):
    low = ["--set", "fill=0.15"] if step == STEPS[-1] else []
    drawn = render(step, "--size", 256, "--time", 0.3, *low)
    assert f"tutorial/{step.stem}.webp" in PAGE
    # The pictures are lossy.
    assert np.abs(premultiplied(drawn) - premultiplied(read_picture(step.with_suffix(".webp")))).mean() < 2.5


def test_the_last_step_is_the_orb():
    flags = ["--size", 256, "--time", 0.3, "--set", "fill=0.15"]
    assert (render(STEPS[-1], *flags) == render(ROOT / "graphs/orb.json", *flags)).all()


def test_the_closing_commands_run(tmp_path):
    commands = re.findall(r"^build/orbweave (.*)", PAGE.split("## Use it")[1], re.MULTILINE)
    for command in commands:
        words = [STEPS[-1] if word == "out/mine/orb.json" else word for word in shlex.split(command)]
        run(*words, *(["--frames", "0-2"] if words[0] == "render" else []), cwd=tmp_path)
    assert {file.name for file in (tmp_path / "out/mine").iterdir()} == {"low.webp", "gauge.png", "gauge.json"}

"""Help, bad usage, and the commands that write no picture."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from helpers import ORBWEAVE, ROOT, run, write_graph

RED = {"size": [4, 4], "nodes": {"red": {"type": "color", "value": "#ff0000"}}}


def test_version():
    assert re.fullmatch(r"orbweave \d+\.\d+\.\d+\n", run("--version").stdout)


def test_every_command_has_help_with_examples_and_is_in_the_manual():
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    commands = re.findall(r"^  ([a-z-]+)  ", run("--help").stdout, re.MULTILINE)
    assert {"render", "check", "explain", "bench", "nodes", "diff"} <= set(commands)
    for command in commands:
        text = run(command, "--help").stdout
        assert f"orbweave {command}" in text.split("Examples:\n")[1]
        assert text == run("help", command).stdout
        assert f"orbweave {command}" in manual
        options = re.findall(r"^  (?:-., )?(--\S+)", text, re.MULTILINE)
        assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "a command is missing"),
        ("rendr", 'did you mean "render"'),
        ("render g.json -o a.png --szie 4x4", 'did you mean "--size"'),
        ("render g.json -o a.png -time 1", 'did you mean "--time"'),
        ("render g.json", "-o OUT is missing"),
        ("render -o a.png", "an argument is missing"),
        ("render g.json a.png", 'unexpected argument "a.png"'),
        ("render g.json -o", "needs a value"),
        ("render g.json -o --json", "needs a value"),
        ("render g.json -o a.png --json=no", "takes no value"),
        ("render g.json -o a.jpg", "must end in .png"),
        ("render g.json -o a.png --size 0x4", "1920x1080"),
        ("render g.json -o a.png --size 4x", "1920x1080"),
        ("render g.json -o a.png --time 1,5", "such as 1.5"),
        ("render g.json -o a.png --time nan", "takes a number"),
        ("render g.json -o a.png --set fill", "NAME=VALUE"),
        ("render g.json -o a.png --frames 0-9", "%04d"),
        ("render g.json -o a.gif --frames 9-0", "0-59"),
        ("render g.json -o a.gif --frames 0-9 --time 1", "not both"),
        ("render g.json -o a.gif --depth 16", "--depth 16"),
        ("render g.json -o a.png --quality 50", "--quality is for"),
        ("render g.json -o a.png --background red", "opaque colour"),
        ("render g.json -o %04d.mp4", "a numbered sequence"),
        ("render g.json -o %d/%04d.png", "more than one"),
        ("render g.json -o - --json", "does not go with"),
    ],
)
def test_bad_usage(words, message):
    done = run(*words.split(), status=2)
    assert message in done.stderr
    assert done.stdout == ""
    assert os.listdir() == []


@pytest.mark.parametrize("flags", ["--frames 0-2000000000", "--size 100000x100000", "--size 16384x16384"])
def test_limits_are_refused_before_the_graph_is_read(flags):
    assert "over the limit" in run("render", "missing.json", "-o", "%d.png", *flags.split(), status=1).stderr


def test_an_unknown_stage_is_refused():
    write_graph(Path("red.json"), RED)
    assert "ORBWEAVE_STAGE" in run("check", "red.json", env={"ORBWEAVE_STAGE": "vertex"}, status=2).stderr


def test_check_reports_every_file(shader_graph):
    write_graph(Path("good.json"), RED)
    write_graph(Path("lua.json"), {"nodes": {"c": {"type": "color", "value": {"lua": "nothing(t)"}}}})
    bad_glsl = shader_graph("return missing_name;", "bad")
    assert run("check", "good.json").stderr == ""
    errors = run("check", "lua.json", "good.json", bad_glsl, "absent.json", status=1).stderr
    assert re.search(r"^lua\.json:\d+:\d+: ", errors, re.MULTILINE)
    assert re.search(r"^bad\.glsl:3:\d+: ", errors, re.MULTILINE)
    assert "absent.json" in errors
    assert "3 of 4" in errors


def test_check_compiles_every_named_output(shader_graph):
    shader_graph("return missing_name;", "bad")
    nodes = {**RED["nodes"], "broken": {"type": "bad.glsl"}}
    write_graph(Path("two.json"), {"nodes": nodes, "output": {"color": "@red", "extra": "@broken"}})
    assert "bad.glsl:3:" in run("check", "two.json", status=1).stderr


def test_explain_shows_shaders_only_when_asked(moving):
    assert "#version" not in run("explain", moving).stdout
    assert "#version" in run("explain", moving, "--glsl").stdout


def test_bench_json(moving):
    figures = json.loads(run("bench", moving, "--frames", "2-6", "--size=16X8", "--json").stdout)
    assert (figures["frames"], figures["width"], figures["height"], figures["passes"]) == (5, 16, 8, 1)
    assert 0 < figures["ms_per_frame"] <= figures["slowest_frame_ms"]
    assert figures["first_frame_ms"] > 0
    assert figures["renderer"]


def test_nodes():
    nodes = {node["type"]: node for node in json.loads(run("nodes", "--json").stdout)}
    assert "sigma" in nodes["blur"]["inputs"]
    assert set(re.findall(r"^  (\S+)", run("nodes").stdout, re.MULTILINE)) == set(nodes)
    assert "sigma" in run("nodes", "blur").stdout
    assert 'did you mean "blur"' in run("nodes", "blurr", status=1).stderr


def test_a_terminal_gets_a_progress_bar_and_no_raw_pixels(moving):
    ours, theirs = pty.openpty()
    command = [ORBWEAVE, "render", moving, "-o", "-", "--frames", "0-999999", "--size", "256x256"]
    env = {**os.environ, "TERM": "xterm"}
    assert subprocess.run(command, stdout=theirs, stderr=subprocess.DEVNULL, env=env, check=False).returncode == 2
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown = os.read(ours, 1000).decode()
        process.terminate()
    os.close(ours)
    assert re.search(r"\[[# ]+\] \d+/1000000  [\d:]+ left", shown)

"""Saves of every kind reach the window, and bad ones take nothing from it."""

import json
import os
import re
import time

import numpy as np

from desktop import TOP, wait_until
from helpers import write_graph, write_picture

ERROR_BORDER = (255, 123, 114)


def flat(red, **more):
    nodes = {"paint": {"type": "color", "value": [red / 255, 0.4, 0.2]}}
    return json.dumps({"size": [64, 64], "nodes": nodes, "output": "@paint", **more})


def save_by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    os.replace(path.with_suffix(".tmp"), path)


def shows_error(window):
    return window.color(200, TOP + 12) == ERROR_BORDER


def test_saves_as_editors_make_them(preview, tmp_path):
    graph = tmp_path / "my gráph.json"
    graph.write_text('{"nodes": ')
    window = preview(graph)
    wait_until(lambda: shows_error(window), "a graph that is broken at the start to open")

    for red in (10, 20, 30):
        save_by_rename(graph, flat(red))
        window.expect((red, 102, 51))
    wait_until(lambda: not shows_error(window))

    graph.unlink()
    wait_until(lambda: shows_error(window))
    assert window.color() == (30, 102, 51)
    with graph.open("w") as file:
        loads = len(window.loads())
        file.write(flat(40)[:50])
        file.flush()
        wait_until(lambda: len(window.loads()) > loads)
        assert window.color() == (30, 102, 51)
        file.write(flat(40)[50:])
    window.expect((40, 102, 51))

    # These are all as long, and many share a tick of the file system's clock.
    for last, pause in ((119, 0), (139, 0.002), (159, 0.02)):
        for red in range(last - 19, last + 1):
            graph.write_text(flat(red).ljust(200))
            time.sleep(pause)
        wait_until(lambda: window.color() == (last, 102, 51), "the last of 20 quick saves")
    assert sum("new shaders" in line for line in window.loads()) == 1, "an edited value compiles nothing"


def test_every_file_that_a_graph_uses_is_watched(preview, tmp_path):
    def write_node(gain):
        header = '/*{"inputs": {"source": {"type": "image"}}}*/\n'
        (tmp_path / "dim.glsl").write_text(header + f"vec4 node(vec2 uv) {{\nreturn source(uv) * {gain};\n}}")

    def write_subgraph(blue):
        nodes = {"tint": {"type": "color", "value": {"lua": f"{{1, green(), {blue}}}"}}}
        write_graph(tmp_path / "sub.json", {"script": "sub.lua", "nodes": nodes})

    write_node("vec4(1)")
    write_subgraph(1)
    (tmp_path / "sub.lua").write_text("function green() return 1 end")
    write_picture(tmp_path / "art.png", np.full((4, 4), 200))
    (tmp_path / "colors.hex").write_text("ffffff\n")
    nodes = {
        "art": {"type": "texture", "file": "art.png"},
        "snapped": {"type": "palette-quantize", "source": "@art", "palette": "colors.hex"},
        "sub": {"type": "sub.json"},
        "both": {"type": "multiply", "a": "@art", "b": "@snapped"},
        "tinted": {"type": "multiply", "a": "@both", "b": "@sub"},
        "dim": {"type": "dim.glsl", "source": "@tinted"},
    }
    window = preview(write_graph(tmp_path / "graph.json", {"size": [64, 64], "nodes": nodes}))
    window.expect((200, 200, 200))
    write_picture(tmp_path / "art.png", np.full((4, 4), 160))
    window.expect((160, 160, 160))
    (tmp_path / "sub.lua").write_text("function green() return 0.5 end")
    window.expect((160, 80, 160))
    write_subgraph(0.25)
    window.expect((160, 80, 40))
    (tmp_path / "colors.hex").write_text("80ffff\n")
    window.expect((80, 80, 40))

    write_node("nonsense")
    wait_until(lambda: shows_error(window))
    assert re.search(r"dim\.glsl:3:\d+: .*nonsense", window.output())
    assert window.color() == (80, 80, 40)
    write_node("vec4(0.5, 0.5, 0.5, 1)")
    window.expect((40, 40, 20))
    wait_until(lambda: window.title() == "graph.json - orbweave")


def test_a_model_is_watched(preview, tmp_path):
    def write_model(corners):
        (tmp_path / "thing.obj").write_text("".join(f"v {corner} 0\n" for corner in corners) + "f 1 2 3\n")

    write_model(["-1 0", "1 0", "-1 2"])
    nodes = {"thing": {"type": "model", "file": "thing.obj", "pitch": 0, "bands": 1}}
    window = preview(write_graph(tmp_path / "graph.json", {"size": [64, 64], "nodes": nodes}))
    window.keys("k", "1")

    def lean():
        lit = window.picture(64, 64).min(axis=2) > 100
        return int(lit[:, :32].sum()) - int(lit[:, 32:].sum())

    wait_until(lambda: lean() > 100)
    write_model(["-1 0", "1 0", "1 2"])
    wait_until(lambda: lean() < -100)
    (tmp_path / "thing.obj").write_text("v 0 0")
    wait_until(lambda: shows_error(window))
    assert lean() < -100


def test_the_last_good_picture_plays_on_under_an_error(preview, tmp_path):
    nodes = {"clock": {"type": "color", "value": {"lua": "t"}}}
    graph = write_graph(tmp_path / "graph.json", {"size": [64, 64], "fps": 2, "duration": 1, "nodes": nodes})
    window = preview(graph)
    wait_until(window.loads)
    graph.write_text(graph.read_text().replace('"t"', '"t +"'))
    wait_until(lambda: shows_error(window))
    assert re.search(r"graph\.json:\d+:\d+: ", window.output())
    seen = set()  # many more than the graph's two frames
    wait_until(lambda: seen.add(window.color()) or len(seen) > 12)


def test_time_view_and_sliders_outlive_a_reload(preview, tmp_path):
    def save(blue, **param):
        nodes = {"paint": {"type": "color", "value": {"lua": f"{{t / 4, params.level, {blue}}}"}}}
        params = {"level": {"default": 0.2, "min": 0, "max": 1, **param}}
        write_graph(tmp_path / "graph.json", {"size": [64, 64], "duration": 4, "params": params, "nodes": nodes})

    save(0)
    window = preview("graph.json", "--time", 2)
    window.expect((128, 51, 0))
    window.keys("1")
    window.drag((100, 100), (200, 100))
    window.enter(750, 92, "0.8")
    x, y = window.middle()
    window.expect((128, 204, 0), x + 100, y)
    save(1)
    window.expect((128, 204, 255), x + 100, y)
    assert window.color(x, y) != (128, 204, 255)
    save(1, max=0.6)
    window.expect((128, 153, 255), x + 100, y)
    save(1, default=0.4)  # the newer word on the same param wins
    window.expect((128, 102, 255), x + 100, y)


def test_a_thousand_reloads_leak_nothing(preview, tmp_path):
    write_picture(tmp_path / "art.png", np.full((256, 256), 255))
    graph = tmp_path / "graph.json"

    def version(number):
        nodes = {
            "art": {"type": "texture", "file": "art.png", "wrap": "repeat" if number // 20 % 2 else "clamp"},
            "out": {"type": "multiply", "a": "@art", "b": {"lua": f"{number % 200 + 1} / 255"}},
        }
        text = json.dumps({"size": [64, 64], "nodes": nodes, "output": "@out"})
        broken = [text[:40], text.replace("art.png", "gone.png"), text.replace(" / 255", " / nil")]
        return broken[number // 4 % 3] if number % 4 == 1 else text

    graph.write_text(version(0))
    window = preview(graph, size=(480, 320))
    memory = []
    with open(window.log.name, encoding="utf-8") as log:
        for number in range(1, 1001):
            wait_until(lambda: log.readline().startswith("load "), pause=0.001)
            save_by_rename(graph, version(number))
            memory.append(window.megabytes())
    window.expect((1, 1, 1))
    counts = [int(re.search(r"(\d+) GL objects", line)[1]) for line in window.loads()]
    assert sum("failed" in line for line in window.loads()) == 250
    assert max(counts[200:]) <= max(counts[:200])
    if not os.environ.get("ORBWEAVE_SANITIZED"):  # which holds freed memory back, and finds leaks itself
        assert np.median(memory[-100:]) - np.median(memory[200:300]) < 3

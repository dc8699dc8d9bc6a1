"""What the window shows, and its controls."""

import shutil
import time

import numpy as np
from Xlib import X, Xatom, display
from Xlib.protocol import event

from desktop import Desktop, Preview, wait_until
from helpers import ROOT, read_picture, render, run, write_graph, write_picture

PLAYHEAD_Y, TRACK = 555, (236, 650)  # in a window of 800 by 600


def clock(path):
    nodes = {"clock": {"type": "color", "value": {"lua": "t"}}}
    return write_graph(path / "clock.json", {"size": [64, 64], "fps": 5, "duration": 1, "nodes": nodes})


def drop(window, path):
    """Plays the part of a file manager in the XDND protocol."""
    server = display.Display(window.desktop.name)
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = server.create_resource_object("window", int(window.id))
    uris = server.intern_atom("text/uri-list")
    source.set_selection_owner(server.intern_atom("XdndSelection"), X.CurrentTime)
    for name, data in (
        ("XdndEnter", [5 << 24, uris, 0, 0]),
        ("XdndPosition", [0, 0, 0, server.intern_atom("XdndActionCopy")]),
        ("XdndDrop", [0, 0, 0, 0]),
    ):
        kind = server.intern_atom(name)
        target.send_event(event.ClientMessage(window=target, client_type=kind, data=(32, [source.id, *data])))
    server.flush()

    def next_request():
        received = server.next_event() if server.pending_events() else None
        return received if received and received.type == X.SelectionRequest else None

    asked = wait_until(next_request, "the window to ask for the dropped file")
    asked.requestor.change_property(asked.property or Xatom.PRIMARY, uris, 8, (path.as_uri() + "\r\n").encode())
    fields = {name: getattr(asked, name) for name in ("time", "requestor", "selection", "target", "property")}
    asked.requestor.send_event(event.SelectionNotify(**fields))
    server.sync()
    wait_until(lambda: server.pending_events() and server.next_event().type == X.ClientMessage)
    server.close()


def test_what_keeps_it_from_opening_is_said(tmp_path):
    nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": str(tmp_path), "SDL_VIDEODRIVER": ""}
    graph = clock(tmp_path)
    assert "no display" in run("preview", graph, env=nowhere, status=1).stderr
    assert "gone.json" in run("preview", tmp_path / "gone.json", env=nowhere, status=1).stderr
    assert 'no param "typo"' in run("preview", graph, "--set", "typo=1", env=nowhere, status=1).stderr


def test_the_picture_is_what_render_gives(preview, tmp_path):
    flags = ["--time", 1.5, "--size", 256, "--set", "fill=0.4"]
    expected = render(ROOT / "graphs/orb.json", *flags).astype(int)
    window = preview(ROOT / "graphs/orb.json", *flags)
    window.keys("1", "k")
    on_black = (expected[..., :3] * expected[..., 3:] + 127) // 255
    wait_until(lambda: np.abs(window.picture(256, 256) - on_black).max() <= 1)
    window.keys("s", "s")
    wait_until((tmp_path / "orb-0045-2.png").exists)
    saved = read_picture(tmp_path / "orb-0045.png")
    assert np.abs(saved - expected)[expected[..., 3] > 0].max() <= 1


def test_the_views(preview, tmp_path):
    art = np.random.default_rng(1).integers(0, 256, (16, 16, 4))
    art[3, 5, 3] = 255
    write_picture(tmp_path / "art.png", art)
    nodes = {"art": {"type": "texture", "file": "art.png", "filter": "nearest", "alpha": "data"}}
    window = preview(write_graph(tmp_path / "graph.json", {"size": [16, 16], "nodes": nodes}))

    def expect(pixels, zoom=1):
        large = pixels.repeat(zoom, 0).repeat(zoom, 1)
        wait_until(lambda: np.array_equal(window.picture(*large.shape[1::-1]), large))

    def over(grey):
        return (art[..., :3] * art[..., 3:] + grey * (255 - art[..., 3:]) + 127) // 255

    window.keys("k")
    expect(over(0), 28)  # the largest whole zoom that fits
    window.keys("k", "1")
    expect(over(255))
    window.click(*window.middle(), button=4)
    expect(over(255), 2)
    for channel, key in enumerate("rgba"):
        window.keys(key)
        expect(art[..., [channel] * 3], 2)
    window.keys("t", "1")
    expect(np.tile(art[..., [3] * 3], (3, 3, 1)))
    window.keys("t", "f")
    window.resize(1000, 700)
    expect(art[..., [3] * 3], 35)

    window.keys("1")
    window.desktop.xdotool("mousemove", window.middle()[0] - 8 + 5, window.middle()[1] - 8 + 3)
    window.expect(art[3, 5, :3], 19, 688)  # the swatch of the value under the pointer


def test_the_timeline_and_idling(preview, tmp_path):
    window = preview(clock(tmp_path), "--time", 0)
    window.expect((0, 0, 0))
    window.keys("Right", "Right")
    window.expect((102, 102, 102))
    window.keys("Home", "Left")
    window.expect((204, 204, 204))
    window.drag((TRACK[0] + 5, PLAYHEAD_Y), (TRACK[0] + (TRACK[1] - TRACK[0]) * 3 // 5, PLAYHEAD_Y))
    window.expect((153, 153, 153))

    window.keys("c")  # the curve of t rises from the left to the right
    wait_until(lambda: (window.pixels()[492:528, 240:646, 2] > 150).any(axis=0).all())
    heights = window.pixels()[492:528, [250, 440, 630], 2].argmax(axis=0)
    assert heights[0] > heights[1] > heights[2]

    window.keys("c", "l", "bracketright", "Home", "space")
    window.expect((204, 204, 204))  # without the loop it stops on the last frame
    time.sleep(0.3)
    before = window.cpu_seconds()
    time.sleep(1)
    assert window.cpu_seconds() - before <= 0.03
    assert window.color() == (204, 204, 204)


def test_nodes_have_thumbnails_and_show_alone(preview, tmp_path):
    nodes = {"first": {"type": "color", "value": "#ff8000"}, "second": {"type": "multiply", "a": "@first", "b": 0.5}}
    graph = write_graph(tmp_path / "graph.json", {"size": [64, 64], "nodes": nodes})
    window = preview(graph)
    window.keys("n")
    first, second, picture = (325, 423), (475, 423), (255, 170)
    window.expect((255, 128, 0), *first)
    window.expect((128, 64, 0), *second)
    window.click(*first)
    window.expect((255, 128, 0), *picture)
    graph.write_text(graph.read_text().replace("#ff8000", "#00ff80"))
    window.expect((0, 255, 128), *picture)
    window.expect((0, 255, 128), *first)
    graph.write_text(graph.read_text().replace("first", "renamed"))
    window.expect((0, 128, 64), *picture)


def test_a_sweep_plays_side_by_side(preview, tmp_path):
    graph = {
        "size": [32, 32],
        "sweep": {"over": {"row": [0.2, 0.8], "column": [0, 0.4, 1]}},
        "params": {"row": 0, "column": 0},
        "nodes": {"paint": {"type": "color", "value": {"lua": "{params.row, params.column, 1}"}}},
    }
    window = preview(write_graph(tmp_path / "graph.json", graph), size=(800, 320))
    x, y = window.middle()
    for red in (51, 204):
        for shift, green in ((-136, 0), (0, 102), (136, 255)):
            window.expect((red, green, 255), x + shift, y)
        window.keys("Down")


def test_dropped_files(preview, tmp_path):
    write_picture(tmp_path / "old.png", np.full((4, 4), 50))
    params = {"model": {"type": "file", "default": "hero.glb"}, "art": "old.png"}
    nodes = {"paint": {"type": "texture", "file": "@art"}}
    graph = write_graph(tmp_path / "graph.json", {"size": [64, 64], "params": params, "nodes": nodes})
    window = preview(clock(tmp_path))
    drop(window, graph)
    window.expect((50, 50, 50))
    (tmp_path / "new art").mkdir()
    drop(window, write_picture(tmp_path / "new art" / "ciél.PNG", np.full((4, 4), 150)))
    window.expect((150, 150, 150))
    model = shutil.copy(ROOT / "graphs/assets/character.glb", tmp_path / "new art" / "elf.glb")
    drop(window, model)
    expected = graph.read_text().replace("old.png", "new art/ciél.PNG").replace("hero.glb", "new art/elf.glb")
    window.keys("w")
    wait_until(lambda: graph.read_text(encoding="utf-8") == expected)


def test_a_dense_screen_gets_larger_controls(tmp_path):
    screen = Desktop()
    try:
        server = display.Display(screen.name)
        server.screen().root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi:\t192\n")
        server.sync()
        server.close()
        window = Preview(screen, clock(tmp_path), "--time", 0.4, size=(1280, 860))
        try:
            window.expect((102, 102, 102), 350, 400)
            window.expect((30, 32, 39), 1280 - 2 * 290 + 4, 400)  # the panel is twice as wide
            window.click(2 * 90, 860 - 2 * 45)  # and the pointer finds the button that steps on
            window.expect((153, 153, 153), 350, 400)
        finally:
            window.close()
    finally:
        screen.close()

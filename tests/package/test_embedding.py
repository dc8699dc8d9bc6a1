"""Other projects that use the library."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from helpers import ROOT, render
from PIL import ImageGrab
from shell import run_page, sh


def test_the_page(installed, tmp_path):
    printed = run_page("library.md", tmp_path)
    orb = ROOT / "graphs/orb.json"
    centre = "centre {} {} {}\n".format(*render(orb, "--size", 64, "--time", 1.5, "--set", "fill=0.9")[32, 32])
    assert "param fill\n" in printed and centre in printed
    assert centre in sh(tmp_path, 'build/centre "$1"', orb)
    assert "missing.json" in sh(tmp_path, "./centre missing.json", status=1)

    static = "$(pkg-config --static --cflags --libs orbweave | sed s/-lorbweave/-l:liborbweave.a/)"
    sh(tmp_path, f"c++ -std=c++20 -Wall -Werror -pedantic -x c++ centre.c {static} -o centre")
    assert centre in sh(tmp_path, 'LD_LIBRARY_PATH= ./centre "$1"', orb)
    sh(tmp_path, 'c++ -std=c++11 -pedantic-errors -fsyntax-only -x c++ "$1/include/orbweave.h"', installed)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(condition, display, game):
    """Returns the first screen for which the condition holds."""
    deadline = time.monotonic() + 90
    while not condition(screen := np.array(ImageGrab.grab(xdisplay=display).convert("RGB"), int)):
        assert game.poll() is None and time.monotonic() < deadline
        time.sleep(0.2)
    return screen


def redness(screen, y):
    """Inside the orb, which spans y = 316 to 516."""
    patch = screen[y : y + 10, 110:140]
    return np.mean(patch[..., 0] - patch[..., 2])


def play(program, monkeypatch):
    with running(*"Xvfb -displayfd 1 -nolisten tcp -screen 0 960x540x24".split(), stdout=subprocess.PIPE) as server:
        display = ":" + server.stdout.readline().decode().strip()
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        with running(program, stderr=subprocess.PIPE) as game:
            screen = wait_for(lambda screen: redness(screen, 400) > 40, display, game)
            assert np.abs(screen[0, 0] - [16, 18, 52]).max() <= 1  # the game's own sky, the right way up
            assert screen[80:280, 520:700].min(axis=2).max() > 150  # the moon, far lighter than that sky
            sh(ROOT, "xdotool mousemove 400 300 key space space space")
            screen = wait_for(lambda screen: redness(screen, 425) < 10, display, game)
            assert redness(screen, 470) > 30
            sh(ROOT, "xdotool key Escape")
            assert game.wait(60) == 0 and b"json" not in game.stderr.read()


def test_the_game_from_a_git_url(tmp_path, monkeypatch):
    unused = shutil.ignore_patterns(".*", "build", "build-*", "out", "tests", "docs")
    source = shutil.copytree(ROOT, tmp_path / "orbweave", ignore=unused)
    sh(source, "git init -qb main && git add . && git -c user.name=test -c user.email= commit -qm all --no-gpg-sign")
    sh(tmp_path, 'cmake -S orbweave/examples/game -B build -G Ninja -DORBWEAVE_GIT="$1"', source.as_uri())
    assert "core/app" not in sh(tmp_path, "cmake --build build --parallel 2")
    play(tmp_path / "build/game", monkeypatch)

"""An X server of our own, and the preview window on it, driven and watched as a user would."""

import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from helpers import ORBWEAVE

PATIENCE = 40  # seconds; only a failing test waits this long

# The window's bars and its panel of params, in points.
TOP, BOTTOM, PANEL = 40, 66, 290


def wait_until(condition, what="the window to follow", pause=0.005):
    """Returns what `condition` gives as soon as that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


class Desktop:
    def __init__(self, width=1280, height=860):
        self.folder = tempfile.TemporaryDirectory()
        read, write = os.pipe()
        screen = ["-screen", "0", f"{width}x{height}x24", "-fbdir", self.folder.name]
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(write), "-nolisten", "tcp", "-nocursor", "-noreset", *screen],
            pass_fds=[write],
            stderr=subprocess.DEVNULL,
        )
        os.close(write)
        with os.fdopen(read) as announced:
            self.name = ":" + announced.readline().strip()
        assert self.name != ":", "Xvfb did not start"
        self.env = {**os.environ, "DISPLAY": self.name, "SDL_VIDEODRIVER": "x11"}
        # The server keeps its screen in an XWD file: a header, a colour map, then BGRX rows.
        file = np.memmap(Path(self.folder.name) / "Xvfb_screen0", np.uint8, "r")
        header = struct.unpack(">25I", file[:100].tobytes())
        self.screen = np.asarray(file[header[0] + 12 * header[19] :]).reshape(height, width, 4)[..., 2::-1]

    def xdotool(self, *words):
        done = subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True, check=False)
        return done.stdout.strip()

    def close(self):
        self.server.terminate()
        self.server.wait()
        self.folder.cleanup()


class Preview:
    """A running `orbweave preview`, whose window is moved to the screen's corner."""

    def __init__(self, desktop, graph, *flags, size=(800, 600), cwd=None, env=None):
        self.desktop, (self.width, self.height) = desktop, size
        self.log = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(
            [ORBWEAVE, "preview", graph, "--verbose", "--window", "{}x{}".format(*size), *map(str, flags)],
            env={**desktop.env, **(env or {})},
            cwd=cwd,
            stdout=self.log,
            stderr=self.log,
        )
        self.id = wait_until(self.find_window, "the window to open", 0.03)
        desktop.xdotool("windowmove", "--sync", self.id, 0, 0, "windowfocus", self.id, "mousemove", 2, 2)

    def find_window(self):
        assert self.process.poll() is None, self.output()
        return self.desktop.xdotool("search", "--onlyvisible", "--name", " - orbweave$")

    def output(self):
        return Path(self.log.name).read_text(encoding="utf-8")

    def loads(self):
        return [line for line in self.output().split("\n")[:-1] if line.startswith("load ")]

    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    def pixels(self):
        return self.desktop.screen[: self.height, : self.width]

    def middle(self):
        """Of the area that shows the picture, as (x, y)."""
        return (self.width - PANEL) // 2, (TOP + self.height - BOTTOM) // 2

    def picture(self, width, height):
        """What is on screen where a picture of this size lies when it is centred."""
        x, y = self.middle()
        return self.pixels()[y - height // 2 : y + height // 2, x - width // 2 : x + width // 2]

    def color(self, x=None, y=None):
        x, y = self.middle() if x is None else (x, y)
        return tuple(int(part) for part in self.pixels()[y, x])

    def expect(self, color, x=None, y=None):
        try:
            wait_until(lambda: max(abs(a - b) for a, b in zip(self.color(x, y), color)) <= 1)
        except AssertionError:
            raise AssertionError(f"{self.color(x, y)} is shown, not {color}\n{self.output()[-2000:]}") from None

    def keys(self, *keys):
        self.desktop.xdotool("key", *keys)

    def click(self, x, y, button=1):
        self.desktop.xdotool("mousemove", x, y, "click", "--delay", 0, button)

    def drag(self, start, end):
        self.desktop.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def enter(self, x, y, text):
        self.click(x, y)
        self.desktop.xdotool("type", "--", text)
        self.keys("Return")

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", self.id, width, height)
        self.width, self.height = width, height

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text(encoding="ascii").rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text(encoding="ascii").split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def close(self):
        """Quits as a user does, and asserts that this went well."""
        try:
            self.keys("Escape", "ctrl+q")
            assert self.process.wait(PATIENCE) == 0, self.output()[-4000:]
        finally:
            self.process.kill()
            self.process.wait()
            self.log.close()

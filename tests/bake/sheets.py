"""Baking, and reading a sheet back from its files alone."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from helpers import ROOT, read_picture, run

BAKER = ROOT / "graphs" / "sprite-baker.json"


@dataclass
class Sheet:
    path: Path
    pages: list

    @property
    def tags(self):
        return {tag["name"]: tag for page in self.pages for tag in page["meta"]["frameTags"]}

    def frames(self, name=None):
        """The (page, frame) pairs of one sequence, or of all."""
        return [
            (page, page["frames"][str(index)])
            for page in self.pages
            for tag in page["meta"]["frameTags"]
            if name in (None, tag["name"])
            for index in range(tag["from"], tag["to"] + 1)
        ]

    def cells(self, name=None, output=None):
        """Whole cells, indexed [frame, y, x, channel], with hidden colour cleared."""
        pictures, cells = {}, []
        for page, frame in self.frames(name):
            file = page["meta"]["images"][output] if output else page["meta"]["image"]
            if file not in pictures:
                pictures[file] = read_picture(self.path.parent / file)
                assert pictures[file].shape[:2] == (page["meta"]["size"]["h"], page["meta"]["size"]["w"])
            box, place, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
            cell = np.zeros((size["h"], size["w"], 4), np.uint8)
            cell[region(place)] = pictures[file][region(box)]
            cells.append(shown(cell))
        return np.array(cells)


def region(box):
    return np.s_[box["y"] : box["y"] + box["h"], box["x"] : box["x"] + box["w"]]


def shown(pixels):
    return pixels * (pixels[..., 3:] > 0)


def bake(graph, path, *flags, **settings):
    """Keyword arguments set params."""
    run("bake", graph, "-o", path, *flags, *(f"--set={name}={value}" for name, value in settings.items()))
    first = json.loads(path.with_suffix(".json").read_text("utf-8"))
    others = first["meta"].get("related_multi_packs", [])
    return Sheet(path, [first, *(json.loads((path.parent / name).read_text("utf-8")) for name in others)])

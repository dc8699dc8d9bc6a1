#!/usr/bin/env python3
"""Writes docs/nodes.md and its pictures, from the nodes' headers and docs/node-examples.json."""

import io
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from PIL import Image

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
ORBWEAVE = os.environ.get("ORBWEAVE", ROOT / "build/orbweave")
PAGE = ROOT / "docs/nodes.md"
EXAMPLES = ROOT / "docs/node-examples.json"
PICTURES = ROOT / "docs/images/nodes"
SECONDS = 0.6
MOST_LOSSLESS_BYTES = 3000
CHAPTERS = {"source": "Sources", "uv": "UV", "color": "Colour", "filter": "Filters", "blend": "Blending",
            "logic": "Logic, time and state"}

INTRODUCTION = """\
<!-- Written by `./dev docs` from the headers in nodes/ and from node-examples.json. Edit those, not this page. -->
# Nodes

Every built-in node, with an example. `orbweave nodes TYPE` prints the same inputs in a terminal.

- Any number, vector or colour may also be a wire, Lua or keyframes, so a picture can drive it pixel by pixel; see
  [the graph format](graphs.md). One number fills a vector.
- A range is a slider's, and other values work too. An input marked *fixed* keeps to its range and refuses a picture.
- Each picture shows the node of that name in [node-examples.json](node-examples.json), which is 128×96 px. To try
  one, run `orbweave preview docs/node-examples.json --node TYPE`. Most start from one of these:
"""


def run(*arguments: object) -> str:
    return subprocess.run([ORBWEAVE, *map(str, arguments)], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_catalog() -> list[Json]:
    order = list(CHAPTERS)
    catalog: list[Json] = json.loads(run("nodes", "--json"))
    return sorted(catalog, key=lambda node: (order.index(node["category"]), node["type"]))


def read_examples() -> Json:
    examples: Json = json.loads(EXAMPLES.read_text(encoding="utf-8"))["nodes"]
    return examples


def shown_sources(catalog: list[Json], examples: Json) -> list[str]:
    """The pictures that examples share: those with a doc."""
    types = {node["type"] for node in catalog}
    return [name for name, node in examples.items() if "doc" in node and name not in types]


def picture_names(catalog: list[Json], examples: Json) -> list[str]:
    return shown_sources(catalog, examples) + [node["type"] for node in catalog]


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def code(value: object) -> str:
    if isinstance(value, dict) and "formula" in value:
        return f"`{value['formula']}`"
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def picture_link(name: str) -> str:
    return f"![{name}](images/nodes/{name}.webp)"


def input_row(name: str, entry: Json) -> str:
    kind = ", ".join(f"`{choice}`" for choice in entry["choices"]) if "choices" in entry else entry["type"]
    if "min" in entry:
        kind += f" {entry['min']} to {entry['max']}" if "max" in entry else f" from {entry['min']}"
    if entry.get("fixed"):
        kind += ", *fixed*"
    return row(f"`{name}`", kind, "required" if entry["required"] else code(entry["default"]), entry["doc"])


def section(node: Json, example: Json) -> list[str]:
    lines = [f"### {node['type']}", "", node["doc"], "", picture_link(node["type"]), ""]
    lines += ["```json", json.dumps(example, ensure_ascii=False), "```", ""]
    if node["inputs"]:
        lines += [row("Input", "Type", "Default", ""), "|---|---|---|---|"]
        lines += [input_row(name, entry) for name, entry in node["inputs"].items()] + [""]
    return lines


def page(catalog: list[Json], examples: Json) -> str:
    chapters = {CHAPTERS[name]: list(nodes) for name, nodes in groupby(catalog, itemgetter("category"))}
    sources = shown_sources(catalog, examples)
    lines = [INTRODUCTION, row(*(f"`@{name}`" for name in sources)), "|---" * len(sources) + "|"]
    lines += [row(*map(picture_link, sources)), "", row("Kind", "Nodes"), "|---|---|"]
    for title, nodes in chapters.items():
        lines.append(row(title, ", ".join(f"[{node['type']}](#{node['type']})" for node in nodes)))
    lines.append("")
    for title, nodes in chapters.items():
        lines += [f"## {title}", ""]
        for node in nodes:
            lines += section(node, examples[node["type"]])
    return "\n".join(lines)


def draw(name: str) -> Any:
    """An example over a chequered ground, as an RGB image."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "example.png"
        run("render", EXAMPLES, "--node", name, "--time", SECONDS, "-o", path)
        with Image.open(path) as file:
            picture = file.convert("RGBA")
    ground = Image.new("L", picture.size)
    ground.putdata([80 + 16 * ((x // 8 + y // 8) % 2) for y in range(picture.height) for x in range(picture.width)])
    return Image.alpha_composite(ground.convert("RGBA"), picture).convert("RGB")


def encode(picture: Any) -> bytes:
    """Lossless where that is small, which it is for pixel art and dithering; those suffer most from loss."""
    exact, lossy = io.BytesIO(), io.BytesIO()
    picture.save(exact, "WEBP", lossless=True, quality=100)
    picture.save(lossy, "WEBP", quality=92, method=6)
    return (exact if exact.tell() <= max(MOST_LOSSLESS_BYTES, lossy.tell()) else lossy).getvalue()


def draw_all(names: list[str]) -> dict[Path, bytes]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return {PICTURES / f"{name}.webp": encode(picture) for name, picture in zip(names, pool.map(draw, names))}


def main() -> None:
    catalog, examples = read_catalog(), read_examples()
    missing = [node["type"] for node in catalog if node["type"] not in examples]
    if missing:
        raise SystemExit(f"{EXAMPLES}: add a node named after each of these types: {', '.join(missing)}")
    pictures = draw_all(picture_names(catalog, examples))
    for stale in set(PICTURES.glob("*.webp")) - set(pictures):
        stale.unlink()
    for path, data in pictures.items():
        path.write_bytes(data)
    PAGE.write_text(page(catalog, examples), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Seeded random graphs: the optimiser changes how a picture is computed, never the picture."""

import os
import random

import numpy as np
import pytest
from helpers import ROOT, premultiplied, read_picture, render, run, write_graph

ASSETS = ROOT / "tests" / "conformance" / "assets"
SEEDS = range(int(os.environ.get("ORBWEAVE_RANDOM_GRAPHS", "12")))
SMOOTH_MODES = ["normal", "multiply", "screen", "overlay", "darken", "difference", "add", "soft-light"]


def random_graph(seed):
    rng = random.Random(seed)
    nodes = {}

    def wire():
        return "@" + rng.choice(list(nodes)[-3:])

    def number(low, high):
        first, second = (round(rng.uniform(low, high), 2) for _ in range(2))
        return rng.choice([first, first, {"keys": [[0, first], [1, second]]}, {"lua": f"{first} + t * 0.1"}])

    def pair(low, high):
        first, second = ([round(rng.uniform(low, high), 2) for _ in range(2)] for _ in range(2))
        return rng.choice([first, first, {"keys": [[0, first], [1, second]]}])

    makers = [
        lambda: {"type": "uv-scroll", "source": wire(), "speed": rng.choice([0, [0.3, -0.1]]), "scale": pair(0.5, 2)},
        lambda: {"type": "uv-scroll", "source": wire(), "offset": [rng.randint(-2, 2) / 16, 0]},
        lambda: {"type": "uv-bulge", "source": wire(), "amount": number(0, 1)},
        lambda: {
            "type": "transform",
            "source": wire(),
            "translate": pair(-20, 20),
            "rotate": number(-90, 90),
            "scale": pair(0.2, 1.2),
            "outside": rng.choice(["transparent", "transparent", "extend"]),
        },
        lambda: {"type": "multiply", "a": wire(), "b": wire(), "gain": number(0.5, 3)},
        lambda: {"type": "blend", "a": wire(), "b": wire(), "mode": rng.choice(SMOOTH_MODES), "opacity": number(0, 1)},
        lambda: {"type": "blend", "a": wire(), "b": "@" + rng.choice(list(nodes))},
        lambda: {"type": "mask", "source": wire(), "mask": wire() + rng.choice(["", ".a", ".g"])},
        lambda: {"type": "chromatic-aberration", "source": wire(), "offset": [rng.randint(-3, 3), rng.randint(0, 2)]},
        lambda: {"type": "chromatic-aberration", "source": wire(), "radial": number(0, 3)},
        lambda: {"type": "blur", "source": wire(), "sigma": rng.choice([1, 2.5, 7, number(0.5, 8)])},
        lambda: {"type": "gradient-map", "source": wire(), "stops": [[0.1, "#102050"], [0.9, "#ffd080c0"]]},
        lambda: {"type": "supersample", "source": wire()},
    ]
    for name in rng.sample(["noise", "sky", "smoke", "disc", "checker"], 2):
        nodes[name] = {
            "type": "texture",
            "file": str(ASSETS / f"{name}.png"),
            "filter": rng.choice(["linear", "smooth"]),
        }
    for index in range(rng.randint(4, 9)):
        nodes[f"n{index}"] = rng.choice(makers)()
    return {"size": [80, 48], "fps": 4, "duration": 1, "nodes": nodes}


@pytest.mark.parametrize("seed", SEEDS)
def test_optimised_and_plain_agree(seed, tmp_path):
    graph = write_graph(tmp_path / "graph.json", random_graph(seed))
    run("render", graph, "-o", tmp_path / "fast" / "%d.png")
    run("render", graph, "-o", tmp_path / "plain" / "%d.png", "--no-optimize")
    for frame in range(4):
        fast, plain = (premultiplied(read_picture(tmp_path / kind / f"{frame}.png")) for kind in ("fast", "plain"))
        # A pixel on the very edge of a layer may fall on either side of it.
        assert (abs(fast - plain).max(-1) > 2.5).mean() < 0.002
    assert np.array_equal(render(graph, "--time", 0.75), read_picture(tmp_path / "fast" / "3.png"))

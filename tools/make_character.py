#!/usr/bin/env python3
"""Writes the sprite baker's default model: tools/make_character.py [OUT.glb]."""

import sys
from pathlib import Path

from character import figure, glb, motion, paint


def main() -> None:
    default = Path(__file__).resolve().parent.parent / "graphs/assets/character.glb"
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else default
    path.write_bytes(glb.encode(figure.meshes(), paint.atlas(), motion.clips()))


if __name__ == "__main__":
    main()

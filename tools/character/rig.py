"""The skeleton, and the vector maths that the mesh and the clips share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Triple = Sequence[float]

SIDES = {"l": 1.0, "r": -1.0}

# Each bone's parent, and its joint at rest. No bone is turned at rest.
BONES: dict[str, tuple[str, Triple]] = {
    "root": ("", (0, 0, 0)),
    "hips": ("root", (0, 0.52, 0)),
    "chest": ("hips", (0, 0.64, 0)),
    "head": ("chest", (0, 0.90, 0)),
    "ponytail": ("head", (0, 1.42, -0.22)),
    "ponytail_tip": ("ponytail", (0, 1.26, -0.50)),
    "scarf": ("chest", (0.06, 0.86, -0.16)),
    "scarf_tip": ("scarf", (0.12, 0.68, -0.27)),
}
for _side, _x in SIDES.items():
    BONES |= {
        f"arm.{_side}": ("chest", (_x * 0.18, 0.80, 0)),
        f"forearm.{_side}": (f"arm.{_side}", (_x * 0.26, 0.65, 0)),
        f"hand.{_side}": (f"forearm.{_side}", (_x * 0.34, 0.49, 0)),
        f"thigh.{_side}": ("hips", (_x * 0.095, 0.50, 0)),
        f"shin.{_side}": (f"thigh.{_side}", (_x * 0.095, 0.29, 0)),
        f"foot.{_side}": (f"shin.{_side}", (_x * 0.095, 0.08, 0)),
    }


def vector(values: Triple) -> Array:
    return np.array(values, dtype=np.float64)


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return result


def joint(bone: str) -> Array:
    return vector(BONES[bone][1])


def offset(bone: str) -> Array:
    """From the parent's joint to the bone's, at rest."""
    parent = BONES[bone][0]
    return joint(bone) - joint(parent) if parent else joint(bone)


def about(axis: Triple, radians: float) -> Array:
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]], dtype=np.float64)
    result: Array = np.eye(3) + np.sin(radians) * cross + (1 - np.cos(radians)) * cross @ cross
    return result


def turned(degrees: Array) -> Array:
    """Rolls about z, pitches about x (forwards is positive), then turns about y (to her left)."""
    x, y, z = np.radians(degrees)
    return about((0, 1, 0), y) @ about((1, 0, 0), x) @ about((0, 0, 1), z)


def swing(start: Array, end: Array) -> Array:
    """The least rotation that takes one direction to another."""
    axis = np.cross(start, end)
    return about(unit(axis).tolist(), float(np.arctan2(np.linalg.norm(axis), start @ end)))

"""Skinned, textured meshes made of tubes."""

from dataclasses import dataclass, field

import numpy as np

from . import paint
from .rig import BONES, Array, Triple, unit, vector


@dataclass
class Ring:
    """A tube's cross-section. Two bones, as "a b", share it equally."""

    center: Triple
    width: float
    depth: float
    bones: str


@dataclass
class Mesh:
    name: str
    positions: list[Array] = field(default_factory=list)
    normals: list[Array] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)
    joints: list[list[int]] = field(default_factory=list)
    weights: list[list[float]] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)

    def add_grid(self, points: Array, along: Array, bones: list[str], patch: str) -> None:
        """Adds rings of points, each closed by a repeat of its first. `along` is each ring's y in the patch."""
        rows, columns, _ = points.shape
        left, top, width, height = paint.PATCHES[patch][0]
        first, normals = len(self.positions), smooth_normals(points)
        for row, column in np.ndindex(rows, columns):
            self.positions.append(points[row, column])
            self.normals.append(normals[row, column])
            x, y = np.clip((column / (columns - 1), along[row]), 0.005, 0.995)
            self.uvs.append(((left + x * width) / paint.SIZE, (top + y * height) / paint.SIZE))
            names = bones[row].split()
            joints, weights = binding(dict.fromkeys(names, 1 / len(names)))
            self.joints.append(joints)
            self.weights.append(weights)
        for row, column in np.ndindex(rows - 1, columns - 1):
            a = first + row * columns + column
            for corners in ((a, a + columns, a + 1), (a + 1, a + columns, a + columns + 1)):
                p, q, r = (self.positions[corner] for corner in corners)
                if np.linalg.norm(np.cross(q - p, r - p)) > 1e-9:
                    self.triangles.append(corners)

    def add_tube(self, rings: list[Ring], patch: str, sides: int = 8, across: Triple = (1, 0, 0)) -> None:
        """Each ring's width lies along `across`, as nearly as the tube's course allows."""
        centers = np.array([ring.center for ring in rings], dtype=np.float64)
        course = unit(np.gradient(centers, axis=0))
        deep = unit(np.cross(course, vector(across)))
        wide = np.cross(deep, course)
        angles = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
        points = np.array(
            [
                centers[i] + np.sin(angles) * wide[i] * ring.width + np.cos(angles) * deep[i] * ring.depth
                for i, ring in enumerate(rings)
            ]
        )
        self.add_grid(points, distances_along(points), [ring.bones for ring in rings], patch)

    def add_ball(self, center: Triple, radii: Triple, bone: str, patch: str, sides: int = 8) -> None:
        drops = np.linspace(0, 180, sides // 2 + 2)[:, None]
        points = vector(center) + on_sphere(np.linspace(-180, 180, sides + 1)[None, :], drops) * vector(radii)
        self.add_grid(points, drops[:, 0] / 180, [bone] * len(drops), patch)


def binding(shares: dict[str, float]) -> tuple[list[int], list[float]]:
    """A vertex's four joints and weights."""
    used = {list(BONES).index(bone): share for bone, share in shares.items() if share > 0}
    return [*used, 0, 0, 0][:4], [*used.values(), 0.0, 0.0, 0.0][:4]


def on_sphere(turn: Array, drop: Array) -> Array:
    """Points of the unit sphere, by degrees to her left of the front and degrees down from the top."""
    turn, drop = np.broadcast_arrays(np.radians(turn), np.radians(drop))
    return np.stack([np.sin(drop) * np.sin(turn), np.cos(drop), np.sin(drop) * np.cos(turn)], axis=-1)


def distances_along(points: Array) -> Array:
    steps = np.linalg.norm(np.diff(points, axis=0), axis=-1).mean(axis=1)
    result: Array = np.concatenate([[0], np.cumsum(steps)]) / steps.sum()
    return result


def smooth_normals(points: Array) -> Array:
    faces = np.cross(points[1:, :-1] - points[:-1, 1:], points[1:, 1:] - points[:-1, :-1])
    around = np.pad(faces + np.roll(faces, 1, axis=1), ((1, 1), (0, 0), (0, 0)))
    normals = around[1:] + around[:-1]
    for row in (0, -1):
        if np.ptp(points[row], axis=0).max() < 1e-9:
            normals[row] = normals[row].sum(axis=0)
    return unit(np.concatenate([normals, normals[:, :1]], axis=1))

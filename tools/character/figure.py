"""Her shape: a body, and hair, a sword and a shield that can each be hidden or baked as an overlay."""

import numpy as np

from .mesh import Mesh, Ring, binding, on_sphere
from .rig import SIDES, Array, Triple, joint, unit, vector

SKULL, SKULL_RADII = vector((0, 1.16, 0.02)), vector((0.315, 0.29, 0.285))


def on_skull(turn: float, drop: float, lift: float) -> Triple:
    point: Triple = (SKULL + on_sphere(vector([turn]), vector([drop]))[0] * (SKULL_RADII + lift)).tolist()
    return point


def add_head(mesh: Mesh) -> None:
    mesh.add_ball(SKULL.tolist(), SKULL_RADII.tolist(), "head", "head", 16)
    # Normals that lean upwards keep the face out of shadow.
    mesh.normals[:] = [unit(normal + vector((0, 0.75, 0.35))) for normal in mesh.normals]
    for x in SIDES.values():
        ear = [((0.28, 1.10, 0), 0.05), ((0.37, 1.13, -0.03), 0.055), ((0.49, 1.21, -0.08), 0.0)]
        rings = [Ring((x * a, b, c), size, size / 2, "head") for (a, b, c), size in ear]
        mesh.add_tube(rings, "skin", 4, (0, 1, 0))


def add_clothes(mesh: Mesh) -> None:
    tunic = [
        Ring((0, 0.88, 0), 0.09, 0.08, "chest"),
        Ring((0, 0.81, 0), 0.175, 0.125, "chest"),
        Ring((0, 0.71, 0), 0.17, 0.14, "chest"),
        Ring((0, 0.60, 0), 0.15, 0.125, "chest hips"),
        Ring((0, 0.52, 0), 0.185, 0.16, "hips"),
        Ring((0, 0.39, 0), 0.25, 0.215, "hips"),
    ]
    mesh.add_tube(tunic, "tunic", 12)
    # The hem follows the nearer thigh, so that a raised knee does not come through it.
    for vertex in range(-13, 0):
        left = float(np.clip(0.5 + 4 * mesh.positions[vertex][0], 0, 1))
        bones = {"hips": 0.4, "thigh.l": 0.6 * left, "thigh.r": 0.6 * (1 - left)}
        mesh.joints[vertex], mesh.weights[vertex] = binding(bones)
    mesh.add_ball((0, 0.48, 0), (0.17, 0.05, 0.14), "hips", "leather")
    mesh.add_ball((0, 0.865, 0.02), (0.205, 0.085, 0.195), "chest", "collar", 10)
    tail = [
        Ring((0.05, 0.88, -0.13), 0.05, 0.03, "chest"),
        Ring((0.09, 0.79, -0.23), 0.07, 0.035, "scarf"),
        Ring((0.12, 0.68, -0.27), 0.08, 0.035, "scarf scarf_tip"),
        Ring((0.15, 0.48, -0.32), 0.09, 0.04, "scarf_tip"),
        Ring((0.15, 0.47, -0.322), 0, 0, "scarf_tip"),
    ]
    mesh.add_tube(tail, "scarf", 6)


def add_limbs(mesh: Mesh, side: str, x: float) -> None:
    arm, forearm, hand = f"arm.{side}", f"forearm.{side}", f"hand.{side}"
    sleeve = [
        Ring((x * 0.155, 0.85, 0), 0, 0, arm),
        Ring((x * 0.18, 0.80, 0), 0.072, 0.075, arm),
        Ring((x * 0.235, 0.695, 0), 0.078, 0.08, arm),
        Ring((x * 0.245, 0.68, 0), 0.048, 0.048, f"{arm} {forearm}"),
        Ring((x * 0.285, 0.60, 0), 0.046, 0.046, forearm),
        Ring((x * 0.288, 0.594, 0), 0.066, 0.066, forearm),
        Ring((x * 0.335, 0.50, 0), 0.048, 0.048, forearm),
    ]
    mesh.add_tube(sleeve, "arm")
    mesh.add_ball(joint(hand).tolist(), (0.068, 0.068, 0.068), hand, "glove")

    thigh, shin, foot, x = f"thigh.{side}", f"shin.{side}", f"foot.{side}", x * 0.095
    leg = [
        Ring((x, 0.50, 0), 0.07, 0.07, thigh),
        Ring((x, 0.29, 0), 0.062, 0.064, f"{thigh} {shin}"),
        Ring((x, 0.265, 0), 0.086, 0.088, shin),
        Ring((x, 0.19, 0), 0.076, 0.078, shin),
        Ring((x, 0.18, 0), 0.064, 0.066, shin),
        Ring((x, 0.06, 0), 0.062, 0.066, f"{shin} {foot}"),
    ]
    mesh.add_tube(leg, "leg")
    boot = [(-0.08, 0.05, 0.0), (-0.06, 0.06, 0.06), (0.03, 0.062, 0.072), (0.13, 0.052, 0.072), (0.175, 0.04, 0.0)]
    mesh.add_tube([Ring((x, y, z), size, y if size else 0, foot) for z, y, size in boot], "leather")


def body() -> Mesh:
    mesh = Mesh("body")
    add_head(mesh)
    add_clothes(mesh)
    for side, x in SIDES.items():
        add_limbs(mesh, side, x)
    return mesh


def add_lock(mesh: Mesh, turns: tuple[float, float], end: float, width: float) -> None:
    """A lock that lies on the skull, from the crown to `end` degrees down."""
    rings = []
    for along, size, lift in ((0, 0.3, 0.02), (0.3, 0.9, 0.04), (0.58, 1, 0.04), (0.82, 0.65, 0.035), (1, 0, 0.03)):
        center = on_skull(turns[0] + (turns[1] - turns[0]) * along, 15 + (end - 15) * along, lift)
        rings.append(Ring(center, width * size, 0.035 * size, "head"))
    turn = np.radians(sum(turns) / 2)
    mesh.add_tube(rings, "lock", 6, (np.cos(turn), 0, -np.sin(turn)))


def hair() -> Mesh:
    mesh = Mesh("hair")
    turns = np.linspace(-180, 180, 17)
    hairline = np.interp(abs(turns), (0, 45, 70, 95, 125, 180), (48, 52, 72, 95, 132, 140))
    along = np.linspace(0, 1, 7)
    cap = SKULL + on_sphere(turns[None, :], along[:, None] * hairline) * (SKULL_RADII + 0.035)
    mesh.add_grid(cap, along * hairline.mean() / 120, ["head"] * len(along), "hair")
    for start, finish, end, width in ((-30, -46, 76, 0.09), (-8, -5, 78, 0.095), (22, 38, 72, 0.095)):
        add_lock(mesh, (start, finish), end, width)
    for x in SIDES.values():
        add_lock(mesh, (x * 74, x * 76), 122, 0.052)

    # The skull's normals on every lock give one clean edge of shadow, rather than a speckle.
    mesh.normals[:] = [unit(unit(at - SKULL) + normal / 4) for at, normal in zip(mesh.positions, mesh.normals)]

    ponytail = [
        Ring((0, 1.37, -0.17), 0.06, 0.06, "head"),
        Ring((0, 1.47, -0.26), 0.06, 0.06, "head ponytail"),
        Ring((0, 1.53, -0.36), 0.12, 0.10, "ponytail"),
        Ring((0, 1.45, -0.48), 0.16, 0.125, "ponytail"),
        Ring((0, 1.27, -0.52), 0.15, 0.12, "ponytail ponytail_tip"),
        Ring((0, 1.10, -0.50), 0.10, 0.08, "ponytail_tip"),
        Ring((0, 0.99, -0.53), 0.05, 0.04, "ponytail_tip"),
        Ring((0, 0.92, -0.61), 0, 0, "ponytail_tip"),
    ]
    first = len(mesh.normals)
    mesh.add_tube(ponytail, "ponytail")
    mesh.normals[first:] = [unit(normal + vector((0, 0.6, 0))) for normal in mesh.normals[first:]]
    mesh.add_ball((0, 1.45, -0.235), (0.105, 0.075, 0.075), "head", "ribbon")
    return mesh


def rings_from(start: Array, direction: Triple, bone: str, sections: list[tuple[float, float, float]]) -> list[Ring]:
    """A straight tube, from each section's distance, width and depth."""
    return [Ring((start + vector(direction) * far).tolist(), width, depth, bone) for far, width, depth in sections]


def sword() -> Mesh:
    mesh, grip = Mesh("sword"), joint("hand.r")
    blade = [(0.09, 0.022, 0.045), (0.46, 0.024, 0.062), (0.60, 0, 0)]
    mesh.add_tube(rings_from(grip, (0, 0, 1), "hand.r", blade), "blade", 4)
    mesh.add_ball((grip + vector((0, 0, 0.09))).tolist(), (0.045, 0.125, 0.032), "hand.r", "gold")
    mesh.add_ball((grip - vector((0, 0, 0.095))).tolist(), (0.04, 0.04, 0.04), "hand.r", "gold", 6)
    return mesh


def shield() -> Mesh:
    mesh = Mesh("shield")
    profile = [(0.145, 0.0), (0.13, 0.045), (0.095, 0.07), (0.075, 0.165), (0.045, 0.185), (0.035, 0.15), (0.034, 0.0)]
    rings = rings_from(joint("hand.l"), (1, 0, 0), "hand.l", [(far, size, size) for far, size in profile])
    mesh.add_tube(rings, "shield", 12, (0, 1, 0))
    return mesh


def meshes() -> list[Mesh]:
    return [body(), hair(), sword(), shield()]

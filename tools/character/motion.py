"""Her clips. A pose gives turns in degrees and places for the hands and feet; the limbs are solved to reach them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .rig import BONES, SIDES, Array, Triple, offset, swing, turned, unit, vector

KEYS_PER_SECOND = 30

# A bone's name gives its turn. "NAME at" is a place in the root's space; hands and feet turn in that space too.
Pose = dict[str, Triple]

STANCE: Pose = {
    "root at": (0, 0, 0),
    "hips at": (0, 0.505, 0),
    "hips": (0, 0, 0),
    "chest": (0, 0, 0),
    "head": (-12, 0, 0),
    "ponytail": (8, 0, 0),
    "ponytail_tip": (0, 0, 0),
    "scarf": (0, 0, 0),
    "scarf_tip": (0, 0, 0),
    "hand.l at": (0.31, 0.55, 0.10),
    "hand.l": (0, -40, 10),
    "hand.r at": (-0.33, 0.54, 0.08),
    "hand.r": (-2, -38, 0),
    "foot.l at": (0.13, 0.08, 0.04),
    "foot.l": (0, 14, 0),
    "foot.r at": (-0.13, 0.08, -0.04),
    "foot.r": (0, -18, 0),
}


@dataclass
class Clip:
    """For each key, the bones' own rotations as matrices, and the translations of those that move."""

    name: str
    times: Array
    rotations: list[dict[str, Array]]
    translations: list[dict[str, Array]]


def wave(phase: float) -> float:
    return float(np.sin(2 * np.pi * phase))


def idle(phase: float) -> Pose:
    return STANCE | {
        "hips at": (0, 0.497 + 0.018 * wave(phase), 0),
        "chest": (1 - 2 * wave(phase - 0.1), 0, 0),
        "head": (-13 - 2 * wave(phase - 0.2), 0, 0),
        "ponytail": (9 - 5 * wave(phase - 0.2), 0, 5 * wave(phase)),
        "ponytail_tip": (-8 * wave(phase - 0.35), 0, 10 * wave(phase - 0.15)),
        "scarf": (10 + 7 * wave(phase), 0, 12),
        "scarf_tip": (10 + 14 * wave(phase - 0.2), 0, 10 * wave(phase - 0.3)),
        "hand.l at": (0.31, 0.545 + 0.022 * wave(phase - 0.1), 0.10),
        "hand.r at": (-0.33, 0.535 + 0.022 * wave(phase - 0.1), 0.08),
        "hand.r": (-2 - 4 * wave(phase - 0.2), -38, 0),
    }


STRIDE = 0.8  # over the ground in one cycle of two steps


def step(phase: float, side: str) -> Pose:
    """The foot stays on one spot of ground for the first half, then swings forwards."""
    phase %= 1
    flight = max(0.0, 2 * phase - 1)
    ahead = STRIDE * (0.25 - phase + flight * flight * (3 - 2 * flight))
    pitch = float(np.interp(phase, (0, 0.12, 0.35, 0.5, 0.62, 0.9, 1), (-22, 0, 0, 28, 50, -12, -22)))
    height = 0.08 + 0.085 * wave(flight / 2) + 0.0022 * max(pitch, 0) * (1 - flight)
    return {f"foot.{side} at": (SIDES[side] * 0.1, height, ahead), f"foot.{side}": (pitch, SIDES[side] * 6, 0)}


def walk(phase: float) -> Pose:
    lead, bob = wave(phase + 0.25), wave(2 * phase - 0.3)
    trunk: Pose = {
        "root at": (0, 0, STRIDE * phase),
        "hips at": (0.012 * wave(phase), 0.488 + 0.026 * bob, 0),
        "hips": (3, -9 * lead, 3 * wave(phase)),
        "chest": (3, 19 * lead, -4 * wave(phase)),
        "head": (-17 + 2 * wave(2 * phase - 0.45), -8 * lead, 0),
        "ponytail": (18 - 8 * wave(2 * phase - 0.45), 0, 13 * wave(phase - 0.1)),
        "ponytail_tip": (10 - 13 * wave(2 * phase - 0.65), 0, 20 * wave(phase - 0.3)),
        "scarf": (34 + 9 * wave(2 * phase), 0, 10 + 8 * wave(phase)),
        "scarf_tip": (16 + 22 * wave(2 * phase - 0.25), 0, 12 * wave(phase - 0.2)),
        "hand.l at": (0.31, 0.55 + 0.02 * bob - 0.02 * lead, 0.04 - 0.15 * lead),
        "hand.l": (0, -22 + 18 * lead, 8),
        "hand.r at": (-0.31, 0.55 + 0.02 * bob + 0.03 * lead, 0.04 + 0.16 * lead),
        "hand.r": (-4 - 14 * lead, -24, 0),
    }
    return STANCE | trunk | step(phase, "l") | step(phase + 0.5, "r")


WOUND_UP: Pose = STANCE | {
    "hips at": (-0.02, 0.49, -0.06),
    "hips": (-4, -22, 0),
    "chest": (-6, -26, -6),
    "head": (-6, 34, 6),
    "ponytail": (0, 0, 10),
    "hand.r at": (-0.42, 0.98, -0.16),
    "hand.r": (-118, 24, 0),
    "hand.l at": (0.14, 0.64, 0.27),
    "hand.l": (0, -75, 10),
    "foot.r at": (-0.13, 0.08, -0.04),
    "foot.l at": (0.13, 0.12, 0.08),
}
SWINGING: Pose = WOUND_UP | {
    "hips at": (0, 0.48, 0.03),
    "hips": (4, 0, 0),
    "chest": (4, 2, -4),
    "head": (-16, 0, 0),
    "ponytail": (30, 0, -10),
    "ponytail_tip": (-10, 0, -15),
    "scarf": (30, 0, 0),
    "hand.r at": (-0.33, 0.86, 0.28),
    "hand.r": (-48, -22, 25),
    "hand.l at": (0.32, 0.62, 0.12),
    "hand.l": (0, -30, 10),
    "foot.l at": (0.14, 0.13, 0.2),
}
STRUCK: Pose = STANCE | {
    "hips at": (0.01, 0.42, 0.08),
    "hips": (10, 16, 0),
    "chest": (10, 26, 4),
    "head": (-26, -32, 0),
    "ponytail": (48, 0, -20),
    "ponytail_tip": (30, 0, -20),
    "scarf": (60, 0, -10),
    "scarf_tip": (25, 0, 0),
    "hand.r at": (0.0, 0.52, 0.42),
    "hand.r": (8, 24, 20),
    "hand.l at": (0.37, 0.62, -0.10),
    "hand.l": (0, 25, 20),
    "foot.l at": (0.15, 0.08, 0.24),
    "foot.r at": (-0.13, 0.11, -0.08),
    "foot.r": (25, -18, 0),
}
FOLLOWED: Pose = STRUCK | {
    "hips at": (0.01, 0.43, 0.07),
    "ponytail": (10, 0, 12),
    "ponytail_tip": (-15, 0, 20),
    "scarf": (15, 0, 15),
    "scarf_tip": (-5, 0, 10),
    "hand.r at": (0.04, 0.50, 0.39),
    "hand.r": (14, 36, 25),
}
HELD: Pose = WOUND_UP | {"hand.r at": (-0.41, 1.02, -0.19), "hand.r": (-130, 28, 0), "ponytail": (14, 0, 0)}
ATTACK = [(0, idle(0)), (0.22, WOUND_UP), (0.34, HELD), (0.42, SWINGING), (0.5, STRUCK), (0.72, FOLLOWED), (1, idle(0))]


def attack(phase: float) -> Pose:
    index = max(i for i, (start, _) in enumerate(ATTACK[:-1]) if start <= phase)
    (start, before), (end, after) = ATTACK[index : index + 2]
    mix = (phase - start) / (end - start)
    if SWINGING not in (before, after):
        mix = mix * mix * (3 - 2 * mix)
    return {name: (vector(before[name]) * (1 - mix) + vector(after[name]) * mix).tolist() for name in STANCE}


def bend(start: Array, goal: Array, first: float, second: float, toward: Array) -> Array:
    """Where the joint of a two-part limb lies when it reaches for `goal` and bends `toward` one side."""
    reach, line = min(float(np.linalg.norm(goal - start)), (first + second) * 0.999), unit(goal - start)
    along = (first**2 - second**2 + reach**2) / (2 * reach)
    result: Array = start + line * along + unit(toward - line * (toward @ line)) * np.sqrt(first**2 - along**2)
    return result


def solve(pose: Pose) -> dict[str, Array]:
    """Each bone's rotation within its parent."""
    turns, places = {"": np.eye(3), "root": np.eye(3)}, {"hips": vector(pose["hips at"])}
    for bone in ("hips", "chest", "head", "ponytail", "ponytail_tip", "scarf", "scarf_tip"):
        turns[bone] = turns[BONES[bone][0]] @ turned(vector(pose[bone]))
    places["chest"] = places["hips"] + turns["hips"] @ offset("chest")
    for side, x in SIDES.items():
        for parts, toward in ((("arm", "forearm", "hand"), (x, -0.6, -1)), (("thigh", "shin", "foot"), (x / 5, 0, 1))):
            upper, lower, end = (f"{part}.{side}" for part in parts)
            parent = BONES[upper][0]
            start, goal = places[parent] + turns[parent] @ offset(upper), vector(pose[f"{end} at"])
            first, second = (float(np.linalg.norm(offset(bone))) for bone in (lower, end))
            middle = bend(start, goal, first, second, vector(toward))
            turns[upper] = swing(turns[parent] @ offset(lower), middle - start) @ turns[parent]
            turns[lower] = swing(turns[upper] @ offset(end), goal - middle) @ turns[upper]
            turns[end] = turned(vector(pose[end]))
    return {bone: turns[parent].T @ turns[bone] for bone, (parent, _) in BONES.items()}


def sample(name: str, seconds: float, pose_at: Callable[[float], Pose]) -> Clip:
    phases = np.linspace(0, 1, round(seconds * KEYS_PER_SECOND) + 1)
    poses = [pose_at(float(phase)) for phase in phases]
    moves = [{bone: vector(pose[f"{bone} at"]) for bone in ("root", "hips")} for pose in poses]
    return Clip(name, phases * seconds, [solve(pose) for pose in poses], moves)


def clips() -> list[Clip]:
    return [sample("idle", 4 / 3, idle), sample("walk", 2 / 3, walk), sample("attack", 1, attack)]

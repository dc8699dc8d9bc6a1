"""Writes binary glTF 2.0."""

import io
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .mesh import Mesh
from .motion import Clip
from .rig import BONES, Array, joint, offset

Json = dict[str, Any]

COMPONENT_TYPES = {"u1": 5121, "<u2": 5123, "<f4": 5126}
VERTICES, INDICES, NEAREST = 34962, 34963, 9728


class Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add_view(self, data: bytes, target: int = 0) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, values: ArrayLike, kind: str, target: int = 0, dtype: str = "<f4") -> int:
        # Rounding keeps the last bits of a maths library out of the file.
        array = (np.round(np.array(values, dtype=np.float64), 6) + 0.0).astype(dtype)
        array = array.reshape(len(array), -1)
        self.accessors.append(
            {
                "bufferView": self.add_view(array.tobytes(), target),
                "componentType": COMPONENT_TYPES[dtype],
                "count": len(array),
                "type": kind,
                "min": array.min(axis=0).tolist(),
                "max": array.max(axis=0).tolist(),
            }
        )
        return len(self.accessors) - 1


def quaternions(matrices: list[Array]) -> list[Array]:
    """As x, y, z, w, each on the same side of the sphere as the one before."""
    result = [np.array([0.0, 0, 0, 1])]
    for m in matrices:
        axis = np.array([m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)])
        result.append(axis / np.linalg.norm(axis) * (-1 if axis @ result[-1] < 0 else 1))
    return result[1:]


def encode_mesh(buffer: Buffer, mesh: Mesh) -> Json:
    attributes = {
        "POSITION": buffer.add(mesh.positions, "VEC3", VERTICES),
        "NORMAL": buffer.add(mesh.normals, "VEC3", VERTICES),
        "TEXCOORD_0": buffer.add(mesh.uvs, "VEC2", VERTICES),
        "JOINTS_0": buffer.add(mesh.joints, "VEC4", VERTICES, "u1"),
        "WEIGHTS_0": buffer.add(mesh.weights, "VEC4", VERTICES),
    }
    indices = buffer.add(np.ravel(mesh.triangles), "SCALAR", INDICES, "<u2")
    return {"name": mesh.name, "primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}


def encode_clip(buffer: Buffer, clip: Clip) -> Json:
    tracks = [(bone, "rotation", "VEC4", quaternions([key[bone] for key in clip.rotations])) for bone in BONES]
    tracks += [(bone, "translation", "VEC3", [key[bone] for key in clip.translations]) for bone in clip.translations[0]]
    times = buffer.add(clip.times, "SCALAR")
    return {
        "name": clip.name,
        "samplers": [{"input": times, "output": buffer.add(values, kind)} for _, _, kind, values in tracks],
        "channels": [
            {"sampler": index, "target": {"node": list(BONES).index(bone), "path": path}}
            for index, (bone, path, _, _) in enumerate(tracks)
        ],
    }


def encode_bone(bone: str) -> Json:
    children = [index for index, (parent, _) in enumerate(BONES.values()) if parent == bone]
    return {"name": bone, "translation": offset(bone).round(6).tolist()} | ({"children": children} if children else {})


def encode(meshes: list[Mesh], texture: Image.Image, clips: list[Clip]) -> bytes:
    buffer, png = Buffer(), io.BytesIO()
    texture.save(png, "PNG", compress_level=0)  # so that the bytes do not hang on zlib's version
    inverse_binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *-joint(bone), 1] for bone in BONES]
    document: Json = {
        "asset": {"version": "2.0", "generator": "Orbweave tools/make_character.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, *range(len(BONES), len(BONES) + len(meshes))]}],
        "nodes": [encode_bone(bone) for bone in BONES]
        + [{"name": mesh.name, "mesh": index, "skin": 0} for index, mesh in enumerate(meshes)],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": buffer.add(inverse_binds, "MAT4")}],
        "meshes": [encode_mesh(buffer, mesh) for mesh in meshes],
        "animations": [encode_clip(buffer, clip) for clip in clips],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": NEAREST, "minFilter": NEAREST}],
        "images": [{"bufferView": buffer.add_view(png.getvalue()), "mimeType": "image/png"}],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
    }
    document["buffers"] = [{"byteLength": len(buffer.data)}]
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(buffer.data)) + chunks + buffer.data

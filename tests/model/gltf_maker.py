"""Builds small glTF files, and draws them with a camera in which places are easy to work out."""

import base64
import io
import json
import struct

import numpy as np
from helpers import render, run, write_graph
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
RED, GREEN, BLUE, WHITE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4, (0,) * 4
QUAD_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, kind, **entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **extra):
        self.binary += bytes(-len(self.binary) % 4)
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **extra)
        self.binary += data
        return view

    def accessor(self, values, dtype="float32", **extra):
        values = np.array(values, dtype).reshape(len(values), -1)
        entry = {"componentType": COMPONENTS[dtype], "count": len(values), "type": TYPES[values.shape[1]]}
        return self.add("accessors", bufferView=self.view(values.tobytes()), **entry, **extra)

    def material(self, color=WHITE, texture=None, **extra):
        """`color` is sRGB bytes."""
        factor = [*to_linear(np.array(color[:3]) / 255), color[3] / 255]
        base = {"baseColorFactor": factor, **({"baseColorTexture": texture} if texture else {})}
        return self.add("materials", pbrMetallicRoughness=base, **extra)

    def texture(self, pixels, wrap=10497, exif=b"", **reference):
        png = io.BytesIO()
        Image.fromarray(np.array(pixels, np.uint8)).save(png, "PNG", exif=exif)
        image = self.add("images", bufferView=self.view(png.getvalue()), mimeType="image/png")
        sampler = self.add("samplers", wrapS=wrap, wrapT=wrap)
        return {"index": self.add("textures", source=image, sampler=sampler), **reference}

    def mesh(self, positions, indices=(0, 1, 2, 0, 2, 3), attributes=None, **extra):
        """Positions and attributes are values, or the index of an accessor."""
        attributes = {"POSITION": positions, **(attributes or {})}
        attributes = {name: v if isinstance(v, int) else self.accessor(v) for name, v in attributes.items()}
        if indices is not None:
            extra["indices"] = self.accessor(indices, "uint32")
        return self.add("meshes", primitives=[{"attributes": attributes, **extra}])

    def card(self, name, box, color=WHITE, z=0, **node):
        material = self.material(color, doubleSided=True, alphaMode="OPAQUE" if color[3] == 255 else "BLEND")
        return self.add("nodes", name=name, mesh=self.mesh(quad(*box, z), material=material), **node)

    def clip(self, name, *tracks):
        """Each track is (node, path, times, values), then perhaps an interpolation."""
        samplers, channels = [], []
        for node, path, times, values, *mode in tracks:
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": self.accessor(times), "output": self.accessor(values)})
            samplers[-1]["interpolation"] = mode[0] if mode else "LINEAR"
        return self.add("animations", samplers=samplers, channels=channels, **({"name": name} if name else {}))

    def save(self, path):
        buffer = {"byteLength": len(self.binary)}
        if path.suffix.lower() == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        text = json.dumps({"buffers": [buffer], **self.json}).encode()
        if path.suffix.lower() == ".glb":
            text, binary = text + b" " * (-len(text) % 4), self.binary + bytes(-len(self.binary) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
        path.write_bytes(text)
        return path


def quad(left, bottom, right, top, z=0):
    return [[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]]


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.array(axis) * np.sin(half)), np.cos(half)]


def to_linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def graph_of(path, size=(32, 32), **inputs):
    return {"size": list(size), "resize": "canvas", "nodes": {"m": {"type": "model", "file": str(path), **inputs}}}


# Unlit and seen from the front, at 4 px a unit. A model that fills -4..4 then fills the frame, with its origin midway.
FLAT = {"pitch": 0, "bands": 1, "pixels_per_unit": 4, "pivot": "origin", "margin": 0, "in_place": False}


def draw_flat(model, folder, **inputs):
    """An unseen card holds the pivot at the middle of the frame."""
    if not any(node.get("name") == "frame" for node in model.json["nodes"]):
        model.card("frame", (-1, -16, 1, 16), (0, 0, 0, 0))
    return render(graph_of(model.save(folder / "model.glb"), **{**FLAT, **inputs}))


def picture_of(*cards):
    """What draw_flat should give for (box, colour) pairs."""
    pixels = np.zeros((32, 32, 4), np.uint8)
    for (left, bottom, right, top), color in cards:
        pixels[round(16 - 4 * top) : round(16 - 4 * bottom), round(16 + 4 * left) : round(16 + 4 * right)] = color
    return pixels


def bake(path, frames=1, fps=4, **inputs):
    """The alpha of each cell, and the sheet's entry for each."""
    graph = {**graph_of(path, **inputs), "fps": fps, "duration": frames / fps}
    run("bake", write_graph(path.parent / "graph.json", graph), "-o", path.parent / "sheet.png")
    entries = list(json.loads((path.parent / "sheet.json").read_text())["frames"].values())
    with Image.open(path.parent / "sheet.png") as sheet:
        alpha = np.array(sheet.convert("RGBA"))[..., 3]
    boxes = [entry["frame"] for entry in entries]
    return [alpha[b["y"] : b["y"] + b["h"], b["x"] : b["x"] + b["w"]] for b in boxes], entries

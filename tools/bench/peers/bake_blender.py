"""The bake in Blender's Workbench: clips x 8 directions (rows) x 12 frames, 256 px halved to 128, palette-snapped.

xvfb-run -a blender -b --factory-startup -P bake_blender.py -- MODEL.glb PALETTE.png OUT.png
BAKE_SPAN is the model units in a cell, and BAKE_LIFT the height of its centre. It poses once, then renders whole rows.
"""

import os
import struct
import sys
import tempfile
import zlib
from math import pi, radians
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

DIRECTIONS, FRAMES, SIZE = 8, 12, 256
SPAN, LIFT = float(os.environ["BAKE_SPAN"]), float(os.environ["BAKE_LIFT"])
LIGHT, BANDS = np.array([-0.48, 0.64, 0.6]), (0.55, 0.8, 1)  # view space; brightness at N.L < .2, < .6, above
scene = bpy.context.scene


def clear_scene() -> None:
    for thing in list(scene.objects):
        bpy.data.objects.remove(thing)


def posed(skin: Any) -> Any:
    mesh = bpy.data.meshes.new_from_object(skin.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    mesh.transform(skin.matrix_world)
    mesh.polygons.foreach_set("use_smooth", [False] * len(mesh.polygons))
    mesh.use_auto_smooth = False
    return mesh


def import_poses(model: str) -> list[list[Any]]:
    """The meshes of each frame of each clip."""
    clear_scene()
    setattr(np, "bool", bool)  # Debian 12's glTF importer uses an alias that its numpy has dropped
    bpy.ops.import_scene.gltf(filepath=model)
    rig = next(thing for thing in scene.objects if thing.type == "ARMATURE")
    skins = [thing for thing in scene.objects if thing.type == "MESH"]
    for track in rig.animation_data.nla_tracks:
        track.mute = True
    poses = []
    for action in sorted(bpy.data.actions, key=lambda action: str(action.name)):
        rig.animation_data.action = action
        for frame in range(FRAMES):
            time = action.frame_range[1] * frame / FRAMES
            scene.frame_set(int(time), subframe=time % 1)
            poses.append([posed(skin) for skin in skins])
    nodes = skins[0].active_material.node_tree.nodes
    texture = next(node for node in nodes if node.type == "TEX_IMAGE")
    texture.interpolation, texture.image.colorspace_settings.name, nodes.active = "Closest", "Non-Color", texture
    clear_scene()
    return poses


def set_up_workbench(folder: str) -> None:
    """Workbench has no shader nodes, so the toon ramp is a generated matcap."""
    render = scene.render
    render.engine, render.filepath = "BLENDER_WORKBENCH", folder + "/row.tga"
    render.film_transparent, render.dither_intensity, render.filter_size, render.use_persistent_data = True, 0, 0, True
    render.image_settings.file_format, render.image_settings.color_mode = "TARGA_RAW", "RGBA"
    render.resolution_x, render.resolution_y = FRAMES * SIZE, SIZE
    scene.display_settings.display_device = "None"
    x, y = np.meshgrid(*[np.linspace(-1, 1, 256) / 0.992] * 2)
    ramp = np.take(BANDS, np.digitize(np.dstack([x, y, np.sqrt((1 - x * x - y * y).clip(0))]) @ LIGHT, (0.2, 0.6)))
    matcap = bpy.data.images.new("toon", 256, 256, float_buffer=True, is_data=True)
    matcap.pixels.foreach_set(np.dstack([ramp] * 3 + [ramp * 0 + 1]).astype("f4").ravel())
    matcap.filepath_raw, matcap.file_format = folder + "/toon.exr", "OPEN_EXR"
    matcap.save()
    shading, scene.display.render_aa = scene.display.shading, "OFF"
    shading.light, shading.color_type, shading.show_specular_highlight = "MATCAP", "TEXTURE", False
    shading.studio_light = bpy.context.preferences.studio_lights.load(matcap.filepath_raw, "MATCAP").name
    camera = bpy.data.cameras.new("camera")
    camera.type, camera.clip_end, camera.ortho_scale = "ORTHO", 4 * SPAN, FRAMES * SPAN
    scene.camera = add(camera)
    scene.camera.matrix_world = Matrix.Translation((0, 0, 2 * SPAN))


def add(data: Any) -> Any:
    thing = bpy.data.objects.new("thing", data)
    scene.collection.objects.link(thing)
    return thing


def render_rows(poses: list[list[Any]]) -> NDArray[np.uint8]:
    slots = [[add(mesh) for mesh in poses[0]] for _ in range(FRAMES)]
    rows = []
    for clip, direction in np.ndindex(len(poses) // FRAMES, DIRECTIONS):
        # The camera looks down -Z, so the model is tilted to a 30 degree elevation.
        turn = Matrix.Rotation(radians(-60), 4, "X") @ Matrix.Rotation(2 * pi * direction / DIRECTIONS, 4, "Z")
        for column, things in enumerate(slots):
            place = Matrix.Translation(((column + 0.5 - FRAMES / 2) * SPAN, 0, 0))
            for thing, mesh in zip(things, poses[clip * FRAMES + column]):
                thing.data, thing.matrix_world = mesh, place @ turn @ Matrix.Translation((0, 0, -LIFT))
        bpy.ops.render.render(write_still=True)
        pixels = np.fromfile(scene.render.filepath, "u1", FRAMES * SIZE * SIZE * 4, offset=18)
        rows.append(pixels.reshape(SIZE, -1, 4)[::-1])
    return np.concatenate(rows)


def chunk(body: bytes) -> bytes:
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def halve_and_snap(large: NDArray[np.uint8], palette_file: str) -> bytes:
    palette = (np.array(bpy.data.images.load(palette_file).pixels[:], "f4").reshape(-1, 4)[:, :3] * 255).round()
    words = large.view("<u4")[..., 0]
    quad = [words[y::2, x::2] for y in (0, 1) for x in (0, 1)]
    hit = np.nonzero((quad[0] | quad[1] | quad[2] | quad[3]) >> 31)
    total: Any = sum(corner[hit].view("u1").reshape(-1, 4).astype("f4") for corner in quad)  # premultiplied BGRA
    rgb = total[:, 2::-1] * 255 / total[:, 3:]
    height, width = quad[0].shape
    sheet = np.zeros((height, width + 1), "u1")  # column 0 is PNG's filter byte, and index 0 is clear
    sheet[:, 1:][hit] = (((palette * palette).sum(1) - 2 * rgb @ palette.T).argmin(1) + 1) * (total[:, 3] >= 510)
    chunks = [
        b"IHDR" + struct.pack(">II5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE\0\0\0" + palette.astype("u1").tobytes(),
        b"tRNS\0",
        b"IDAT" + zlib.compress(sheet.tobytes(), 1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def main() -> None:
    model, palette, out = (os.path.abspath(path) for path in sys.argv[sys.argv.index("--") + 1 :])
    poses = import_poses(model)
    with tempfile.TemporaryDirectory() as folder, open(out, "wb") as file:
        set_up_workbench(folder)
        file.write(halve_and_snap(render_rows(poses), palette))


main()

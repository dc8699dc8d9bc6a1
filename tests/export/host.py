"""Plays a `glsl` export from its manifest alone, with OpenGL 3.3 through EGL. It shares no code with Orbweave."""

import json
from ctypes import CDLL, CFUNCTYPE, byref, c_char_p, c_float, c_int, c_uint, c_void_p, create_string_buffer
from functools import cache

import numpy as np
from PIL import Image

TEXTURE_2D, TEXTURE0, FRAMEBUFFER, COLOR_ATTACHMENT0, RGBA, TRIANGLE_STRIP = 0xDE1, 0x84C0, 0x8D40, 0x8CE0, 0x1908, 5
FRAGMENT_SHADER, VERTEX_SHADER, LINK_STATUS, UNSIGNED_BYTE = 0x8B30, 0x8B31, 0x8B82, 0x1401
MAG_FILTER, MIN_FILTER, WRAP_S, WRAP_T = range(0x2800, 0x2804)
FILTERS = {"nearest": 0x2600, "linear": 0x2601, "mipmap": 0x2703}
WRAPS = {"clamp": 0x812F, "repeat": 0x2901}
FORMATS = {
    "rgba8": (0x8058, UNSIGNED_BYTE, "u1"),
    "rgba16f": (0x881A, 0x140B, "<f2"),
    "rgba32f": (0x8814, 0x1406, "f4"),
}


@cache
def egl():
    library = CDLL("libEGL.so.1")
    library.eglGetProcAddress.restype = library.eglGetPlatformDisplay.restype = c_void_p
    library.eglCreateContext.restype = c_void_p
    surfaceless, opengl, major, minor, end = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
    display = c_void_p(library.eglGetPlatformDisplay(surfaceless, None, None))
    assert library.eglInitialize(display, None, None) and library.eglBindAPI(opengl)
    context = c_void_p(library.eglCreateContext(display, None, None, (c_int * 5)(major, 3, minor, 3, end)))
    assert library.eglMakeCurrent(display, None, None, context)
    return library


def gl(name, *arguments):
    function = CFUNCTYPE(c_int)(egl().eglGetProcAddress(f"gl{name}".encode()))
    return function(*(c_void_p(x.ctypes.data) if isinstance(x, np.ndarray) else x for x in arguments))


def generate(kind):
    name = c_uint()
    gl(f"Gen{kind}", 1, byref(name))
    return name.value


def make_texture(folder, entry):
    storage, kind, dtype = FORMATS[entry["format"]]
    pixels = np.zeros((*entry["size"], 4), dtype)
    if "file" in entry:
        path = folder / entry["file"]
        pixels = np.array(Image.open(path).convert("RGBA")) if path.suffix == ".png" else np.fromfile(path, dtype)
    gl("BindTexture", TEXTURE_2D, texture := generate("Textures"))
    gl("TexImage2D", TEXTURE_2D, 0, storage, *entry["size"], 0, RGBA, kind, pixels)
    if entry["filter"] == "mipmap":
        gl("GenerateMipmap", TEXTURE_2D)
    gl("TexParameteri", TEXTURE_2D, MIN_FILTER, FILTERS[entry["filter"]])
    gl("TexParameteri", TEXTURE_2D, MAG_FILTER, min(FILTERS[entry["filter"]], FILTERS["linear"]))
    for axis in WRAP_S, WRAP_T:
        gl("TexParameteri", TEXTURE_2D, axis, WRAPS[entry["wrap"]])
    return texture


def link(vertex, fragment):
    program, log, linked = gl("CreateProgram"), create_string_buffer(4096), c_int()
    for stage, path in (VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment):
        gl("ShaderSource", shader := gl("CreateShader", stage), 1, byref(c_char_p(path.read_bytes())), None)
        gl("CompileShader", shader)
        gl("AttachShader", program, shader)
        gl("GetShaderInfoLog", shader, len(log), None, log)
    gl("LinkProgram", program)
    gl("GetProgramiv", program, LINK_STATUS, byref(linked))
    assert linked.value, log.value.decode()
    return program


def play(folder, seconds, values):
    """The frame at `seconds` as straight RGBA bytes. `values` sets params by name."""
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    output = {"name": None, "size": manifest["size"], "format": "rgba8", "filter": "nearest", "wrap": "clamp"}
    entries = {entry["name"]: entry for entry in [*manifest["textures"], output]}
    shown = {name: make_texture(folder, entry) for name, entry in entries.items()}
    coming = {name: make_texture(folder, entry) for name, entry in entries.items() if entry.get("previous_frame")}
    passes = [(each, link(folder / "quad.vert", folder / each["shader"])) for each in manifest["passes"]]
    gl("BindVertexArray", generate("VertexArrays"))
    gl("BindFramebuffer", FRAMEBUFFER, generate("Framebuffers"))

    def draw(time):
        for each, program in passes:
            target = each.get("draws")
            gl("FramebufferTexture2D", FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, (shown | coming)[target], 0)
            gl("Viewport", 0, 0, *entries[target]["size"])
            gl("UseProgram", program)
            gl("Uniform1f", gl("GetUniformLocation", program, b"ow_seconds"), c_float(time))
            for param in manifest["params"]:
                is_whole = param["type"] in ("int", "bool")
                value = np.array(values.get(param["name"], param["default"]), "i4" if is_whole else "f4")
                location = gl("GetUniformLocation", program, param["uniform"].encode())
                gl(f"Uniform{value.size}{'i' if is_whole else 'f'}v", location, 1, value)
            for unit, name in enumerate(each["reads"]):
                gl("ActiveTexture", TEXTURE0 + unit)
                gl("BindTexture", TEXTURE_2D, shown[name])
                gl("Uniform1i", gl("GetUniformLocation", program, name.encode()), unit)
            gl("DrawArrays", TRIANGLE_STRIP, 0, 4)

    for frame in range(int(seconds * manifest["fps"] + 1e-6) if coming else 0):
        draw(frame / manifest["fps"])
        for name in coming:
            shown[name], coming[name] = coming[name], shown[name]
    draw(seconds)
    pixels = np.zeros((*manifest["size"][::-1], 4), "u1")
    gl("ReadPixels", 0, 0, *manifest["size"], RGBA, UNSIGNED_BYTE, pixels)
    assert gl("GetError") == 0
    return pixels

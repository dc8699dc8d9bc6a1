"""Each output format, read back by PIL or ffmpeg and compared with the formula that was drawn."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import premultiplied, read_picture, run
from PIL import Image, ImageSequence


def moving_frames(width=48, height=32):
    """What the `moving` graph draws, in 0..1."""
    t, v, u = np.meshgrid(
        np.arange(10) / 10, (np.arange(height) + 0.5) / height, (np.arange(width) + 0.5) / width, indexing="ij"
    )
    return np.stack([u, v, t, 0.1 + 0.9 * u], -1)


def animation(path):
    """The frames, and how many milliseconds each lasts."""
    with Image.open(path) as file:
        read = [(np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in ImageSequence.Iterator(file)]
    return np.array([frame for frame, _ in read]), [duration for _, duration in read]


def ffmpeg_read(path, pixel_format="rgba", *flags):
    command = ["ffmpeg", "-v", "error", *flags, "-i", f"file:{path}", "-vsync", "0", "-pix_fmt", pixel_format]
    return subprocess.run([*command, "-f", "rawvideo", "-"], capture_output=True, check=True).stdout


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{path}"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"][0]


def test_a_sequence_is_numbered_by_frame_and_its_name_stays_text(moving):
    done = run("render", moving, "-o", "new/%s %n é/f%03d.PNG", "--frames", "3-5")
    assert done.stdout + done.stderr == ""
    files = sorted(Path("new/%s %n é").iterdir())
    assert [file.name for file in files] == ["f003.PNG", "f004.PNG", "f005.PNG"]
    assert abs(np.array([read_picture(file) for file in files]) - 255 * moving_frames()[3:6]).max() < 1


def test_a_still_graph_fills_its_whole_duration(shader_graph):
    run("render", shader_graph("return vec4(uv, 0.0, 1.0);"), "-o", "out/%d.png")
    files = list(Path("out").iterdir())
    assert len(files) == 10
    assert len({file.read_bytes() for file in files}) == 1


@pytest.mark.parametrize("flags", [(), ("--small",)])
def test_16_bit_png(moving, flags):
    run("render", moving, "-o", "deep.png", "--depth", "16", "--time", "0.3", *flags)
    pixels = np.frombuffer(ffmpeg_read("deep.png", "rgba64be"), ">u2").reshape(32, 48, 4)
    assert abs(pixels - 65535 * moving_frames()[3]).max() < 2


def test_exr_is_linear_premultiplied_and_not_clamped(shader_graph):
    run("render", shader_graph("return vec4(uv, 1.5, 0.1 + 0.9 * uv.x);"), "-o", "a.exr", "--size", "48x37")
    green, blue, red, alpha = np.frombuffer(ffmpeg_read("a.exr", "gbrapf32le"), "<f4").reshape(4, 37, 48)
    drawn = moving_frames(48, 37)[0] + [0, 0, 1.5, 0]
    linear = np.where(drawn <= 0.04045, drawn / 12.92, ((drawn + 0.055) / 1.055) ** 2.4) * drawn[..., 3:]
    assert np.allclose(np.stack([red, green, blue], -1), linear[..., :3], atol=1e-4)
    assert np.allclose(alpha, drawn[..., 3], atol=1e-4)


@pytest.mark.parametrize(("depth", "kind", "full"), [(8, "u1", 255), (16, "u2", 65535), (32, "f4", 1)])
def test_raw_frames(moving, depth, kind, full):
    pixels = np.frombuffer(run("render", moving, "-o", "-", "--depth", depth, text=False).stdout, kind)
    assert abs(pixels.reshape(10, 32, 48, 4) / full - moving_frames()).max() < max(1 / 2**depth, 1e-4)


@pytest.mark.parametrize("depth", [8, 16])
def test_background(moving, depth):
    raw = run("render", moving, "-o", "-", "--depth", depth, "--background", "#0F0", text=False).stdout
    pixels = np.frombuffer(raw, f"u{depth // 8}").reshape(10, 32, 48, 4) / (2**depth - 1)
    drawn = moving_frames()
    assert abs(pixels[..., :3] - (drawn[..., :3] * drawn[..., 3:] + [0, 1, 0] * (1 - drawn[..., 3:]))).max() < 2 / 255
    assert (pixels[..., 3] == 1).all()


@pytest.mark.parametrize("name", ["a.apng", "a.WebP"])
def test_lossless_animations(moving, name):
    run("render", moving, "-o", name)
    frames, durations = animation(name)
    assert abs(frames - 255 * moving_frames()).max() < 1
    assert durations == [100] * 10


def test_lossy_webp_keeps_alpha(moving):
    run("render", moving, "-o", "a.webp", "--quality", "90")
    assert abs(animation("a.webp")[0] - 255 * moving_frames()).mean() < 2


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.webp"])
def test_equal_frames_stay_apart_and_last_a_second(shader_graph, name):
    run("render", shader_graph("return vec4(1.0);", fps=30), "-o", name)
    frames, durations = animation(name)
    assert len(frames) == 30
    assert sum(durations) == pytest.approx(1000)
    assert Image.open(name).info["loop"] == 0
    run("render", "graph.json", "-o", name, "--once")
    assert Image.open(name).info.get("loop", 1) == 1


@pytest.mark.parametrize("fps", [60, 144])
def test_a_fast_gif_drops_frames(shader_graph, fps):
    run("render", shader_graph("return vec4(time, 0.0, 0.0, 1.0);", fps=fps), "-o", "a.gif")
    frames, durations = animation("a.gif")
    assert durations == [20] * 50
    assert abs(frames[:, 0, 0, 0] / 255 - np.arange(50) / 50).max() < 1 / fps + 1 / 255


def test_a_gif_of_256_colours_is_exact(shader_graph):
    graph = shader_graph("return vec4(floor(uv * 16.0) / 255.0, floor(time * 10.0 + 0.5) / 255.0, 1.0);")
    run("render", graph, "-o", "a.gif")
    assert (animation("a.gif")[0] == np.floor(moving_frames() * [16, 16, 10.01, 0]) + [0, 0, 0, 255]).all()


def test_a_gif_has_no_trails_and_no_holes(shader_graph):
    # A bar with soft edges moves, and between, two frames are opaque black.
    body = """if (abs(time - 0.45) < 0.1) return vec4(0.0, 0.0, 0.0, 1.0);
              return vec4(uv, time, clamp(2.0 - 8.0 * abs(uv.x - time), 0.0, 1.0));"""
    graph = shader_graph(body, size=[96, 64])
    run("render", graph, "-o", "a.gif")
    drawn = np.frombuffer(run("render", graph, "-o", "-", text=False).stdout, np.uint8).reshape(10, 64, 96, 4)
    solid = drawn[..., 3] >= 128
    for frames in animation("a.gif")[0], np.frombuffer(ffmpeg_read("a.gif"), np.uint8).reshape(drawn.shape):
        assert (frames[..., 3] == 255 * solid).all()
        assert abs(frames[solid][:, :3] - drawn[solid][:, :3].astype(int)).mean() < 8


def test_a_gif_with_holes_in_one_frame_only(shader_graph):
    body = "return vec4(0.0, 0.0, 0.0, abs(time - 0.1) < 0.01 && uv.x < 0.5 ? 0.0 : 1.0);"
    run("render", shader_graph(body, duration=8), "-o", "a.gif")
    alpha = np.frombuffer(ffmpeg_read("a.gif"), np.uint8).reshape(80, 32, 48, 4)[..., 3]
    assert (alpha[1, :, :24] == 0).all()
    assert (alpha == 0).sum() == 32 * 24


def test_what_stands_still_in_a_gif_does_not_shimmer(shader_graph):
    run("render", shader_graph("return vec4(uv, uv.x < 0.5 ? 0.5 : time, 1.0);"), "-o", "a.gif")
    frames = animation("a.gif")[0]
    assert (frames[:, :, :24] == frames[0, :, :24]).all()


def test_a_gif_keeps_the_colours_of_a_one_frame_flash(shader_graph):
    body = "return time == 0.0 ? vec4(uv, 1.0, 1.0) : vec4(uv * 0.2, 0.0, 1.0);"
    run("render", shader_graph(body, duration=8), "-o", "a.gif")
    assert abs(animation("a.gif")[0][0, ..., :3] - 255 * (moving_frames()[0, ..., :3] + [0, 0, 1])).mean() < 5


def test_mp4_of_odd_size_over_black_with_colour_tags(moving):
    name = "-y concat:a|b; %x/it's.MP4"
    run("render", moving, f"--output={name}", "--size", "95x63")
    stream = probe(name)
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (96, 64, "10")
    assert (stream["pix_fmt"], stream["color_space"], stream["r_frame_rate"]) == ("yuv420p", "bt709", "10/1")
    assert (stream["color_primaries"], stream["color_transfer"]) == ("bt709", "iec61966-2-1")
    frames = np.frombuffer(ffmpeg_read(name), np.uint8).reshape(10, 64, 96, 4)
    assert abs(frames[:, :63, :95, :3] - premultiplied(255 * moving_frames(95, 63))[..., :3]).mean() < 3
    assert os.listdir(Path(name).parent) == ["it's.MP4"]


@pytest.mark.parametrize(("name", "decoder"), [("a.webm", "libvpx-vp9"), ("a.mov", "prores")])
def test_video_with_alpha(moving, name, decoder):
    run("render", moving, "-o", name, "--size", "95x63")
    frames = np.frombuffer(ffmpeg_read(name, "rgba", "-c:v", decoder), np.uint8).reshape(10, 63, 95, 4)
    assert (abs(frames - 255 * moving_frames(95, 63)).mean((0, 1, 2)) < 3).all()


def test_a_missing_or_failing_ffmpeg(moving, tmp_path):
    assert "install" in run("render", moving, "-o", "out/a.mp4", env={"PATH": str(tmp_path)}, status=1).stderr
    Path("ffmpeg").write_text("#!/bin/sh\necho Unknown encoder >&2\nexit 1\n")
    Path("ffmpeg").chmod(0o755)
    done = run("render", moving, "-o", "out/a.mp4", "--size", "512x512", env={"PATH": str(tmp_path)}, status=1)
    assert done.stderr == "out/a.mp4: ffmpeg failed: Unknown encoder\n"
    assert os.listdir("out") == []

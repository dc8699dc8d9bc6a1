"""Exports graphs, plays or compiles them as each target's users would, and compares the result with `render`."""

import base64
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import host
import numpy as np
from helpers import premultiplied, read_picture, render, run
from programs import open_in_chromium, running

ENGINES = Path(__file__).parent / "engines"
TARGETS = ["glsl", "web", "godot3", "godot4", "unity", "shadertoy"]
UNITY_INCLUDE = """uniform float4 _Time;
float4 UnityObjectToClipPos(float4 position) { return position; }
float3 GammaToLinearSpace(float3 color) { return pow(color, 2.2); }
"""


@dataclass
class Case:
    graph: Path
    shots: list  # of (seconds, {param: value})
    flags: list = field(default_factory=list)

    @cached_property
    def wanted(self):
        def settings(values):
            return [f"--set={name}={json.dumps(value).strip('[]')}" for name, value in values.items()]

        return [premultiplied(render(self.graph, "--time", t, *self.flags, *settings(v))) for t, v in self.shots]

    @property
    def size(self):
        return self.wanted[0].shape[1::-1]

    def job(self, folder):
        return {"folder": folder.name, "name": self.graph.stem, "size": self.size, "shots": self.shots}


@dataclass
class Outcome:
    folder: Path
    refusal: str = ""
    fault: str = ""
    shots: list = field(default_factory=list)  # of (picture, wanted)

    @property
    def share(self):
        """Of the pixels that are within 3/255, in the worst shot."""
        return min(((np.abs(got - wanted).max(axis=2) <= 3.5).mean() for got, wanted in self.shots), default=1)

    @property
    def problem(self):
        return self.refusal or self.fault or (f"only {self.share:.2%} of pixels agree" if self.share < 0.99 else "")


def compile_with_glslang(code, *flags):
    command = ["glslangValidator", "--stdin", *flags]
    done = subprocess.run(command, input=code, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr if done.returncode else ""


def check_glsl(played):
    for case, outcome in played:
        for shader in outcome.folder.glob("*.frag"):
            outcome.fault += compile_with_glslang(shader.read_text("utf-8"), "-S", "frag")
        if not outcome.fault:
            outcome.shots = [
                (premultiplied(host.play(outcome.folder, *shot)), wanted)
                for shot, wanted in zip(case.shots, case.wanted)
            ]


def in_chromium(folder, jobs):
    shutil.copy(ENGINES / "play.html", folder)
    (folder / "jobs.json").write_text(json.dumps(jobs))
    return open_in_chromium(folder, 180 + 20 * len(jobs))


def canvas_pixels(text, size):
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(*size[::-1], 4)[::-1].astype(float)


def check_web(played):
    results = in_chromium(played[0][1].folder.parent, [case.job(outcome.folder) for case, outcome in played])
    for (case, outcome), result in zip(played, results, strict=True):
        if "error" in result:
            outcome.fault = result["error"]
        else:
            outcome.shots = [(canvas_pixels(text, case.size), wanted) for text, wanted in zip(result, case.wanted)]


def run_godot(folder, *arguments, seconds=180):
    """What Godot 3 prints. It exits with 0 even when a shader is broken."""
    command = ["xvfb-run", "-a", "godot3", "--audio-driver", "Dummy", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    with running(command, cwd=folder, env={**os.environ, "HOME": str(folder)}, **options) as godot:
        return godot.communicate(timeout=seconds)[0]


def check_godot3(played):
    folder = played[0][1].folder.parent
    shutil.copy(ENGINES / "play.gd", folder)
    (folder / "jobs.json").write_text(json.dumps([case.job(outcome.folder) for case, outcome in played]))
    (folder / "project.godot").write_text("config_version=4\n[display]\nwindow/size/width=64\nwindow/size/height=64\n")
    for imported in folder.glob("*/.import"):
        shutil.copytree(imported, folder / ".import", dirs_exist_ok=True)
    logs = run_godot(folder, "-s", "play.gd", seconds=30 + 10 * len(played)).split("JOB ")[1:]
    for (case, outcome), log in zip(played, logs, strict=True):
        outcome.fault = log[-2000:] if re.search("(SHADER|SCRIPT) ERROR|failed|Failed", log) else ""
        if outcome.fault:
            continue
        # A transparent viewport holds premultiplied colour.
        outcome.shots = [
            (read_picture(outcome.folder / f"shot{i}.png"), wanted) for i, wanted in enumerate(case.wanted)
        ]


def godot4_fault(shader):
    """Godot 4's language is GLSL ES 3.00, with hints and defaults on uniforms, and with some things left out."""
    code = re.sub("//.*", "", shader.removeprefix("shader_type canvas_item;"))
    hint = r"source_color|hint_range\([-\d.e+]+, [-\d.e+]+\)|filter_(nearest|linear|linear_mipmap), repeat_(en|dis)able"
    code = re.sub(rf"^(uniform \w+ \w+)( : ({hint}))?( = [^;]+)?;", r"\1;", code, flags=re.M)
    names = [first or second for first, second in re.findall(r"^uniform \w+ (\w+)|^\w+ (\w+)\(", code, re.M)]
    local_names = re.findall(
        r"[ (](?:[biu]?vec\d|mat\d|float|u?int|bool) (\w+)(?= =|[,;)[])", re.sub("(?m)^uniform.*", "", code)
    )
    rules = {
        "an overload": len(names) != len(set(names)),
        "a hidden name": set(local_names) & {*names, "PI", "TAU", "E", "TIME", "UV", "COLOR"},
        "a global variable or a prototype": re.search(r"^(?!uniform|const|\s|}).*;$", code, re.M),
        "a built-in outside fragment()": re.search(r"\b(TIME|UV|COLOR|gl_\w+)\b", code[: code.index("void fragment")]),
    }
    head = "#version 300 es\nprecision highp float;\nuniform float TIME;\nin vec2 UV;\nout vec4 COLOR;\n"
    broken = [rule for rule, is_broken in rules.items() if is_broken]
    return ", ".join(broken) + compile_with_glslang(head + code.replace("void fragment(", "void main("), "-S", "frag")


def check_godot4(played):
    for case, outcome in played:
        outcome.fault = godot4_fault((outcome.folder / f"{case.graph.stem}.gdshader").read_text("utf-8"))
        for resource in [*outcome.folder.glob("*.tres"), *outcome.folder.glob("*.tscn")]:
            assert all((outcome.folder / path).is_file() for path in re.findall('path="(.*?)"', resource.read_text()))


def check_unity(played):
    for case, outcome in played:
        shader = (outcome.folder / f"{case.graph.stem}.shader").read_text("utf-8")
        properties, code = re.fullmatch(r"(.*)\nCGPROGRAM\n(.*)\nENDCG\n[\s}]*", shader, re.S).groups()
        assert set(re.findall(r"^(?:uniform \w+|Texture2D\S*) (\w+)", code, re.M)) <= set(
            re.findall(r'(\w+) \("', properties)
        )
        code = code.replace('#include "UnityCG.cginc"', UNITY_INCLUDE)
        for stage, entry in ("vert", "ow_vertex"), ("frag", "ow_fragment"):
            flags = ["-D", "-V", "--amb", "--aml", "-S", stage, "-e", entry, "-o", outcome.folder / f"{stage}.spv"]
            outcome.fault += compile_with_glslang(code, *flags)


def check_shadertoy(played):
    head = "#version 300 es\nprecision highp float;\nuniform vec3 iResolution;\nuniform float iTime;\nout vec4 shown;\n"
    for case, outcome in played:
        shader = outcome.folder / f"{case.graph.stem}.glsl"
        code = f"{head}{shader.read_text('utf-8')}void main() {{ mainImage(shown, gl_FragCoord.xy); }}\n"
        outcome.fault = compile_with_glslang(code, "-S", "frag")
        graph = {"size": case.size, "nodes": {"again": {"type": str(shader)}}}
        for (seconds, values), wanted in zip(case.shots, case.wanted):
            if not values and not outcome.fault:
                outcome.shots.append((render(graph, "--time", seconds)[..., :3], wanted[..., :3]))


def export_all(cases, target, folder):
    """An Outcome for each of the named cases. An engine starts once for them all."""
    outcomes = {name: Outcome(folder / name) for name in cases}
    for name, case in cases.items():
        done = run("export", case.graph, "--target", target, "-o", folder / name, *case.flags, status=None)
        assert done.returncode in (0, 1), f"{name}: {done.stderr}"
        outcomes[name].refusal = done.stderr if done.returncode else ""
    played = [(cases[name], outcome) for name, outcome in outcomes.items() if not outcome.refusal]
    if played:
        globals()[f"check_{target}"](played)
    return outcomes

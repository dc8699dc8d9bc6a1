std = "lua54"
max_line_length = 120
read_globals = {
    "t", "frame", "ease", "rgba",
    "bezier", "clamp", "hsv", "mix", "mix_color", "noise", "ping_pong", "pulse", "remap", "sequence", "smoothstep",
    "spring", "wiggle",
}
globals = { "params" }
-- A script's top-level globals are what its graph's expressions use.
allow_defined_top = true
ignore = { "131" }
files["scripts/builtins.d.lua"] = { globals = { "t", "frame", "ease", "rgba" } }

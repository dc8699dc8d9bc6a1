/*{
  "doc": "A ramp of colours along a line, out from a point, or round it.",
  "inputs": {
    "kind":   { "type": "enum", "choices": ["linear", "radial", "angular", "diamond"], "doc": "`angular` runs clockwise round `start`, from the direction of `end`" },
    "start":  { "type": "vec2", "default": [0, 0.5], "min": 0, "max": 1, "doc": "Where the ramp is 0, in uv. Unset, all kinds but `linear` start in the middle" },
    "end":    { "type": "vec2", "default": [1, 0.5], "min": 0, "max": 1, "doc": "Where it is 1. Unset, all kinds but `linear` end half the frame's height above `start`" },
    "stops":  { "type": "gradient", "default": [[0, "#000000"], [1, "#ffffff"]], "doc": "[[position, colour], ...]; either may be a wire from a param" },
    "offset": { "type": "float", "default": 0, "min": -1, "max": 1, "doc": "Slides the colours along the ramp" },
    "extend": { "type": "enum", "choices": ["clamp", "repeat", "mirror"], "doc": "What lies beyond the ends" }
  },
  "opaque": "stops_opaque",
  "unit": "!stops_given"
}*/
vec4 node(vec2 uv) {
    vec2 origin = kind == kind_linear || start_given ? start : vec2(0.5);
    // Measured in px, so that circles stay round on a frame that is not square.
    vec2 run = (kind == kind_linear || end_given ? end - origin : vec2(0.0, -0.5)) / px;
    vec2 p = along_axis((uv - origin) / px, run / max(dot(run, run), 1e-12));
    float along = p.x - offset;
    if (kind == kind_radial) along = length(p) - offset;
    if (kind == kind_angular) along = fract(clock_turns(vec2(p.y, -p.x)) - offset);
    if (kind == kind_diamond) along = abs(p.x) + abs(p.y) - offset;
    if (extend == extend_repeat) along = fract(along);
    if (extend == extend_mirror) along = mirror_repeat(vec2(along)).x;
    if (stops_given) return stops(clamp(along, 0.0, 1.0));
    else return vec4(vec3(clamp(along, 0.0, 1.0)), 1.0);
}

/*{
  "doc": "Maps one range of values to another, in red, green and blue. Either range may run backwards.",
  "inputs": {
    "source": { "type": "image", "doc": "The picture or number" },
    "from":   { "type": "vec2", "default": [0, 1], "min": -1, "max": 2, "doc": "The range that comes in; equal ends make a hard step" },
    "to":     { "type": "vec2", "default": [0, 1], "min": -1, "max": 2, "doc": "The range that goes out" },
    "curve":  { "type": "enum", "choices": ["linear", "smooth", "extend"], "doc": "`linear` and `smooth` (a smoothstep) stop at the range's ends, and `extend` goes on" }
  },
  "opaque": "source_opaque",
  "unit": "(source_opaque || source_unit) && curve != curve_extend && to == clamp(to, 0.0, 1.0)",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    float slope = from.y == from.x ? 1e9 : 1.0 / (from.y - from.x);
    vec4 color = source(uv);
    vec3 along = (color.rgb - from.x) * slope;
    if (curve != curve_extend) along = clamp(along, 0.0, 1.0);
    if (curve == curve_smooth) along = along * along * (3.0 - 2.0 * along);
    return vec4(to.x + (to.y - to.x) * along, color.a);
}

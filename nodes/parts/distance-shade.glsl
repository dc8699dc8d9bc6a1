/*{
  "doc": "Shows a signed distance as grey: 0.5 at the edge, 1 at `range` inside and 0 at `range` outside.",
  "inputs": {
    "gap":   { "type": "image", "raster": "1.0 / pixel", "doc": "From `edge-distance`" },
    "range": { "type": "float", "doc": "In px" }
  },
  "opaque": true,
  "unit": true
}*/
vec4 node(vec2 uv) {
    return vec4(vec3(clamp(0.5 - 0.5 * gap(uv).r / range, 0.0, 1.0)), 1.0);
}

/*{
  "doc": "Twists a disc of a picture, most in the middle and not at all at the rim.",
  "inputs": {
    "source": { "type": "image", "gain": 1, "identity": "angle == 0.0", "doc": "The picture" },
    "angle":  { "type": "float", "default": 180, "min": -1440, "max": 1440, "doc": "Degrees that the middle turns, clockwise; it falls with the square of the way to the rim" },
    "center": { "type": "vec2", "default": 0.5, "min": 0, "max": 1, "doc": "In uv" },
    "radius": { "type": "float", "default": { "formula": "0.5 / max(px.x, px.y)" }, "min": 0, "max": 2048, "doc": "In px" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec2 p = (uv - center) / px;
    float inside = max(1.0 - length(p) / max(radius, 1e-6), 0.0);
    float twist = radians(angle) * inside * inside;
    return source(center + along_axis(p, vec2(cos(twist), sin(twist))) * px);
}

/*{
  "doc": "Pulls red and blue apart, as a cheap lens does.",
  "inputs": {
    "source": { "type": "image", "gain": "source_opaque ? 1 : 1e9", "identity": "source_opaque && offset == vec2(0.0) && radial == 0.0", "doc": "The picture" },
    "offset": { "type": "vec2", "default": 0, "min": -32, "max": 32, "doc": "Px that red moves; blue moves the other way" },
    "radial": { "type": "float", "default": 0, "min": -32, "max": 32, "doc": "Px that red moves outwards at the frame's edge" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec2 shift = (offset + radial * (2.0 * uv - 1.0)) * px;
    vec4 red = source(uv - shift);
    vec4 green = source(uv);
    vec4 blue = source(uv + shift);
    return unpremultiply(vec4(red.r * red.a, green.g * green.a, blue.b * blue.a, max(red.a, max(green.a, blue.a))));
}

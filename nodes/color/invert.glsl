/*{
  "doc": "Makes a negative: each value becomes 1 less itself.",
  "inputs": {
    "source":   { "type": "image", "gain": "max(abs(1.0 - 2.0 * amount), 1.0)", "identity": "amount == 0.0", "doc": "The picture" },
    "amount":   { "type": "float", "default": 1, "min": 0, "max": 1, "doc": "0 leaves the picture as it is" },
    "channels": { "type": "enum", "choices": ["color", "alpha"], "doc": "What is inverted" }
  },
  "opaque": "source_opaque && channels == channels_color",
  "unit": "source_unit && amount >= 0.0 && amount <= 1.0"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec4 inverse = mix(color, 1.0 - color, amount);
    if (channels == channels_alpha) return vec4(color.rgb, inverse.a);
    else return vec4(inverse.rgb, color.a);
}

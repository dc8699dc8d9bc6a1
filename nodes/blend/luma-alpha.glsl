/*{
  "doc": "Makes dark parts transparent. It stands in for `lighter-color` where the backdrop cannot be read.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "threshold": { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "Luma at or below this is fully transparent" }
  },
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    float brightness = luma(color.rgb);
    return vec4(color.rgb, brightness > threshold ? color.a * clamp(brightness, 0.0, 1.0) : 0.0);
}

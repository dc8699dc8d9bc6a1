/*{
  "doc": "Pushes a picture's colour away from a blurred copy.",
  "inputs": {
    "source":    { "type": "image", "identity": "amount == 0.0", "doc": "The picture" },
    "blurred":   { "type": "vec3", "doc": "The same, blurred" },
    "amount":    { "type": "float", "doc": "Multiplies the difference" },
    "threshold": { "type": "float", "doc": "Is taken off the difference first" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec3 detail = color.rgb - blurred;
    return vec4(color.rgb + (detail - clamp(detail, -threshold, threshold)) * amount, color.a);
}

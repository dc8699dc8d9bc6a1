/*{
  "doc": "The light that a picture gives off above a threshold, on black.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "threshold": { "type": "float", "doc": "On the brightest channel" },
    "softness":  { "type": "float", "doc": "The width of the step" }
  },
  "opaque": true
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    float share = smoothstep(0.0, 1.0, (highest(color.rgb) - threshold) / max(softness, 1e-6));
    return vec4(max(color.rgb, 0.0) * (share * clamp(color.a, 0.0, 1.0)), 1.0);
}

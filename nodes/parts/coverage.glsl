/*{
  "doc": "A picture's alpha, or its luma over black, as grey.",
  "inputs": {
    "source":  { "type": "image", "doc": "The picture" },
    "channel": { "type": "enum", "choices": ["alpha", "luma"], "doc": "Which" }
  },
  "opaque": true
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    return vec4(vec3(channel == channel_luma ? luma(color.rgb) * color.a : color.a), 1.0);
}

/*{
  "doc": "Pushes a picture about by another: red moves it right, and green down.",
  "inputs": {
    "source":  { "type": "image", "gain": 1, "reach": "abs(amount) * px", "identity": "amount == vec2(0.0)", "doc": "The picture to push" },
    "map":     { "type": "image", "doc": "The push, such as `noise` with `rg` channels. Transparent parts push less" },
    "amount":  { "type": "vec2", "default": 16, "min": -256, "max": 256, "doc": "Px moved where the map is 1 above `neutral`, which is the most that counts" },
    "neutral": { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "The map's value that moves nothing" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec4 push = map(uv);
    return source(uv - clamp((push.rg - neutral) * push.a, -1.0, 1.0) * amount * px);
}

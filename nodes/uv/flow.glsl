/*{
  "doc": "Streams a picture along a flow map for ever, by fading between two copies that each slide a little way.",
  "inputs": {
    "source": { "type": "image", "gain": "source_opaque ? 1 : 1e9", "reach": "0.5 * abs(amount) * px", "doc": "The picture" },
    "map":    { "type": "image", "doc": "Red flows right and green down; 0.5 is still, and so is what is transparent" },
    "amount": { "type": "vec2", "default": 32, "min": -256, "max": 256, "doc": "Px that a copy slides in one cycle, where the map is 1" },
    "speed":  { "type": "float", "default": 0.5, "min": 0, "max": 4, "doc": "Cycles a second; a whole number of them in the duration loops" },
    "phase":  { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "Cycles ahead; wire in a noise to hide the pulse" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    float cycle = fract(speed * time);
    vec4 stream = map(uv);
    vec2 slide = clamp((2.0 * stream.rg - 1.0) * stream.a, -1.0, 1.0) * amount * px;
    float first = fract(cycle + phase + 0.5) - 0.5;
    float second = fract(cycle + phase) - 0.5;
    return mix_colors(source(uv - slide * first), source(uv - slide * second), 2.0 * abs(first));
}

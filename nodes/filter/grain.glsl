/*{
  "doc": "Adds film grain that changes from frame to frame. A little of it also hides banding.",
  "inputs": {
    "source":     { "type": "image", "identity": "amount == 0.0", "doc": "The picture" },
    "amount":     { "type": "float", "default": 0.05, "min": 0, "max": 0.5, "doc": "The grain's standard deviation" },
    "size":       { "type": "float", "default": 1, "min": 1, "max": 16, "doc": "Px across a grain" },
    "saturation": { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "0 is grey grain, and 1 has unrelated red, green and blue" },
    "rate":       { "type": "float", "default": { "formula": "fps" }, "min": 0, "max": 60, "doc": "New patterns a second; 0 holds still" },
    "seed":       { "type": "int", "default": 0, "min": 0, "max": 9999, "doc": "Picks another pattern" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    float pattern = mod(floor(time * rate + 1e-6), 1048576.0);
    uint bits = cell_bits(floor(uv / (px * max(size, 1e-3))), random_key(seed, int(pattern)));
    // The difference of two even spreads is a triangle about 0, whose variance is 1/6.
    vec4 noise = (random_bytes(bits) - random_bytes(scramble(bits + uint(1)))) * sqrt(6.0);
    float colored = clamp(saturation, 0.0, 1.0);
    vec2 shares = amount * sqrt(vec2(1.0 - colored, colored));
    vec4 color = source(uv);
    return vec4(color.rgb + noise.a * shares.x + noise.rgb * shares.y, color.a);
}

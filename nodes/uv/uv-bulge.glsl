/*{
  "doc": "Swells the disc that fits the frame, so that a flat picture looks wrapped on a ball.",
  "inputs": {
    "source": { "type": "image", "gain": 1, "identity": "amount == 0.0", "doc": "The picture to bend" },
    "amount": { "type": "float", "default": 1, "min": 0, "max": 2, "doc": "0 is flat, and 1 a half sphere" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float r = max(length(p), 1e-6);
    float bent = mix(r, arc_sine(min(r, 1.0)) * 0.63661977, amount);
    return source(r < 1.0 ? 0.5 + 0.5 * p * bent / r : uv);
}

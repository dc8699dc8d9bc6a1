/*{
  "doc": "Multiplies two pictures, colour by colour and alpha by alpha.",
  "inputs": {
    "a":          { "type": "image", "gain": "b_unit ? abs(gain) + abs(alpha_gain) : 1e9", "doc": "One picture" },
    "b":          { "type": "image", "gain": "a_unit ? abs(gain) + abs(alpha_gain) : 1e9", "doc": "The other" },
    "gain":       { "type": "float", "default": 1, "min": 0, "max": 8, "doc": "Multiplies the colour; 2 keeps mid greys as bright" },
    "alpha_gain": { "type": "float", "default": 1, "min": 0, "max": 8, "doc": "Multiplies the alpha" }
  },
  "opaque": "a_opaque && b_opaque && alpha_gain >= 1.0",
  "unit": "a_unit && b_unit && gain >= 0.0 && gain <= 1.0"
}*/
vec4 node(vec2 uv) {
    vec4 product = a(uv) * b(uv);
    return vec4(product.rgb * gain, clamp(product.a * alpha_gain, 0.0, 1.0));
}

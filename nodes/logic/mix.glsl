/*{
  "doc": "Fades from a to b. Colour is weighted by alpha, so hidden colour never shows.",
  "inputs": {
    "a":      { "type": "image", "gain": "a_opaque && b_opaque ? 1 : 1e9", "identity": "a_opaque && amount <= 0.0", "doc": "The picture at 0" },
    "b":      { "type": "image", "gain": "a_opaque && b_opaque ? 1 : 1e9", "identity": "b_opaque && amount >= 1.0", "doc": "The picture at 1" },
    "amount": { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "Kept in 0..1; a picture gives its red, and \"@name.a\" its alpha" }
  },
  "opaque": "a_opaque && b_opaque",
  "unit": "a_unit && b_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    float share = clamp(amount, 0.0, 1.0);
    if (a_opaque && b_opaque) return vec4(mix(a(uv).rgb, b(uv).rgb, share), 1.0);
    else return mix_colors(a(uv), b(uv), share);
}

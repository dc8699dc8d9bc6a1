/*{
  "doc": "The mean of two pictures, one a little before now and one as far after.",
  "inputs": {
    "early": { "type": "image", "time": "time - gap", "gain": "early_opaque && late_opaque ? 0.5 : 1e9", "identity": "gap == 0.0", "doc": "A picture" },
    "late":  { "type": "image", "time": "time + gap", "gain": "early_opaque && late_opaque ? 0.5 : 1e9", "doc": "The same picture" },
    "gap":   { "type": "float", "fixed": true, "doc": "Seconds from now" }
  },
  "opaque": "early_opaque && late_opaque",
  "unit": "early_unit && late_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    if (early_opaque && late_opaque) return 0.5 * (early(uv) + late(uv));
    else return mix_colors(early(uv), late(uv), 0.5);
}

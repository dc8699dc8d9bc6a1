/*{
  "doc": "Changes exposure and contrast in linear light, as a camera would. Values past 1 are kept, for `bloom` and `tone-map`.",
  "inputs": {
    "source":   { "type": "image", "doc": "The picture" },
    "stops":    { "type": "vec3", "default": 0, "min": -6, "max": 6, "doc": "Each doubles the light; three numbers also set the white balance" },
    "contrast": { "type": "float", "default": 1, "min": 0.1, "max": 4, "doc": "Multiplies each value's distance, in stops, from 18% grey" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    vec3 factor = exp2(stops);
    vec4 color = source(uv);
    vec3 light = srgb_to_linear(color.rgb) * factor;
    if (contrast != 1.0) light = 0.18 * pow(max(light / 0.18, 1e-30), vec3(contrast));
    return vec4(linear_to_srgb(light), color.a);
}

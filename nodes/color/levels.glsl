/*{
  "doc": "Stretches a range of values to another, with a gamma between. Each setting is one number, or one for each of red, green and blue.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "in_black":  { "type": "vec3", "default": 0, "min": 0, "max": 1, "doc": "This value, and any below, becomes `out_black`" },
    "in_white":  { "type": "vec3", "default": 1, "min": 0, "max": 1, "doc": "This value, and any above, becomes `out_white`" },
    "gamma":     { "type": "vec3", "default": 1, "min": 0.1, "max": 10, "doc": "Above 1 brightens the values between" },
    "out_black": { "type": "vec3", "default": 0, "min": 0, "max": 1, "doc": "The result at the dark end" },
    "out_white": { "type": "vec3", "default": 1, "min": 0, "max": 1, "doc": "The result at the light end" },
    "channels":  { "type": "enum", "choices": ["color", "alpha"], "doc": "`alpha` hardens, chokes or spreads a soft edge instead" }
  },
  "opaque": "source_opaque && channels == channels_color"
}*/
vec4 node(vec2 uv) {
    vec3 span = in_white - in_black;
    vec3 slope = 1.0 / (span + 1e-9 * step(abs(span), vec3(0.0)));
    vec3 exponent = 1.0 / max(gamma, 1e-3);
    vec4 color = source(uv);
    vec3 along = clamp(((channels == channels_alpha ? color.aaa : color.rgb) - in_black) * slope, 0.0, 1.0);
    if (exponent != vec3(1.0)) along = pow(along, exponent);
    vec3 leveled = mix(out_black, out_white, along);
    if (channels == channels_alpha) return vec4(color.rgb, leveled.r);
    else return vec4(leveled, color.a);
}

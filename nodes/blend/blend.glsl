/*{
  "doc": "Puts a over b, by W3C Compositing and Blending Level 1.",
  "inputs": {
    "a":       { "type": "image", "layer": true, "gain": "a_opaque && b_opaque && mode != mode_color_dodge && mode != mode_color_burn && (mode < mode_hard_light || mode > mode_luminosity) ? (mode == mode_overlay ? 2 : 1) : 1e9", "doc": "The top layer" },
    "b":       { "type": "image", "gain": "b_opaque && mode != mode_color_dodge && mode != mode_color_burn && (mode < mode_hard_light || mode > mode_luminosity) ? (mode == mode_overlay ? 2 : 1) : 1e9", "doc": "The backdrop" },
    "mode":    { "type": "enum", "doc": "How the colours mix where both layers show",
                 "choices": ["normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
                             "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
                             "add", "subtract", "lighter-color", "darker-color"] },
    "opacity": { "type": "float", "default": 1, "min": 0, "max": 1, "doc": "Multiplies the top layer's alpha" }
  },
  "opaque": "b_opaque || (a_opaque && opacity >= 1.0)",
  "unit": true
}*/
vec3 hard_light(vec3 top, vec3 under) {
    return mix(2.0 * top * under, 1.0 - 2.0 * (1.0 - top) * (1.0 - under), step(0.5, top));
}

vec3 soft_light(vec3 top, vec3 under) {
    vec3 lifted = mix(((16.0 * under - 12.0) * under + 4.0) * under, sqrt(under), step(0.25, under));
    return under + (2.0 * top - 1.0) * mix(under * (1.0 - under), lifted - under, step(0.5, top));
}

vec3 dodge(vec3 top, vec3 under) {
    return min(under / max(1.0 - top, 1e-6), 1.0);
}

vec3 with_luma(vec3 c, float wanted) {
    vec3 tint = c - luma(c);
    float room = min(wanted / max(-lowest(tint), 1e-6), (1.0 - wanted) / max(highest(tint), 1e-6));
    return wanted + tint * min(room, 1.0);
}

vec3 with_saturation_of(vec3 c, vec3 other) {
    float range = highest(c) - lowest(c);
    return (c - lowest(c)) * (range > 1e-6 ? (highest(other) - lowest(other)) / range : 0.0);
}

vec4 node(vec2 uv) {
    vec4 over = clamp(a(uv), 0.0, 1.0);
    vec4 back = clamp(b(uv), 0.0, 1.0);
    vec3 top = over.rgb;
    vec3 under = back.rgb;
    vec3 mixed = top;
    if (mode == mode_multiply) mixed = top * under;
    if (mode == mode_screen) mixed = top + under - top * under;
    if (mode == mode_overlay) mixed = hard_light(under, top);
    if (mode == mode_darken) mixed = min(top, under);
    if (mode == mode_lighten) mixed = max(top, under);
    if (mode == mode_color_dodge) mixed = dodge(top, under);
    if (mode == mode_color_burn) mixed = 1.0 - dodge(1.0 - top, 1.0 - under);
    if (mode == mode_hard_light) mixed = hard_light(top, under);
    if (mode == mode_soft_light) mixed = soft_light(top, under);
    if (mode == mode_difference) mixed = abs(top - under);
    if (mode == mode_exclusion) mixed = top + under - 2.0 * top * under;
    if (mode == mode_hue) mixed = with_luma(with_saturation_of(top, under), luma(under));
    if (mode == mode_saturation) mixed = with_luma(with_saturation_of(under, top), luma(under));
    if (mode == mode_color) mixed = with_luma(top, luma(under));
    if (mode == mode_luminosity) mixed = with_luma(under, luma(top));
    if (mode == mode_add) mixed = min(top + under, 1.0);
    if (mode == mode_subtract) mixed = max(under - top, 0.0);
    if (mode == mode_lighter_color) mixed = luma(top - under) > 0.0 ? top : under;
    if (mode == mode_darker_color) mixed = luma(top - under) < 0.0 ? top : under;

    float cover = over.a * clamp(opacity, 0.0, 1.0);
    if (b_opaque) return vec4(mix(under, mixed, cover), 1.0);
    else return unpremultiply(mix(premultiply(back), vec4(mix(top, mixed, back.a), 1.0), cover));
}

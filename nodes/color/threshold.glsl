/*{
  "doc": "Makes a picture black where it is below a level, and white from there up.",
  "inputs": {
    "source":   { "type": "image", "doc": "The picture" },
    "level":    { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "Where black turns to white" },
    "softness": { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "The width of a smooth step, centred on the level" },
    "channels": { "type": "enum", "choices": ["luma", "color", "alpha"], "doc": "`color` cuts red, green and blue apart; `alpha` cuts only alpha" }
  },
  "opaque": "source_opaque && channels != channels_alpha",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec4 values = color;
    if (channels == channels_luma) values = vec4(luma(color.rgb));
    // The slack keeps a grey that is exactly at the level on the white side, however it was rounded.
    vec4 cut = smoothstep(-0.5, 0.5, (values - level + 2e-4) / max(softness, 1e-9));
    if (channels == channels_alpha) return vec4(color.rgb, cut.a);
    else return vec4(cut.rgb, color.a);
}

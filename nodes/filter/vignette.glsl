/*{
  "doc": "Darkens or tints a picture towards its corners.",
  "inputs": {
    "source":    { "type": "image", "identity": "amount == 0.0", "doc": "The picture" },
    "amount":    { "type": "float", "default": 0.6, "min": 0, "max": 1, "doc": "How much of the colour shows at full strength" },
    "radius":    { "type": "float", "default": 0.35, "min": 0, "max": 1, "doc": "Where it starts; 1 is as far as a corner is from the middle" },
    "softness":  { "type": "float", "default": 0.65, "min": 0, "max": 1, "doc": "How much further out it reaches full strength" },
    "roundness": { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "0 has the frame's proportions, and 1 is a circle" },
    "center":    { "type": "vec2", "default": 0.5, "min": 0, "max": 1, "doc": "In uv" },
    "color":     { "type": "color", "default": "#000000", "doc": "What the picture fades to" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    vec2 scale = mix(vec2(sqrt(2.0)), 2.0 * px.yx / length(px), roundness);
    float fade = smoothstep(0.0, 1.0, (length((uv - center) * scale) - radius) / max(softness, 1e-4));
    vec4 picture = source(uv);
    return vec4(mix(picture.rgb, color.rgb, fade * amount * color.a), picture.a);
}

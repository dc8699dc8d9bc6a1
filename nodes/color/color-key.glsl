/*{
  "doc": "Makes one colour transparent: a sprite's magenta ground, or a green screen.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "key":       { "type": "color", "default": "#00ff00", "doc": "The colour to remove" },
    "tolerance": { "type": "float", "default": 0.1, "min": 0, "max": 1, "doc": "Colours this near to the key vanish" },
    "softness":  { "type": "float", "default": 0.1, "min": 0, "max": 1, "doc": "They fade back in over this much more distance" },
    "metric":    { "type": "enum", "choices": ["rgb", "chroma"], "doc": "`chroma` ignores brightness, for an unevenly lit screen" },
    "despill":   { "type": "float", "default": 1, "min": 0, "max": 1, "doc": "How much of the key is taken out of half-transparent colours" }
  }
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec3 apart = color.rgb - key.rgb;
    if (metric == metric_chroma) apart -= luma(apart);
    // Half an 8-bit step of slack lets a tolerance of 0 match a colour from a file.
    float kept = clamp((length(apart) - tolerance - 0.002) / max(softness, 1e-6), 0.0, 1.0);
    // A half-transparent colour is taken for a mix with the key, and unmixed no further than 0..1 allows.
    vec3 unmixed = clamp(key.rgb + (color.rgb - key.rgb) / max(kept, 1e-3), min(color.rgb, 0.0), max(color.rgb, 1.0));
    return vec4(mix(color.rgb, unmixed, despill), color.a * kept);
}

/*{
  "doc": "Rolls light that is brighter than white into 0..1, so that it keeps its detail.",
  "inputs": {
    "source":   { "type": "image", "doc": "The picture" },
    "curve":    { "type": "enum", "choices": ["aces", "reinhard", "shoulder"],
                  "doc": "`aces` is filmic, `reinhard` is x / (1 + x), and `shoulder` changes nothing below half of white's light" },
    "stops":    { "type": "float", "default": 0, "min": -6, "max": 6, "doc": "Exposure, applied first" },
    "encoding": { "type": "enum", "choices": ["srgb", "linear"], "doc": "What the source holds; the result is always sRGB" }
  },
  "opaque": "source_opaque",
  "unit": "source_opaque || source_unit"
}*/
vec4 node(vec2 uv) {
    float factor = exp2(stops);
    vec4 color = source(uv);
    vec3 x = color.rgb;
    if (encoding == encoding_srgb) x = srgb_to_linear(x);
    x = clamp(x * factor, 0.0, 1e6);
    vec3 mapped = x / (1.0 + x);
    // Krzysztof Narkowicz's fit of the ACES curve.
    if (curve == curve_aces) mapped = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    if (curve == curve_shoulder) mapped = min(x, 1.0 - 0.25 / max(x, 0.5));
    return vec4(min(linear_to_srgb(mapped), 1.0), color.a);
}

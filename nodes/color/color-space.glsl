/*{
  "doc": "Converts colours between sRGB, linear light, HSV and Oklab. Blur or add between two of these to mix light as a lens does.",
  "inputs": {
    "source": { "type": "image", "identity": "from == to", "doc": "The picture" },
    "from":   { "type": "enum", "choices": ["srgb", "linear", "hsv", "oklab"], "doc": "What the source holds; hue is in turns, 0..1" },
    "to":     { "type": "enum", "choices": ["srgb", "linear", "hsv", "oklab"], "doc": "What the result holds" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    if (from == to) return color;
    vec3 c = color.rgb;
    if (from == from_linear) c = linear_to_srgb(c);
    if (from == from_hsv) c = c.z * mix(vec3(1.0), pure_hue(c.x), c.y);
    if (from == from_oklab) c = oklab_to_srgb(c);
    if (to == to_linear) c = srgb_to_linear(c);
    if (to == to_hsv) c = vec3(hue_of(c), (highest(c) - lowest(c)) / max(highest(c), 1e-9), highest(c));
    if (to == to_oklab) c = srgb_to_oklab(c);
    return vec4(c, color.a);
}

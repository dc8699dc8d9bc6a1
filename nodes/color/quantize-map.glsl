/*{
  "doc": "Snaps alpha as `palette-quantize` does and keeps the colour, so that a normal or depth map has its sprite's outline.",
  "inputs": {
    "source":       { "type": "image", "doc": "The map" },
    "alpha_levels": { "type": "int", "default": 0, "min": 0, "max": 16, "doc": "Steps of alpha; 0 leaves alpha as it is" },
    "is_normal":    { "type": "bool", "default": false, "doc": "Takes the colour for a normal, and makes it one long again after averaging" }
  }
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec3 normal = color.rgb * 2.0 - 1.0;
    if (is_normal) color.rgb = normal / max(length(normal), 1e-6) * 0.5 + 0.5;
    if (alpha_levels > 1) color.a = floor(color.a * float(alpha_levels - 1) + 0.5) / float(alpha_levels - 1);
    return color;
}

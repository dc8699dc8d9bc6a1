/*{
  "doc": "Adds the mean of three pictures of light. Over a transparent ground the light brings its own alpha.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "near":      { "type": "vec3", "doc": "Light" },
    "middle":    { "type": "vec3", "doc": "Light" },
    "far":       { "type": "vec3", "doc": "Light" },
    "tint":      { "type": "color", "doc": "Multiplies the light" },
    "intensity": { "type": "float", "doc": "Likewise" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    vec3 light = (near + middle + far) * tint.rgb * (tint.a * intensity / 3.0);
    vec4 color = source(uv);
    if (source_opaque) return vec4(color.rgb + light, 1.0);
    else return unpremultiply(vec4(color.rgb * color.a + light, mix(clamp(highest(light), 0.0, 1.0), 1.0, color.a)));
}

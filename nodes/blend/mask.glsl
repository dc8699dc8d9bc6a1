/*{
  "doc": "Multiplies a picture's alpha by a number, which may itself be a picture.",
  "inputs": {
    "source": { "type": "image", "gain": 1, "identity": "mask == (invert ? 0.0 : 1.0)", "doc": "The picture" },
    "mask":   { "type": "float", "default": 1, "min": 0, "max": 1, "doc": "1 keeps and 0 hides; a picture gives its red, and \"@name.a\" its alpha" },
    "invert": { "type": "bool", "default": false, "doc": "Hides where the mask is 1 instead" }
  },
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    float kept = clamp(invert ? 1.0 - mask : mask, 0.0, 1.0);
    return source(uv) * vec4(1.0, 1.0, 1.0, kept);
}

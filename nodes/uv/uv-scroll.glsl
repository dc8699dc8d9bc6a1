/*{
  "doc": "Slides and scales a picture. Textures upstream repeat, unless they say otherwise.",
  "inputs": {
    "source": { "type": "image", "repeats": "drift", "gain": 1, "identity": "speed == vec2(0.0) && offset == vec2(0.0) && scale == vec2(1.0)", "doc": "The picture to scroll" },
    "speed":  { "type": "vec2", "default": 0, "min": -2, "max": 2, "doc": "In uv a second; the picture moves the other way" },
    "offset": { "type": "vec2", "default": 0, "min": -1, "max": 1, "doc": "In uv" },
    "scale":  { "type": "vec2", "default": 1, "min": 0, "max": 16, "doc": "How many times the source fits across" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    vec2 drift = speed * time;
    return source(uv * scale + offset + drift);
}

/*{
  "doc": "Merges channels into a picture, or replaces some of a picture's. A wire splits them: \"@name.g\" is the green of `name`.",
  "inputs": {
    "source": { "type": "image", "default": "#000000", "gain": 1, "doc": "Gives each channel that is not set below" },
    "red":    { "type": "float", "min": 0, "max": 1, "doc": "A number, or a wire such as \"@name.b\"" },
    "green":  { "type": "float", "min": 0, "max": 1, "doc": "Likewise" },
    "blue":   { "type": "float", "min": 0, "max": 1, "doc": "Likewise" },
    "alpha":  { "type": "float", "min": 0, "max": 1, "doc": "Likewise" }
  },
  "opaque": "alpha_given ? alpha == 1.0 : source_opaque"
}*/
vec4 node(vec2 uv) {
    vec4 color = source(uv);
    return vec4(red_given ? red : color.r, green_given ? green : color.g, blue_given ? blue : color.b,
                alpha_given ? alpha : color.a);
}

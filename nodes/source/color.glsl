/*{
  "doc": "One colour everywhere.",
  "inputs": {
    "value": { "type": "image", "default": "#ffffff", "identity": true, "doc": "A colour, a number for grey, or a picture to pass on" }
  }
}*/
vec4 node(vec2 uv) {
    return value(uv);
}

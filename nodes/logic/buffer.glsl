/*{
  "doc": "Draws a picture's unit square at a stated size, and reads that like a texture: for low resolution, or to compute something costly once.",
  "inputs": {
    "source": { "type": "image", "buffer": "size", "wrap": "wrap", "filter": "filter", "alpha": "alpha", "identity": true, "doc": "The picture" },
    "size":   { "type": "vec2", "default": { "formula": "1.0 / px" }, "min": 1, "max": 8192, "fixed": true, "doc": "Width and height in texels, whatever the output's size; unset, the graph's own size" },
    "filter": { "type": "enum", "choices": ["linear", "nearest"], "doc": "`nearest` keeps the texels square" },
    "wrap":   { "type": "enum", "choices": ["auto", "clamp", "repeat", "mirror"], "doc": "As for `texture`" },
    "alpha":  { "type": "enum", "choices": ["coverage", "data"], "doc": "As for `texture`" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

/*{
  "doc": "What a persistent buffer of an ISF shader held at the end of the last frame.",
  "inputs": {
    "source": { "type": "image", "previous": true, "buffer": "size", "wrap": "clamp", "alpha": "data", "identity": true, "doc": "The buffer" },
    "size":   { "type": "vec2", "default": 1, "doc": "In texels" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

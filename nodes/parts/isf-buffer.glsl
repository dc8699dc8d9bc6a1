/*{
  "doc": "A picture as an ISF shader reads it: a texture whose edges are held and whose channels are filtered apart.",
  "inputs": {
    "source": { "type": "image", "buffer": "size", "wrap": "clamp", "alpha": "data", "identity": true, "doc": "The picture" },
    "size":   { "type": "vec2", "default": 1, "doc": "In texels" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

/*{
  "doc": "A picture file, stretched over the unit square.",
  "inputs": {
    "file":   { "type": "texture", "wrap": "wrap", "filter": "filter", "alpha": "alpha", "identity": true, "doc": "The picture" },
    "wrap":   { "type": "enum", "choices": ["auto", "clamp", "repeat", "mirror"], "doc": "What lies beyond its edges; `auto` repeats under a `uv-scroll`, and clamps elsewhere" },
    "filter": { "type": "enum", "choices": ["smooth", "linear", "nearest"], "doc": "`smooth` also averages when the picture is shrunk" },
    "alpha":  { "type": "enum", "choices": ["coverage", "data"], "doc": "`data` filters the four channels apart, and keeps colour under zero alpha" }
  }
}*/
vec4 node(vec2 uv) {
    return file(uv);
}

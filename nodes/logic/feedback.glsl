/*{
  "doc": "The previous frame of its source, which may be downstream of it: for trails, fire and ripples. It is transparent at frame 0, steps at the graph's fps, and its time cannot be remapped.",
  "inputs": {
    "source": { "type": "image", "previous": true, "buffer": "size_given ? size : vec2(0.0)", "wrap": "wrap", "filter": "filter", "alpha": "alpha", "identity": true,
                "doc": "The picture to remember; this wire may close a cycle" },
    "size":   { "type": "vec2", "default": 256, "min": 1, "max": 8192, "fixed": true, "doc": "Texels kept across and down, so that a simulation is the same at any output size; unset, the output's size" },
    "filter": { "type": "enum", "choices": ["linear", "nearest"], "doc": "`nearest` keeps moved texels sharp" },
    "wrap":   { "type": "enum", "choices": ["clamp", "repeat", "mirror"], "doc": "What lies beyond its edges" },
    "alpha":  { "type": "enum", "choices": ["coverage", "data"], "doc": "`data` keeps four separate numbers, for a simulation" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

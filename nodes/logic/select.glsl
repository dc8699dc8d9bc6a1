/*{
  "doc": "Picks one of up to eight pictures. For a condition, wire in a `math` comparison: it picks b where that holds.",
  "inputs": {
    "index": { "type": "int", "default": 0, "min": 0, "max": 7, "doc": "Which to show, from 0; a picture picks pixel by pixel" },
    "a":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index <= 0", "doc": "Shown at 0 and below" },
    "b":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 1", "doc": "Shown at 1" },
    "c":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 2", "doc": "Shown at 2" },
    "d":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 3", "doc": "Shown at 3" },
    "e":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 4", "doc": "Shown at 4" },
    "f":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 5", "doc": "Shown at 5" },
    "g":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index == 6", "doc": "Shown at 6" },
    "h":     { "type": "image", "default": "#00000000", "gain": 1, "identity": "index >= 7", "doc": "Shown at 7 and above" }
  },
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec4 color;
    if (index <= 0) color = a(uv);
    else if (index <= 1) color = b(uv);
    else if (index <= 2) color = c(uv);
    else if (index <= 3) color = d(uv);
    else if (index <= 4) color = e(uv);
    else if (index <= 5) color = f(uv);
    else if (index <= 6) color = g(uv);
    else color = h(uv);
    return color;
}

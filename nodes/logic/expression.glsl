/*{
  "doc": "One GLSL expression, such as `mix(a, b, x * sin(time))` or `a(uv.yx).rgb`. A float or bool gives grey, a vec2 or vec3 an opaque colour, and a vec4 has alpha.",
  "inputs": {
    "code": { "type": "text", "default": "a", "code": true, "doc": "It sees the inputs, `uv`, `time`, `px` and all else that a node file does" },
    "a":    { "type": "image", "default": 0, "doc": "A picture: `a` is its vec4 here, and `a(position)` elsewhere" },
    "b":    { "type": "image", "default": 0, "doc": "Another" },
    "c":    { "type": "image", "default": 0, "doc": "A third" },
    "d":    { "type": "image", "default": 0, "doc": "A fourth" },
    "x":    { "type": "float", "default": 0, "min": -1, "max": 1, "doc": "A number, for params and animation" },
    "y":    { "type": "float", "default": 0, "min": -1, "max": 1, "doc": "Another" },
    "z":    { "type": "float", "default": 0, "min": -1, "max": 1, "doc": "A third" }
  }
}*/
vec4 as_color(bool holds) {
    return vec4(vec3(holds ? 1.0 : 0.0), 1.0);
}

vec4 as_color(float grey) {
    return vec4(vec3(grey), 1.0);
}

vec4 as_color(vec2 pair) {
    return vec4(pair, 0.0, 1.0);
}

vec4 as_color(vec3 color) {
    return vec4(color, 1.0);
}

vec4 as_color(vec4 color) {
    return color;
}

vec4 node(vec2 uv) {
    return as_color(code);
}

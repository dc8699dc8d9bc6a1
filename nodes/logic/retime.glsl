/*{
  "doc": "Shifts or remaps the time of everything upstream, Lua and keyframes included. Feedback and a script's `update` refuse it.",
  "inputs": {
    "source": { "type": "image", "time": "(rate > 0.0 ? floor(time * rate + 1e-6) / rate : time) * speed - delay", "identity": true, "doc": "Shown as it is at time·speed − delay" },
    "time":   { "type": "float", "default": { "formula": "time" }, "fixed": true, "doc": "Seconds; give keyframes or Lua for any remap, or a number to freeze" },
    "speed":  { "type": "float", "default": 1, "fixed": true, "doc": "2 plays twice as fast, and -1 backwards" },
    "delay":  { "type": "float", "default": 0, "fixed": true, "doc": "Seconds that the source lags behind" },
    "rate":   { "type": "float", "default": 0, "min": 0, "max": 1000, "fixed": true, "doc": "Holds the picture, changing this many times a second, as stop motion does; 0 is smooth" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

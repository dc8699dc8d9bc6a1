/*{
  "doc": "Ripples a picture with a travelling sine wave.",
  "inputs": {
    "source":     { "type": "image", "gain": 1, "reach": "abs(amplitude) * px", "identity": "amplitude == 0.0", "doc": "The picture" },
    "kind":       { "type": "enum", "choices": ["sway", "squeeze", "ripple"], "doc": "`sway` moves it across the wave's path, as a flag does, `squeeze` along it, and `ripple` in rings from `center`" },
    "amplitude":  { "type": "float", "default": 8, "min": 0, "max": 128, "doc": "The most px that it moves" },
    "wavelength": { "type": "float", "default": 64, "min": 1, "max": 1024, "doc": "In px" },
    "direction":  { "type": "float", "default": 90, "min": -360, "max": 360, "doc": "Where the wave travels, in degrees clockwise from up" },
    "center":     { "type": "vec2", "default": 0.5, "min": 0, "max": 1, "doc": "Where it starts, in uv" },
    "speed":      { "type": "float", "default": 1, "min": -8, "max": 8, "doc": "Waves a second; a whole number of them in the duration loops" },
    "phase":      { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "Waves that it has travelled at time 0" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec4 node(vec2 uv) {
    float travelled = fract(speed * time + phase);
    float frequency = 1.0 / max(wavelength, 1e-3);
    vec2 path = vec2(sin(radians(direction)), -cos(radians(direction)));
    vec2 p = (uv - center) / px;
    float along = dot(p, path);
    vec2 push = path;
    if (kind == kind_sway) push = vec2(-path.y, path.x);
    if (kind == kind_ripple) {
        along = length(p);
        // It swells over the first quarter wave, or the middle would tear.
        push = p / max(along, 0.25 / frequency);
    }
    return source(uv - push * amplitude * sin(6.28318530718 * (along * frequency - travelled)) * px);
}

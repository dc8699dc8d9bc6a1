/*{
  "doc": "Keeps a rectangle of a picture, and makes the rest transparent.",
  "inputs": {
    "source":       { "type": "image", "gain": 1, "doc": "The picture" },
    "top_left":     { "type": "vec2", "default": 0, "min": 0, "max": 1, "doc": "In uv" },
    "bottom_right": { "type": "vec2", "default": 1, "min": 0, "max": 1, "doc": "In uv" },
    "feather":      { "type": "float", "default": 0, "min": 0, "max": 256, "doc": "Px over which it fades, inside the edge" },
    "zoom":         { "type": "bool", "default": false, "doc": "Stretches the rectangle over the frame" }
  },
  "unit": "source_unit",
  "bounds": "vec4(low - 4.0 * pixel, high + 4.0 * pixel)"
}*/
vec4 node(vec2 uv) {
    vec2 low = zoom ? vec2(0.0) : top_left;
    vec2 high = zoom ? vec2(1.0) : bottom_right;
    vec2 fade = max(feather, 0.0) * px;
    vec2 width = max(clamp(pixel_extent(uv_steps), vec2(1e-9), 8.0 * pixel), fade);
    vec2 inside = min(uv - low, high - uv) - 0.5 * fade;
    vec2 cover = clamp(min(inside / width + 0.5, (high - low) / width), 0.0, 1.0);
    if (zoom) return covering(source(top_left + uv * (bottom_right - top_left)), cover.x * cover.y);
    else return covering(source(uv), cover.x * cover.y);
}

/*{
  "doc": "A picture file in its own proportions, on a transparent ground. `texture` stretches one instead.",
  "inputs": {
    "file":   { "type": "texture", "wrap": "clamp", "filter": "filter", "doc": "The picture" },
    "fit":    { "type": "enum", "choices": ["fit", "fill", "actual"], "doc": "`fit` shows all of it, `fill` covers the frame, and `actual` gives each of its pixels one px" },
    "scale":  { "type": "float", "default": 1, "min": 0, "max": 8, "doc": "Multiplies that size" },
    "align":  { "type": "vec2", "default": 0.5, "min": 0, "max": 1, "doc": "[0, 0] puts it in the top left corner, and [1, 1] in the bottom right. `actual` rounds to a whole px" },
    "offset": { "type": "vec2", "default": 0, "min": -1024, "max": 1024, "doc": "Moves it from there, in px" },
    "filter": { "type": "enum", "choices": ["smooth", "linear", "nearest"], "doc": "As for `texture`; `nearest` also keeps the outline hard" }
  },
  "unit": "file_unit",
  "bounds": "vec4(corner - 4.0 * pixel, corner + extent + 4.0 * pixel)"
}*/
vec4 node(vec2 uv) {
    vec2 room = 1.0 / (px * file_size);
    float zoom = fit == fit_fit ? min(room.x, room.y) : (fit == fit_fill ? max(room.x, room.y) : 1.0);
    vec2 extent = max(zoom * scale, 1e-9) / room;
    vec2 slack = align * (1.0 - extent) / px;
    vec2 corner = ((fit == fit_actual ? floor(slack + 1e-3) : slack) + offset) * px;
    vec2 at = (uv - corner) / extent;
    vec2 width = vec2(0.0);
    if (filter != filter_nearest) width = min(pixel_extent(uv_steps), 8.0 * pixel) / extent;
    return covering(file(at), square_cover(at, width) * step(1e-6, scale));
}

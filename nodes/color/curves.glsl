/*{
  "doc": "Maps values through a smooth curve that never overshoots its five points. Each is one number, or one for each of red, green and blue.",
  "inputs": {
    "source":     { "type": "image", "doc": "The picture" },
    "black":      { "type": "vec3", "default": 0, "min": 0, "max": 1, "doc": "What 0 becomes" },
    "shadows":    { "type": "vec3", "default": 0.25, "min": 0, "max": 1, "doc": "What 0.25 becomes" },
    "midtones":   { "type": "vec3", "default": 0.5, "min": 0, "max": 1, "doc": "What 0.5 becomes" },
    "highlights": { "type": "vec3", "default": 0.75, "min": 0, "max": 1, "doc": "What 0.75 becomes" },
    "white":      { "type": "vec3", "default": 1, "min": 0, "max": 1, "doc": "What 1 becomes" },
    "points":     { "type": "gradient", "default": [], "doc": "[[value, result], ...]: any other curve, in straight lines, applied next; a result may be a colour" }
  },
  "opaque": "source_opaque"
}*/
// One cubic Hermite piece, as its rise so far: 0 before it, and `rise` after it.
vec3 piece(vec3 position, vec3 rise, vec3 first_slope, vec3 last_slope) {
    vec3 t = clamp(position, 0.0, 1.0);
    return t * (rise * t * (3.0 - 2.0 * t) + (1.0 - t) * (first_slope * (1.0 - t) - last_slope * t));
}

vec4 node(vec2 uv) {
    vec3 rise_1 = shadows - black;
    vec3 rise_2 = midtones - shadows;
    vec3 rise_3 = highlights - midtones;
    vec3 rise_4 = white - highlights;
    // The harmonic mean of two rises, and 0 at a peak, keeps each piece monotone.
    vec3 slope_1 = (rise_1 * abs(rise_2) + abs(rise_1) * rise_2) / (abs(rise_1) + abs(rise_2) + 1e-9);
    vec3 slope_2 = (rise_2 * abs(rise_3) + abs(rise_2) * rise_3) / (abs(rise_2) + abs(rise_3) + 1e-9);
    vec3 slope_3 = (rise_3 * abs(rise_4) + abs(rise_3) * rise_4) / (abs(rise_3) + abs(rise_4) + 1e-9);
    vec4 color = source(uv);
    vec3 at = 4.0 * color.rgb;
    vec3 curved = black + piece(at, rise_1, rise_1, slope_1) + piece(at - 1.0, rise_2, slope_1, slope_2) +
                  piece(at - 2.0, rise_3, slope_2, slope_3) + piece(at - 3.0, rise_4, slope_3, rise_4);
    if (points_count > 0) curved = vec3(points(curved.r).r, points(curved.g).g, points(curved.b).b);
    return vec4(curved, color.a);
}

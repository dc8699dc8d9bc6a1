/*{
  "doc": "An anti-aliased shape from its distance field. To join shapes, give one `\"result\": \"distance\"` and wire it to the next one's `other`.",
  "inputs": {
    "kind":      { "type": "enum", "choices": ["circle", "box", "polygon", "star", "ring", "cross", "line", "field"], "doc": "`field` draws the input of that name" },
    "center":    { "type": "vec2", "default": 0.5, "min": 0, "max": 1, "doc": "In uv" },
    "size":      { "type": "vec2", "default": { "formula": "0.75 / max(px.x, px.y)" }, "min": 0, "max": 2048, "doc": "Width and height in px. A polygon, star or ring fits a circle of this width" },
    "rotate":    { "type": "float", "default": 0, "min": -360, "max": 360, "doc": "Degrees, clockwise" },
    "sides":     { "type": "int", "default": 5, "min": 3, "max": 32, "doc": "A polygon's sides, or a star's tips" },
    "inner":     { "type": "float", "default": 0.45, "min": 0, "max": 1, "doc": "How far out a star's notches lie" },
    "thickness": { "type": "float", "default": 16, "min": 0, "max": 512, "doc": "Of a ring, a line or a cross's arms, in px" },
    "sweep":     { "type": "float", "default": 360, "min": 0, "max": 360, "doc": "Keeps this many degrees, clockwise from the top: a pie from a circle, an arc from a ring" },
    "start":     { "type": "vec2", "default": [0.25, 0.5], "min": 0, "max": 1, "doc": "One end of a line, in uv" },
    "end":       { "type": "vec2", "default": [0.75, 0.5], "min": 0, "max": 1, "doc": "The other" },
    "rounding":  { "type": "float", "default": 0, "min": 0, "max": 256, "doc": "The radius of the outer corners, in px; a `field` grows by it" },
    "field":     { "type": "float", "default": 0, "doc": "Signed distances in px, negative inside, for the `field` kind" },
    "other":     { "type": "float", "default": 0, "doc": "Another shape's distances, to combine with this one" },
    "combine":   { "type": "enum", "choices": ["union", "subtract", "intersect", "cut"], "doc": "`subtract` takes `other` out of this shape, and `cut` takes this shape out of `other`" },
    "smoothing": { "type": "float", "default": 0, "min": 0, "max": 256, "doc": "Px over which the two melt together" },
    "stroke":    { "type": "float", "default": 0, "min": 0, "max": 128, "doc": "Draws only a line of this many px, centred on the edge; 0 fills" },
    "feather":   { "type": "float", "default": 0, "min": 0, "max": 512, "doc": "Px over which the edge fades, half inside and half outside" },
    "color":     { "type": "color", "default": "#ffffff", "doc": "The paint, which may be a picture" },
    "result":    { "type": "enum", "choices": ["color", "mask", "distance"],
                   "doc": "`color` has a transparent ground, `mask` is white on black, and `distance` is in px, negative inside" }
  },
  "opaque": "result != result_color",
  "unit": "result == result_mask || (result == result_color && !color_given)",
  "bounds": "result != result_color || kind == kind_field || other_given ? vec4(-1e9, -1e9, 1e9, 1e9) : vec4(low - margin, high + margin)"
}*/
float faded(float gap, float width) {
    float cover = edge_cover(gap, width);
    if (feather_given) cover = mix(cover, cover * cover * (3.0 - 2.0 * cover), max(feather, 0.0) / width);
    return cover;
}

vec4 node(vec2 uv) {
    vec2 axis = vec2(cos(radians(rotate)), sin(radians(rotate)));
    vec2 radii = max(0.5 * size, 1e-4);
    float corner = clamp(rounding, 0.0, min(radii.x, radii.y));
    float arm = max(0.5 * thickness, 0.0);
    // The edge's blend has a limit, so that the bounds hold however far the shape is shrunk.
    float widest = 8.0 * max(pixel.x / px.x, pixel.y / px.y);
    vec2 margin = (0.5 * (max(stroke, 0.0) + max(feather, widest)) + (kind == kind_line ? arm : 0.0)) * px;
    vec2 turned = vec2(dot(abs(axis), radii), dot(abs(axis.yx), radii));
    bool is_round = kind == kind_polygon || kind == kind_star || kind == kind_ring;
    vec2 extent = (is_round ? radii.xx : turned) * px;
    float body = is_round ? radii.x : min(radii.x, radii.y);
    float narrowest = 2.0 * (kind == kind_line ? arm : (kind == kind_ring || kind == kind_cross ? min(arm, body) : body));
    vec2 low = kind == kind_line ? min(start, end) : center - extent;
    vec2 high = kind == kind_line ? max(start, end) : center + extent;

    vec2 p = along_axis((uv - center) / px, axis);
    float tips = float(max(sides, 2));
    float flat_side = cos(3.14159265359 / tips);
    float gap;
    if (kind == kind_circle) gap = ellipse_distance(p, radii);
    if (kind == kind_box) gap = box_distance(p, radii - corner) - corner;
    if (kind == kind_polygon) {
        float blunt = min(corner, radii.x * flat_side);
        gap = star_distance(p, max(radii.x - blunt / flat_side, 1e-4), tips, flat_side) - blunt;
    }
    if (kind == kind_star) gap = star_distance(p, max(radii.x - corner, 1e-4), tips, clamp(inner, 0.0, 1.0)) - corner;
    if (kind == kind_ring) gap = max(length(p) - radii.x, (radii.x > 2.0 * arm ? radii.x - 2.0 * arm : -1e9) - length(p));
    if (kind == kind_cross) {
        vec2 narrow = min(vec2(arm), radii);
        float tip = min(corner, arm);
        gap = min(box_distance(p, vec2(radii.x, narrow.y) - tip), box_distance(p, vec2(narrow.x, radii.y) - tip)) - tip;
    }
    if (kind == kind_line) gap = segment_distance(uv / px, start / px, end / px) - arm;
    if (kind == kind_field) gap = field - rounding;
    if (sweep_given) gap = max(gap, sweep >= 360.0 ? -1e9 : (sweep <= 0.0 ? 1e4 : wedge_distance(p, sweep / 360.0)));

    if (other_given) {
        if (combine == combine_union) gap = smooth_min(gap, other, smoothing);
        if (combine == combine_subtract) gap = -smooth_min(-gap, other, smoothing);
        if (combine == combine_intersect) gap = -smooth_min(-gap, -other, smoothing);
        if (combine == combine_cut) gap = -smooth_min(gap, -other, smoothing);
    }
    if (result == result_distance) return vec4(vec3(stroke > 0.0 ? abs(gap) - 0.5 * stroke : gap), 1.0);
    else {
        float width = max(clamp(pixel_width(uv_steps, px), 1e-6, widest), feather);
        float cover = faded(gap - 0.5 * max(stroke, 0.0), width);
        // Taking away the far edge keeps the weight of a line that is thinner than a pixel.
        if (stroke_given) cover -= stroke > 0.0 ? faded(gap + 0.5 * stroke, width) : 0.0;
        // Likewise a shape fades out as it narrows to nothing.
        if (kind != kind_field && !other_given) cover = min(cover, (narrowest + max(stroke, 0.0) + max(feather, 0.0)) / width);
        if (result == result_mask) return vec4(vec3(cover), 1.0);
        else return covering(color, cover);
    }
}

// Geometry in the picture's plane, where y points down.

// `p` as seen from axes that are turned clockwise until their x points along the unit vector `axis`.
vec2 along_axis(vec2 p, vec2 axis) {
    return vec2(dot(p, axis), p.y * axis.x - p.x * axis.y);
}

// Turns clockwise from straight up, in 0..1.
float clock_turns(vec2 p) {
    return fract(atan(p.x, 1e-20 - p.y) * 0.15915494309);
}

// The unit vector that lies so many turns clockwise from straight up.
vec2 clock_direction(float turns) {
    return vec2(sin(turns * 6.28318530718), -cos(turns * 6.28318530718));
}

// Rises from 0 to 1 and falls back, every 2.
vec2 mirror_repeat(vec2 p) {
    return 1.0 - abs(1.0 - 2.0 * fract(0.5 * p));
}

// How much of a pixel lies inside an edge. `gap` is its signed distance, and `width` that of the blend.
float edge_cover(float gap, float width) {
    return clamp(0.5 - gap / max(width, 1e-9), 0.0, 1.0);
}

// Signed distances from shapes about the origin: negative inside.

float segment_distance(vec2 p, vec2 start, vec2 end) {
    vec2 run = end - start;
    return length(p - start - run * clamp(dot(p - start, run) / max(dot(run, run), 1e-12), 0.0, 1.0));
}

float box_distance(vec2 p, vec2 radii) {
    vec2 beyond = abs(p) - radii;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

// Exact for a circle, and for an ellipse near its edge.
float ellipse_distance(vec2 p, vec2 radii) {
    vec2 scaled = (abs(p) + 1e-6) / radii;
    float level = length(scaled);
    return max(level * (level - 1.0) / length(scaled / radii), box_distance(p, radii));
}

// A tip points up. The notches lie at `inner` times the radius.
float star_distance(vec2 p, float radius, float tips, float inner) {
    vec2 folded = length(p) * clock_direction(abs(fract(clock_turns(p) * tips + 0.5) - 0.5) / tips);
    vec2 tip = vec2(0.0, -radius);
    vec2 notch = radius * inner * clock_direction(0.5 / tips);
    return segment_distance(folded, tip, notch) * (along_axis(folded - tip, notch - tip).y > 0.0 ? -1.0 : 1.0);
}

// A wedge that opens clockwise from straight up.
float wedge_distance(vec2 p, float turns) {
    vec2 side = clock_direction(turns);
    float gap = min(length(vec2(p.x, max(p.y, 0.0))), length(p - side * max(dot(p, side), 0.0)));
    bool is_inside = turns < 0.5 ? p.x > 0.0 && along_axis(p, side).y < 0.0 : p.x > 0.0 || along_axis(p, side).y < 0.0;
    return is_inside ? -gap : gap;
}

// The least of two distances, with the crease filled in where they differ by less than `smoothing`.
float smooth_min(float a, float b, float smoothing) {
    float overlap = max(smoothing - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * 0.25 / max(smoothing, 1e-9);
}

// How much of a pixel lies inside the unit square. `width` is the pixel's size along u and v.
float square_cover(vec2 at, vec2 width) {
    vec2 gap = abs(at - 0.5) - 0.5;
    return edge_cover(gap.x, width.x) * edge_cover(gap.y, width.y);
}

// The size along u and v of a pixel whose sides are `steps`.
vec2 pixel_extent(vec4 steps) {
    return sqrt(steps.xy * steps.xy + steps.zw * steps.zw);
}

// A disc of radius 1 at `gap` from its middle. `softness` is the part of the radius that fades, and `width` a pixel.
float soft_disc(float gap, float softness, float width) {
    float cover = clamp((1.0 + 0.5 * width - gap) / max(softness + width, 1e-6), 0.0, 1.0);
    // A disc smaller than a pixel grows faint, instead of flickering.
    return mix(cover, cover * cover * (3.0 - 2.0 * cover), softness) * min(2.0 / width, 1.0);
}

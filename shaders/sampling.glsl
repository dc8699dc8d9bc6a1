// `uv_steps` holds how far uv moves to the next output pixel across (xy) and down (zw).

float mip_level(vec4 steps, vec2 size) {
    vec4 texels = steps * size.xyxy;
    return 0.5 * log2(max(max(dot(texels.xy, texels.xy), dot(texels.zw, texels.zw)), 1.0));
}

// The steps after a map whose slopes along u and v are `slopes.xy` and `slopes.zw`.
vec4 turn_steps(vec4 steps, vec4 slopes) {
    return steps.xxzz * slopes.xyxy + steps.yyww * slopes.zwzw;
}

// The size of one output pixel, in units of which `unit` is one in uv: the width for an anti-aliased edge.
float pixel_width(vec4 steps, vec2 unit) {
    return max(length(steps.xy / unit), length(steps.zw / unit));
}

vec2 place_uv(vec2 uv, vec4 placement) {
    return uv * placement.xy + placement.zw;
}

// Filtering would spread one NaN or infinity over all that is near it.
vec4 finite_color(vec4 color) {
    vec4 size = abs(color);
    return vec4(size.r < 1e30 ? color.r : 0.0, size.g < 1e30 ? color.g : 0.0, size.b < 1e30 ? color.b : 0.0,
                size.a < 1e30 ? color.a : 0.0);
}

vec4 raster_texel(vec4 color) {
    return premultiply(finite_color(color));
}

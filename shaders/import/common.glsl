// What every imported shader sees in place of GLSL's own names. Its y runs upwards, and ours downwards.

// Code may compare gl_FragCoord with a pixel's centre, so the rounding that uv has been through is undone.
vec2 host_centered(vec2 position) {
    vec2 center = floor(position) + 0.5;
    return mix(position, center, lessThan(abs(position - center), vec2(0.002)));
}

vec2 host_resolution = floor(1.0 / pixel + 0.5);
vec4 host_gl_FragCoord = vec4(host_centered(vec2(host_uv.x, 1.0 - host_uv.y) * host_resolution), 0.5, 1.0);
vec4 host_gl_FragColor = vec4(0.0);

// A real discard would also drop whatever shares the pass.
bool host_is_discarded = false;
void host_discard() {
    host_is_discarded = true;
}

float host_dFdy(float value) { return -dFdy(value); }
vec2 host_dFdy(vec2 value) { return -dFdy(value); }
vec3 host_dFdy(vec3 value) { return -dFdy(value); }
vec4 host_dFdy(vec4 value) { return -dFdy(value); }

// Where a direction points on a panorama, which stands in for a cube map.
vec2 host_panorama(vec3 direction) {
    return vec2(atan(direction.x, -direction.z), 2.0 * asin(normalize(direction).y)) / radians(360.0) + 0.5;
}

// Only ISF has this, but images.glsl needs it.
vec2 host_isf_FragNormCoord = host_gl_FragCoord.xy / host_resolution;

// The ways to read an image, copied for each one with its number for _N. They rest on three generated functions:
// host_size, host_read and host_read_with, which is also told the steps to the neighbouring pixels.

vec4 host_textureLod_N(int image, vec2 at, float level) {
    return host_read_with_N(image, at, vec4(1.0, 0.0, 0.0, 1.0) * exp2(level) / host_size_N(image).xyxy);
}
vec4 host_textureLod_N(int image, vec3 direction, float level) {
    return host_textureLod_N(image, host_panorama(direction), level);
}
vec4 host_textureGrad_N(int image, vec2 at, vec2 across, vec2 up) {
    return host_read_with_N(image, at, vec4(across, up));
}
vec4 host_texture_N(int image, vec2 at) {
    return host_read_N(image, at);
}
vec4 host_texture_N(int image, vec2 at, float bias) {
    return host_textureGrad_N(image, at, dFdx(at) * exp2(bias), dFdy(at) * exp2(bias));
}
vec4 host_texture_N(int image, vec3 direction) {
    return host_textureLod_N(image, direction, 0.0);
}
vec4 host_texture2D_N(int image, vec2 at) {
    return host_texture_N(image, at);
}
vec4 host_texture2D_N(int image, vec2 at, float bias) {
    return host_texture_N(image, at, bias);
}
vec4 host_textureOffset_N(int image, vec2 at, ivec2 offset) {
    return host_read_N(image, at + vec2(offset) / host_size_N(image));
}
vec4 host_textureLodOffset_N(int image, vec2 at, float level, ivec2 offset) {
    return host_textureLod_N(image, at + vec2(offset) * exp2(level) / host_size_N(image), level);
}
ivec2 host_textureSize_N(int image, int level) {
    return max(ivec2(host_size_N(image)) >> level, 1);
}
vec4 host_texelFetch_N(int image, ivec2 texel, int level) {
    return host_textureLod_N(image, (vec2(texel) + 0.5) / vec2(host_textureSize_N(image, level)), float(level));
}
vec4 host_texelFetchOffset_N(int image, ivec2 texel, int level, ivec2 offset) {
    return host_texelFetch_N(image, texel + offset, level);
}

vec2 host_IMG_SIZE_N(int image) {
    return host_size_N(image);
}
vec4 host_IMG_NORM_PIXEL_N(int image, vec2 at) {
    return host_read_N(image, at);
}
vec4 host_IMG_PIXEL_N(int image, vec2 at) {
    return host_read_N(image, at / host_size_N(image));
}
vec4 host_texture2DRect_N(int image, vec2 at) {
    return host_IMG_PIXEL_N(image, at);
}
vec4 host_IMG_THIS_PIXEL_N(int image) {
    return host_read_with_N(image, host_isf_FragNormCoord, vec4(1.0, 0.0, 0.0, 1.0) / host_resolution.xyxy);
}
vec4 host_IMG_THIS_NORM_PIXEL_N(int image) {
    return host_IMG_THIS_PIXEL_N(image);
}

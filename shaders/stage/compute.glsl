uniform vec4 ow_grid; // xy: the place of the first texel on the grid; zw: one texel in uv
uniform ivec2 ow_first;

// A store outside the image does nothing.
void main() {
    ivec2 texel = ow_first + ivec2(gl_GlobalInvocationID.xy);
    imageStore(ow_result, texel, ow_shade((vec2(texel) + 0.5 + ow_grid.xy) * ow_grid.zw));
}

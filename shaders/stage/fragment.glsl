uniform vec4 ow_grid; // xy: the place of the first texel on the grid; zw: one texel in uv
out vec4 ow_result;

void main() {
    ow_result = ow_shade((gl_FragCoord.xy + ow_grid.xy) * ow_grid.zw);
}

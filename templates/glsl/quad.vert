#version 330 core
// Fills the viewport: draw four vertices as a triangle strip, with no buffers.

uniform bool ow_upright; // true for a window; false for a texture, whose first row is the picture's top
out vec2 ow_uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    ow_uv = vec2(corner.x, ow_upright ? 1.0 - corner.y : corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}

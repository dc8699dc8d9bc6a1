#version 330 core
// {{name}}, exported by Orbweave. manifest.json says what to bind.

in vec2 ow_uv; // (0, 0) is the top left corner
uniform float ow_seconds;
out vec4 ow_color;

{{code}}
void main() {
    ow_color = ow_effect(ow_uv, ow_seconds);
}

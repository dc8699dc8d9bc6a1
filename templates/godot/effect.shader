shader_type canvas_item;
{{mode}}// {{name}}, exported by Orbweave.

{{uniforms}}uniform float ow_time_scale = 1.0;
uniform float ow_time_offset = 0.0;

{{code}}

void fragment() {
    COLOR = ow_effect(UV, TIME * ow_time_scale + ow_time_offset);
}

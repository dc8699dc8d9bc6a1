/*{"ISFVSN": "2", "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "sound", "TYPE": "audio", "MAX": 4},
{"NAME": "cells", "TYPE": "long", "VALUES": [2, 4], "LABELS": ["two", "four"], "DEFAULT": 4}, {"NAME": "reset", "TYPE": "event"},
{"NAME": "at", "TYPE": "point2D", "MIN": [0, 0], "MAX": [1, 1]}, {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0, 0, 1]}],
"PERSISTENT_BUFFERS": {"old": {"WIDTH": 1}}, "IMPORTED": {},
"PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH / $cells)", "HEIGHT": 2, "FLOAT": true}, {"TARGET": "old", "PERSISTENT": 1}, {}]}*/
#if __VERSION__ <= 120
varying vec2 taps[2], left;
#else
in vec2 taps[2], left;
#endif
out vec4 result;
void main() {
    if (PASSINDEX == 0) result = IMG_NORM_PIXEL(inputImage, taps[0]) * tint;
    else if (PASSINDEX == 1 && !reset) result = IMG_THIS_PIXEL(small) + IMG_PIXEL(old, at * TIME);
    else result = IMG_NORM_PIXEL(old, left) * IMG_SIZE(sound).x * _inputImage_imgRect;
}varying vec2 taps[2], left;
void main() { vv_vertShaderInit(); taps[0] = left = isf_FragNormCoord; gl_Position.x *= 0.5; }

/*{
  "doc": "A Shadertoy shader.",
  "opaque": "!keep_alpha",
  "inputs": {
    "iChannel0":  { "type": "image", "default": 0, "repeats": "", "doc": "The first channel" },
    "iChannel1":  { "type": "image", "default": 0, "repeats": "", "doc": "The second channel" },
    "iChannel2":  { "type": "image", "default": 0, "repeats": "", "doc": "The third channel" },
    "iChannel3":  { "type": "image", "default": 0, "repeats": "", "doc": "The fourth channel" },
    "iMouse":     { "type": "color", "default": [0, 0, 0, 0], "doc": "The pointer (xy) and its click (zw), in pixels from the bottom left" },
    "keep_alpha": { "type": "bool", "doc": "Use the alpha that the shader writes, which Shadertoy ignores" }
  }
}*/
#define host_HW_PERFORMANCE 1

vec3 host_iResolution = vec3(host_resolution, 1.0);
float host_iTime = time;
float host_iGlobalTime = time;
float host_iTimeDelta = 1.0 / fps;
float host_iFrameRate = fps;
int host_iFrame = int(frame);
vec4 host_iMouse = iMouse;
vec4 host_iDate = vec4(2000.0, 0.0, 1.0, time);
float host_iSampleRate = 44100.0;
float[4] host_iChannelTime = float[4](time, time, time, time);
vec3[4] host_iChannelResolution = vec3[4](vec3(iChannel0_size, 1.0), vec3(iChannel1_size, 1.0),
                                          vec3(iChannel2_size, 1.0), vec3(iChannel3_size, 1.0));

vec4 node(vec2 host_uv) {
    host_run();
    if (keep_alpha) return host_is_discarded ? vec4(0.0) : host_gl_FragColor;
    return vec4(host_is_discarded ? vec3(0.0) : host_gl_FragColor.rgb, 1.0);
}

/*{"opaque": "source_opaque && mode == mode_soft", "bounds": "vec4(0.0, 0.0, size, 1.0)", "inputs": {
  "source": {"type": "image", "reach": "reach", "gain": 2, "identity": "size == 0.0", "raster": "1.0 / pixel"},
  "last": {"type": "image", "default": 0, "previous": true, "buffer": "vec2(8.0)", "time": "time"},
  "size": {"type": "float", "default": 0.5, "min": 0, "max": 1, "fixed": true},
  "mode": {"type": "enum", "choices": ["soft", "hard"]},
  "colors": {"type": "palette", "default": ["#000", "#f80"]},
  "ramp": {"type": "gradient", "default": [[0, "#000"], [1, "#fff"]]}}}*/
#define HALF 0.5
struct Tap { vec2 at; float weight; };
float total = size * 2.0, taps[2];
vec4 near(Tap tap, out float sum);
vec4 near(Tap tap, out float sum) { sum = tap.weight; return source(tap.at, vec4(0.0)); }
vec4 node(vec2 uv) {
    vec2 reach = px * size;
    vec4 color = source(uv + reach) + last(uv) * ramp(uv.x);
    if (mode == mode_hard) return source(uv); else if (!source_given) color.a = HALF;
    for (int i = 0; i < colors_count; i++) color.rgb += colors(i).rgb;
    do { color += near(Tap(uv, 1.0), total); } while (false);
    return color * pixel_width(uv_steps, px);
}

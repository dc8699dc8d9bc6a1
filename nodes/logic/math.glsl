/*{
  "doc": "Arithmetic on two pictures or numbers, channel by channel. The result is finite wherever the inputs are.",
  "inputs": {
    "a":        { "type": "image", "default": 0, "doc": "The first operand; the result keeps its alpha" },
    "b":        { "type": "image", "default": 0, "doc": "The second, where one is needed" },
    "op":       { "type": "enum",
                  "choices": ["add", "subtract", "multiply", "divide", "power", "min", "max", "difference", "modulo", "greater", "less",
                              "abs", "floor", "fract", "sqrt", "sin", "cos"],
                  "doc": "Dividing by 0 gives 0, `power` and `sqrt` take a negative a as 0, comparisons give 0 or 1, and `sin` and `cos` take turns" },
    "channels": { "type": "enum", "choices": ["rgb", "rgba"], "doc": "`rgba` works on alpha too" },
    "clamp":    { "type": "bool", "default": false, "doc": "Keeps the result in 0..1" }
  },
  "opaque": "a_opaque && channels == channels_rgb",
  "unit": "clamp && (a_opaque || a_unit || channels == channels_rgba)",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec4 x = a(uv);
    vec4 y = b(uv);
    vec4 is_zero = step(abs(y), vec4(0.0));
    vec4 z;
    if (op == op_add) z = x + y;
    if (op == op_subtract) z = x - y;
    if (op == op_multiply) z = x * y;
    if (op == op_divide) z = x / (y + is_zero) * (1.0 - is_zero);
    if (op == op_power) z = min(pow(max(x, 1e-30), y), 1e30) * max(sign(x), is_zero);
    if (op == op_min) z = min(x, y);
    if (op == op_max) z = max(x, y);
    if (op == op_difference) z = abs(x - y);
    if (op == op_modulo) z = mod(x, y + is_zero) * (1.0 - is_zero);
    if (op == op_greater) z = 1.0 - step(x, y);
    if (op == op_less) z = 1.0 - step(y, x);
    if (op == op_abs) z = abs(x);
    if (op == op_floor) z = floor(x);
    if (op == op_fract) z = fract(x);
    if (op == op_sqrt) z = sqrt(max(x, 0.0));
    if (op == op_sin) z = sin(6.28318530718 * fract(x));
    if (op == op_cos) z = cos(6.28318530718 * fract(x));
    if (clamp) z = min(max(z, 0.0), 1.0);
    if (channels == channels_rgb) z.a = x.a;
    return z;
}

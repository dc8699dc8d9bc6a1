/*{
  "doc": "Combines two pictures by their alpha, with the Porter-Duff operators. Swap a and b for the \"destination\" ones.",
  "inputs": {
    "a":  { "type": "image", "doc": "The source" },
    "b":  { "type": "image", "doc": "The destination" },
    "op": { "type": "enum", "choices": ["over", "in", "out", "atop", "xor", "plus"],
            "doc": "`in` keeps a inside b, `out` keeps a outside b, `atop` paints a on b only, `xor` keeps each outside the other, and `plus` adds their light" }
  },
  "opaque": "op == op_over || op == op_plus ? a_opaque || b_opaque : (op == op_atop ? b_opaque : op == op_in && a_opaque && b_opaque)",
  "unit": "a_unit && b_unit && op != op_plus",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec4 top = a(uv);
    vec4 under = b(uv);
    top.a = clamp(top.a, 0.0, 1.0);
    under.a = clamp(under.a, 0.0, 1.0);
    vec2 shares = vec2(1.0, 1.0 - top.a);
    if (op == op_in || op == op_atop) shares.x = under.a;
    if (op == op_out || op == op_xor) shares.x = 1.0 - under.a;
    if (op == op_in || op == op_out) shares.y = 0.0;
    if (op == op_plus) shares.y = 1.0;
    vec4 sum = premultiply(top) * shares.x + premultiply(under) * shares.y;
    return unpremultiply(vec4(sum.rgb, min(sum.a, 1.0)));
}

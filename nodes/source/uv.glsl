/*{
  "doc": "The position as a colour: red is u, from left to right, and green is v, from top to bottom.",
  "opaque": true
}*/
vec4 node(vec2 uv) {
    return vec4(uv, 0.0, 1.0);
}

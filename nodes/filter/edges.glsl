/*{
  "doc": "Finds edges with the Sobel filter: bright lines on black. A step from 0 to 1 gives 1.",
  "inputs": {
    "source":   { "type": "image", "doc": "The picture; transparent counts as black" },
    "width":    { "type": "float", "default": 1, "min": 0.5, "max": 8, "doc": "Px to the neighbours that are compared" },
    "gain":     { "type": "float", "default": 1, "min": 0, "max": 16, "doc": "Multiplies the result" },
    "channels": { "type": "enum", "choices": ["luma", "color", "alpha"], "doc": "`color` finds the edges of red, green and blue apart" }
  },
  "opaque": true
}*/
vec4 node(vec2 uv) {
    vec2 right = vec2(width * px.x, 0.0);
    vec2 down = vec2(0.0, width * px.y);
    vec4 falling = premultiply(source(uv + right + down)) - premultiply(source(uv - right - down));
    vec4 rising = premultiply(source(uv + right - down)) - premultiply(source(uv - right + down));
    vec4 x = falling + rising + 2.0 * (premultiply(source(uv + right)) - premultiply(source(uv - right)));
    vec4 y = falling - rising + 2.0 * (premultiply(source(uv + down)) - premultiply(source(uv - down)));
    vec3 strength = vec3(length(vec2(luma(x.rgb), luma(y.rgb))));
    if (channels == channels_color) strength = sqrt(x.rgb * x.rgb + y.rgb * y.rgb);
    if (channels == channels_alpha) strength = vec3(length(vec2(x.a, y.a)));
    return vec4(strength * (0.25 * gain), 1.0);
}

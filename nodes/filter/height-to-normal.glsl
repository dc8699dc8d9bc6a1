/*{
  "doc": "Makes a normal map from a height map: x right, y up and z to the viewer, each stored as 0.5 + 0.5 n.",
  "inputs": {
    "source": { "type": "image", "doc": "Its luma times its alpha is the height; its alpha is kept" },
    "depth":  { "type": "float", "default": 8, "min": -64, "max": 64, "doc": "Px that white stands above black" },
    "green":  { "type": "enum", "choices": ["up", "down"], "doc": "`up` is the OpenGL way, as in Godot and Unity; `down` is DirectX's, as in Unreal" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit || source_opaque"
}*/
float height_of(vec4 color) {
    return luma(color.rgb) * color.a;
}

vec4 node(vec2 uv) {
    vec2 right = vec2(px.x, 0.0);
    vec2 down = vec2(0.0, px.y);
    vec2 scale = 0.5 * depth * vec2(-1.0, green == green_up ? 1.0 : -1.0);
    vec2 rise = vec2(height_of(source(uv + right)) - height_of(source(uv - right)),
                     height_of(source(uv + down)) - height_of(source(uv - down)));
    return vec4(0.5 + 0.5 * normalize(vec3(rise * scale, 1.0)), source(uv).a);
}

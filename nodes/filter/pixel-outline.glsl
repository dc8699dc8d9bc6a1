/*{
  "doc": "An exact outline one px wide, for pixel art. A px is solid where its alpha is at least 0.5.",
  "inputs": {
    "source":    { "type": "image", "doc": "A sprite on a transparent ground" },
    "color":     { "type": "color", "default": "#000000", "doc": "The line's colour" },
    "own_color": { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "How much of the sprite's colour beside it the line takes; 0.4 with black is a dark shade" },
    "side":      { "type": "enum", "choices": ["outside", "inside", "alone"], "doc": "`inside` recolours the sprite's own rim; `alone` is outside, with no sprite" },
    "corners":   { "type": "bool", "default": false, "doc": "Also fills diagonal neighbours, for a heavier line" }
  }
}*/
// Sums of these hold how many px are solid in a, and their colours in rgb.
vec4 solid(vec4 texel) {
    return vec4(texel.rgb, 1.0) * step(0.5, texel.a);
}

vec4 node(vec2 uv) {
    vec2 right = vec2(px.x, 0.0);
    vec2 down = vec2(0.0, px.y);
    vec4 picture = source(uv);
    vec4 around = solid(source(uv - right)) + solid(source(uv + right)) + solid(source(uv - down)) + solid(source(uv + down));
    if (corners) {
        around += solid(source(uv - right - down)) + solid(source(uv + right - down));
        around += solid(source(uv - right + down)) + solid(source(uv + right + down));
    }
    if (side == side_inside) {
        bool is_rim = picture.a >= 0.5 && around.a < (corners ? 7.5 : 3.5);
        return vec4(mix(picture.rgb, color.rgb, is_rim ? color.a * (1.0 - own_color) : 0.0), picture.a);
    } else {
        if (picture.a >= 0.5 || around.a < 0.5) return side == side_alone ? vec4(0.0) : picture;
        return vec4(mix(color.rgb, around.rgb / around.a, own_color), color.a);
    }
}

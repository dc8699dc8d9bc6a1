/*{
  "doc": "Joins a picture with a coloured copy of its blurred silhouette.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "blurred":   { "type": "image", "doc": "The same, blurred" },
    "offset":    { "type": "vec2", "doc": "Px that the halo moves" },
    "color":     { "type": "color", "doc": "Of the halo" },
    "own_color": { "type": "float", "doc": "How much of the blurred colour it takes instead" },
    "intensity": { "type": "float", "doc": "Multiplies its alpha" },
    "side":      { "type": "enum", "choices": ["outside", "inside", "alone"], "doc": "Where it goes" }
  }
}*/
vec4 node(vec2 uv) {
    vec4 haze = blurred(uv - offset * px);
    float cover = clamp((side == side_inside ? 1.0 - haze.a : haze.a) * intensity, 0.0, 1.0) * color.a;
    vec4 halo = vec4(mix(color.rgb, haze.rgb, own_color), cover);
    if (side == side_alone) return halo;
    else {
        vec4 picture = source(uv);
        if (side == side_inside) return vec4(mix(picture.rgb, halo.rgb, cover), picture.a);
        else return layer_over(picture, halo);
    }
}

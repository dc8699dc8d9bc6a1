/*{
  "doc": "Joins a picture with a band along its edge.",
  "inputs": {
    "source":   { "type": "image", "doc": "The picture" },
    "gap":      { "type": "image", "raster": "1.0 / pixel", "doc": "From `edge-distance`" },
    "width":    { "type": "float", "doc": "In px" },
    "softness": { "type": "float", "doc": "The share of the width that fades" },
    "color":    { "type": "color", "doc": "Of the band" },
    "side":     { "type": "enum", "choices": ["outside", "inside", "center", "alone"], "doc": "Where it goes" }
  }
}*/
vec4 node(vec2 uv) {
    float grain = min(max(pixel.x / px.x, pixel.y / px.y), 4.0);
    float extent = side == side_center ? 0.5 * width : width;
    float fade = max(softness * extent, grain);
    // A band thinner than a pixel fades away instead.
    float opacity = color.a * min(width / grain, 1.0);
    float outward = gap(uv).r;
    float along = side == side_inside ? -outward : side == side_center ? abs(outward) : outward;
    vec4 band = vec4(color.rgb, opacity * clamp((extent + 0.5 * grain - along) / fade, 0.0, 1.0));
    vec4 picture = source(uv);
    if (side == side_inside) return vec4(mix(picture.rgb, band.rgb, band.a), picture.a);
    else if (side == side_center) return layer_over(band, picture);
    else if (side == side_alone) return vec4(band.rgb, band.a * (1.0 - clamp(picture.a, 0.0, 1.0)));
    else return layer_over(picture, band);
}

/*{
  "doc": "One direction of a Gaussian blur.",
  "inputs": {
    "source":  { "type": "image", "raster": "1.0 / (pixel * spacing)", "premultiplied": true, "reach": "stride * (2.0 * pairs + 1.0)",
                 "gain": 1, "doc": "The picture" },
    "axis":    { "type": "vec2", "fixed": true, "doc": "[1, 0] or [0, 1]" },
    "sigma":   { "type": "float", "fixed": true, "doc": "In px" },
    "spacing": { "type": "vec2", "default": 1, "fixed": true, "doc": "Output pixels between the texels of the source" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec2 stride = axis * pixel;
    float width = clamp(abs(sigma) * dot(axis, px / pixel), 0.01, 4096.0);
    float pairs = ceil(1.75 * width);
    // Each weight is the last times a ratio that itself shrinks at a steady rate, so no exp is needed in the loop.
    float first_ratio = exp(-0.5 / (width * width));
    float ratio = first_ratio;
    float weight = 1.0;
    float total = 1.0;
    vec4 sum = source(uv);
    for (float pair = 0.0; pair < pairs; pair += 1.0) {
        float near = weight * ratio;
        ratio *= first_ratio * first_ratio;
        weight = near * ratio;
        ratio *= first_ratio * first_ratio;
        // One filtered read between two texels weighs both.
        vec2 away = stride * (2.0 * pair + 1.0 + weight / max(near + weight, 1e-30));
        sum += (near + weight) * (source(uv - away) + source(uv + away));
        total += 2.0 * (near + weight);
    }
    return unpremultiply(sum / total);
}

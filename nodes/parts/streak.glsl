/*{
  "doc": "One of three stages of a straight blur. Each fills the gaps between the last one's reads, so n reads a stage make n³.",
  "inputs": {
    "source": { "type": "image", "raster": "1.0 / pixel", "premultiplied": true, "reach": "abs(stride) * count * 0.5", "gain": 1, "doc": "The picture" },
    "path":   { "type": "vec2", "fixed": true, "doc": "The whole blur, in uv" },
    "stage":  { "type": "float", "fixed": true, "doc": "1 to 3" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit",
  "tiles": true
}*/
vec4 node(vec2 uv) {
    float count = clamp(ceil(pow(length(path / pixel), 1.0 / 3.0)), 4.0, 32.0);
    vec2 stride = path / pow(count, stage);
    vec4 sum = vec4(0.0);
    for (float read = 0.5; read < count; read += 1.0) sum += source(uv + stride * (read - 0.5 * count));
    return unpremultiply(sum / count);
}

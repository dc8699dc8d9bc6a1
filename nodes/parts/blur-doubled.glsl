/*{
  "doc": "Doubles a Gaussian blur's sigma along one axis. The source is smooth already, so reads a sigma apart are enough.",
  "inputs": {
    "source": { "type": "image", "raster": "1.0 / (pixel * spacing)", "reach": "stride * 4.0", "gain": 1, "doc": "An opaque, blurred picture" },
    "axis":   { "type": "vec2", "fixed": true, "doc": "[1, 0] or [0, 1]" },
    "sigma":  { "type": "float", "fixed": true, "doc": "Of the source, in px" }
  },
  "opaque": true,
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec2 spacing = max(floor(sigma * px / pixel / 2.0), 1.0);
    vec2 stride = axis * sigma * px;
    // A bell whose sum is 1 and whose variance is nearly 3.
    vec4 sum = 0.2271 * source(uv) + 0.19376 * (source(uv - stride) + source(uv + stride));
    sum += 0.12035 * (source(uv - 2.0 * stride) + source(uv + 2.0 * stride));
    sum += 0.05442 * (source(uv - 3.0 * stride) + source(uv + 3.0 * stride));
    sum += 0.01792 * (source(uv - 4.0 * stride) + source(uv + 4.0 * stride));
    return vec4(sum.rgb, 1.0);
}

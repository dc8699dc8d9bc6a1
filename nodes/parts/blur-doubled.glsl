/*{
  "doc": "Doubles a Gaussian blur's sigma along one axis. The source is smooth already, so reads a sigma apart are enough.",
  "inputs": {
    "source": { "type": "image", "raster": "1.0 / (pixel * spacing)", "reach": "stride * 5.0", "gain": 1, "doc": "An opaque, blurred picture" },
    "axis":   { "type": "vec2", "fixed": true, "doc": "[1, 0] or [0, 1]" },
    "sigma":  { "type": "float", "fixed": true, "doc": "Of the source, in px" }
  },
  "opaque": true,
  "tiles": true
}*/
vec4 node(vec2 uv) {
    vec2 spacing = max(floor(sigma * px / pixel / 3.0), 1.0);
    vec2 stride = axis * sigma * px;
    // exp(-k² / 6), scaled to a sum of 1.
    vec4 sum = 0.23060 * source(uv) + 0.19520 * (source(uv - stride) + source(uv + stride));
    sum += 0.11840 * (source(uv - 2.0 * stride) + source(uv + 2.0 * stride));
    sum += 0.05150 * (source(uv - 3.0 * stride) + source(uv + 3.0 * stride));
    sum += 0.01602 * (source(uv - 4.0 * stride) + source(uv + 4.0 * stride));
    sum += 0.00358 * (source(uv - 5.0 * stride) + source(uv + 5.0 * stride));
    return vec4(sum.rgb, 1.0);
}

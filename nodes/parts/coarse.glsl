/*{
  "doc": "Computes a smooth picture on a coarser grid, and filters between.",
  "inputs": {
    "source":  { "type": "image", "raster": "1.0 / (pixel * spacing)", "identity": true, "doc": "The picture" },
    "spacing": { "type": "vec2", "default": 1, "fixed": true, "doc": "Output pixels between texels" }
  }
}*/
vec4 node(vec2 uv) {
    return source(uv);
}

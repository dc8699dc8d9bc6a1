/*{
  "doc": "Turns hues round the colour wheel, then changes how vivid and how light the colours are.",
  "inputs": {
    "source":     { "type": "image", "identity": "hue == 0.0 && saturation == 1.0 && lightness == 0.0", "doc": "The picture" },
    "hue":        { "type": "float", "default": 0, "min": -180, "max": 180, "doc": "Degrees; 120 turns red to green" },
    "saturation": { "type": "float", "default": 1, "min": 0, "max": 4, "doc": "0 is the grey of the same luma" },
    "lightness":  { "type": "float", "default": 0, "min": -1, "max": 1, "doc": "-1 is black and 1 is white" }
  },
  "opaque": "source_opaque"
}*/
vec4 node(vec2 uv) {
    float turns = fract(hue / 360.0);
    vec4 color = source(uv);
    vec3 rgb = color.rgb;
    if (turns != 0.0) rgb = mix(vec3(lowest(rgb)), vec3(highest(rgb)), pure_hue(hue_of(rgb) + turns));
    rgb = mix(vec3(luma(rgb)), rgb, saturation);
    return vec4(mix(rgb, vec3(step(0.0, lightness)), abs(lightness)), color.a);
}

/*{
  "doc": "Replaces each colour of one palette by the colour at the same place in another.",
  "inputs": {
    "source":    { "type": "image", "doc": "The picture" },
    "from":      { "type": "palette", "doc": "The colours to find: a palette file, a picture or a list" },
    "to":        { "type": "palette", "doc": "What they become, alpha included; colours past its end are left alone" },
    "tolerance": { "type": "float", "default": 0.02, "min": 0, "max": 2, "doc": "A colour this near to an entry moves with it, and keeps its difference" }
  }
}*/
// Keeps the nearest entry so far: its index in x, and its distance in y.
vec2 nearer(vec2 best, int index, float gap) {
    return gap < best.y ? vec2(float(index), gap) : best;
}

vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec2 best = vec2(0.0, 1e9);
    for (int i = 0; i < from_count; i++) best = nearer(best, i, distance(color.rgb, from(i).rgb));
    int index = int(best.x);
    if (best.y > tolerance + 0.002 || index >= to_count) return color;
    vec4 swapped = to(index);
    return vec4(swapped.rgb + (color.rgb - from(index).rgb), color.a * swapped.a);
}

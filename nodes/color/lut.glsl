/*{
  "doc": "Grades a picture with a `.cube` look-up table, 1D or 3D. A 3D table is interpolated by tetrahedra, so greys stay grey.",
  "inputs": {
    "source": { "type": "image", "identity": "amount == 0.0", "doc": "The picture" },
    "file":   { "type": "lut", "wrap": "clamp", "filter": "linear", "doc": "A .cube file" },
    "amount": { "type": "float", "default": 1, "min": 0, "max": 1, "doc": "0 leaves the picture as it is" }
  },
  "opaque": "source_opaque"
}*/
vec3 entry(vec3 index) {
    return file((index.rg + 0.5) / file_size, index.b).rgb;
}

// Walks from a cell's low corner to its high one, along the axis with the largest fraction first.
vec3 tetrahedral(vec3 at) {
    vec3 corner = min(floor(at), file_size.x - 2.0);
    vec3 part = at - corner;
    vec3 beats_next = vec3(step(part.g, part.r), step(part.b, part.g), 1.0 - step(part.b, part.r));
    vec3 beats_last = 1.0 - beats_next.brg;
    float most = highest(part);
    float least = lowest(part);
    float middle = part.r + part.g + part.b - most - least;
    return entry(corner) * (1.0 - most) + entry(corner + min(beats_next, beats_last)) * (most - middle) +
           entry(corner + max(beats_next, beats_last)) * (middle - least) + entry(corner + 1.0) * least;
}

vec4 node(vec2 uv) {
    vec4 color = source(uv);
    vec3 at = clamp((color.rgb - file_min) / (file_max - file_min), 0.0, 1.0) * (file_size.x - 1.0);
    vec3 graded;
    if (file_count > 1) graded = tetrahedral(at);
    else graded = vec3(entry(vec3(at.r, 0.0, 0.0)).r, entry(vec3(at.g, 0.0, 0.0)).g, entry(vec3(at.b, 0.0, 0.0)).b);
    return vec4(mix(color.rgb, graded, amount), color.a);
}

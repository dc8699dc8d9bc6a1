/*{
  "doc": "Lights a picture by its normal map, with a lamp or a sun: Lambert shading and a Blinn-Phong highlight.",
  "inputs": {
    "source":    { "type": "image", "default": "#ffffff", "doc": "The unlit colours" },
    "normals":   { "type": "image", "default": [0.5, 0.5, 1], "doc": "From `height-to-normal`, a `model`'s normal channel or a file, with y up" },
    "kind":      { "type": "enum", "choices": ["point", "directional"], "doc": "`directional` lights every px as the lamp lights the frame's centre, with no falloff" },
    "position":  { "type": "vec2", "default": [0.25, 0.25], "min": -1, "max": 2, "doc": "Of the lamp, in uv" },
    "height":    { "type": "float", "default": 128, "min": 0, "max": 1024, "doc": "Px that the lamp stands in front of the picture" },
    "range":     { "type": "float", "default": 0, "min": 0, "max": 2048, "doc": "Px from the lamp at which its light has halved; 0 never fades" },
    "color":     { "type": "color", "default": "#ffffff", "doc": "Of the light" },
    "intensity": { "type": "float", "default": 1, "min": 0, "max": 8, "doc": "Multiplies the light" },
    "ambient":   { "type": "color", "default": "#333333", "doc": "Light that reaches everywhere" },
    "specular":  { "type": "float", "default": 0.25, "min": 0, "max": 4, "doc": "The highlight's strength" },
    "shininess": { "type": "float", "default": 32, "min": 1, "max": 256, "doc": "Higher is a smaller highlight" }
  },
  "opaque": "source_opaque"
}*/
vec3 direction_of(vec3 way) {
    return way * inversesqrt(max(dot(way, way), 1e-12));
}

vec4 node(vec2 uv) {
    float falloff = kind == kind_point && range > 0.0 ? 1.0 / (range * range) : 0.0;
    vec3 way = vec3((position - (kind == kind_point ? uv : vec2(0.5))) / px * vec2(1.0, -1.0), height);
    vec3 to_lamp = direction_of(way);
    vec3 normal = direction_of(normals(uv).rgb * 2.0 - 1.0);
    vec3 light = color.rgb * (intensity / (1.0 + dot(way, way) * falloff));
    float facing = max(dot(normal, to_lamp), 0.0);
    float glint = pow(max(dot(normal, direction_of(to_lamp + vec3(0.0, 0.0, 1.0))), 1e-6), shininess);
    vec4 surface = source(uv);
    // The highlight fades out at the edge of the shadow, where it would otherwise end in a hard line.
    return vec4(surface.rgb * (ambient.rgb + light * facing) + light * (specular * glint * min(8.0 * facing, 1.0)), surface.a);
}

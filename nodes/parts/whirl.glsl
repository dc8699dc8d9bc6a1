/*{
  "doc": "One of three stages of a radial blur. Turns and zooms about one point add up, so it works as `streak` does.",
  "inputs": {
    "source": { "type": "image", "buffer": "1.0 / pixel", "wrap": "clamp", "premultiplied": true, "gain": 1, "doc": "The picture" },
    "zoom":   { "type": "float", "fixed": true, "doc": "The logarithm of the whole change of scale" },
    "spin":   { "type": "float", "fixed": true, "doc": "The whole turn, in degrees" },
    "center": { "type": "vec2", "fixed": true, "doc": "In uv" },
    "trail":  { "type": "enum", "choices": ["both", "outward"], "doc": "Which way things smear" },
    "stage":  { "type": "float", "fixed": true, "doc": "1 to 3" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit"
}*/
vec2 turned(vec2 arm, vec2 turn) {
    return vec2(arm.x * turn.x - arm.y * turn.y, arm.x * turn.y + arm.y * turn.x);
}

vec4 node(vec2 uv) {
    vec2 path = vec2(zoom, radians(spin));
    float longest = length(path) * length((abs(center - 0.5) + 0.5) / pixel);
    float count = clamp(ceil(pow(longest, 1.0 / 3.0)), 4.0, 32.0);
    vec2 stride = path / pow(count, stage);
    vec2 start = stride * (0.5 - 0.5 * count) - path * (trail == trail_outward && stage == 1.0 ? 0.5 : 0.0);
    vec2 first_turn = exp(start.x) * vec2(cos(start.y), sin(start.y));
    vec2 next_turn = exp(stride.x) * vec2(cos(stride.y), sin(stride.y));
    vec2 arm = turned((uv - center) / px, first_turn);
    vec4 sum = vec4(0.0);
    for (float read = 0.5; read < count; read += 1.0) {
        sum += source(center + arm * px);
        arm = turned(arm, next_turn);
    }
    return unpremultiply(sum / count);
}

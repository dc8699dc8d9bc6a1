/*{
  "doc": "The dark lines of a CRT, and its red, green and blue stripes. Lines too fine for the output fade to an even shade.",
  "inputs": {
    "source":  { "type": "image", "identity": "amount == 0.0 && grille == 0.0", "doc": "The picture" },
    "spacing": { "type": "float", "default": 4, "min": 2, "max": 64, "doc": "Px from one line to the next" },
    "amount":  { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "How dark the lines are" },
    "speed":   { "type": "float", "default": 0, "min": -30, "max": 30, "doc": "Lines a second that they roll down" },
    "grille":  { "type": "float", "default": 0, "min": 0, "max": 1, "doc": "How strong the upright colour stripes are" },
    "pitch":   { "type": "float", "default": 3, "min": 3, "max": 48, "doc": "Px from one red stripe to the next" }
  },
  "opaque": "source_opaque"
}*/
// The mean of a wave that is 0 at whole turns and 1 between, over a pixel that is `width` turns wide.
vec3 darkness(vec3 turns, float width) {
    float half_angle = 3.14159265 * clamp(width, 1e-3, 1.0);
    return 0.5 - 0.5 * cos(6.28318531 * turns) * (sin(half_angle) / half_angle);
}

vec4 node(vec2 uv) {
    float roll = fract(time * speed);
    vec2 period = px * max(vec2(pitch, spacing), 1e-3);
    vec2 turns = (uv - 0.5 * px) / period;
    vec2 width = (abs(uv_steps.xy) + abs(uv_steps.zw)) / period;
    vec4 color = source(uv);
    color.rgb *= 1.0 - amount * darkness(vec3(turns.y - roll), width.y);
    if (grille != 0.0) color.rgb *= 1.0 - grille * darkness(turns.x - vec3(0.0, 1.0, 2.0) / 3.0, width.x);
    return color;
}

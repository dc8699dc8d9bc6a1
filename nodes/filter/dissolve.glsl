/*{
  "doc": "Eats a picture away along a pattern, with a burning edge. With `into` it is a transition, and with a gradient a wipe.",
  "inputs": {
    "source":     { "type": "image", "doc": "The picture, whole at progress 0" },
    "progress":   { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "At 1 nothing is left" },
    "pattern":    { "type": "float", "min": 0, "max": 1, "doc": "A picture whose dark parts go first; unset, it is noise" },
    "into":       { "type": "image", "default": "#00000000", "doc": "What is revealed" },
    "softness":   { "type": "float", "default": 0.02, "min": 0, "max": 1, "doc": "How much of the pattern's range is fading at once" },
    "edge_width": { "type": "float", "default": 0.08, "min": 0, "max": 1, "doc": "How much of it, ahead of that, takes the edge colour" },
    "edge_color": { "type": "color", "default": "#ff9020", "doc": "Values past 1 feed a `bloom`" },
    "scale":      { "type": "float", "default": 6, "min": 1, "max": 64, "doc": "The noise's cells in the frame's height" }
  }
}*/
float clouds(vec2 p) {
    float level = value_noise(p, vec2(0.0), uint(1), vec2(0.0));
    level += 0.5 * value_noise(p * 2.3 + 0.4, vec2(0.0), uint(2), vec2(0.0));
    level += 0.25 * value_noise(p * 5.1 + 0.7, vec2(0.0), uint(3), vec2(0.0));
    return 0.5 + level / 3.0;
}

vec4 node(vec2 uv) {
    float fade = max(softness, 1e-5);
    float burn = max(edge_width, 1e-5);
    // The front starts and ends far enough out that both ends of `progress` are clean.
    float front = mix(-fade - burn, 1.0, progress);
    float level = pattern;
    if (!pattern_given) level = clouds(uv * scale * vec2(px.y / px.x, 1.0));
    float ahead = clamp(level, 0.0, 1.0) - front;
    vec4 color = source(uv);
    float heat = clamp(1.0 - (ahead - fade) / burn, 0.0, 1.0) * (edge_width > 0.0 ? edge_color.a : 0.0);
    vec4 burning = vec4(mix(color.rgb, edge_color.rgb, heat), color.a);
    return mix_colors(into(uv), burning, clamp(ahead / fade, 0.0, 1.0));
}

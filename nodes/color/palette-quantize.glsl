/*{
  "doc": "Snaps each colour to the nearest in a palette. With intensity levels, shading snaps apart and keeps its hue.",
  "inputs": {
    "source":           { "type": "image", "gain": 1, "doc": "The picture" },
    "palette":          { "type": "palette", "doc": "A palette file, a picture, a list of colours, or a wire from a `model`" },
    "override":         { "type": "palette", "default": "", "doc": "A palette that takes the place of `palette`, unless it is \"\"" },
    "intensity_levels": { "type": "int", "default": 0, "min": 0, "max": 16, "doc": "Steps from black to each full colour; 0 uses only the full colours" },
    "alpha_levels":     { "type": "int", "default": 0, "min": 0, "max": 16, "doc": "Steps of alpha; 0 leaves alpha as it is" },
    "metric":           { "type": "enum", "choices": ["rgb", "oklab"], "doc": "How nearness is measured; `oklab` is closer to what the eye sees" },
    "dither":           { "type": "enum", "choices": ["none", "ordered"], "doc": "`ordered` mixes neighbouring colours in a 4×4 pattern of px" }
  },
  "opaque": "source_opaque",
  "unit": "source_unit || source_opaque"
}*/
vec3 measured(vec3 color) {
    if (metric == metric_oklab) return srgb_to_oklab(color);
    else return color;
}

// These keep the best candidate so far: its colour in rgb, and its distance in a.
vec4 nearer(vec4 best, vec3 target, vec3 entry) {
    vec3 off = target - measured(entry);
    return dot(off, off) < best.a ? vec4(entry, dot(off, off)) : best;
}

vec4 nearer_shade(vec4 best, vec3 color, vec3 target, vec3 entry, float steps) {
    float intensity = clamp(dot(color, entry / max(dot(entry, entry), 1e-12)), 0.0, 1.0);
    vec3 shade = entry * (floor(intensity * steps + 0.5) / steps);
    vec3 off_hue = target - measured(entry * intensity);
    vec3 off_shade = target - measured(shade);
    float gap = 16.0 * dot(off_hue, off_hue) + dot(off_shade, off_shade);
    return gap < best.a ? vec4(shade, gap) : best;
}

vec4 node(vec2 uv) {
    vec4 color = source(uv);
    float steps = float(intensity_levels - 1);
    if (dither == dither_ordered) {
        float spread = intensity_levels > 1 ? 1.0 / steps : pow(float(override_given ? override_count : palette_count), -0.333) * 0.5;
        color.rgb += (bayer_4x4(uv / px) - 0.5) * spread;
    }
    vec3 clamped = clamp(color.rgb, 0.0, 1.0);
    vec3 target = measured(clamped);
    vec4 best = vec4(0.0, 0.0, 0.0, 1e9);
    if (intensity_levels > 1) {
        if (override_given) for (int i = 0; i < override_count; i++) best = nearer_shade(best, clamped, target, override(i).rgb, steps);
        else for (int i = 0; i < palette_count; i++) best = nearer_shade(best, clamped, target, palette(i).rgb, steps);
    } else if (metric == metric_rgb) {
        if (override_given) best.rgb = override_nearest(clamped);
        else best.rgb = palette_nearest(clamped);
    } else {
        if (override_given) for (int i = 0; i < override_count; i++) best = nearer(best, target, override(i).rgb);
        else for (int i = 0; i < palette_count; i++) best = nearer(best, target, palette(i).rgb);
    }
    float alpha = clamp(color.a, 0.0, 1.0);
    if (alpha_levels > 1) alpha = floor(alpha * float(alpha_levels - 1) + 0.5) / float(alpha_levels - 1);
    return vec4(best.rgb, alpha);
}

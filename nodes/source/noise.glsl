/*{
  "doc": "Fractal noise in 0..1 that can tile, and change in a loop. It is the same on every device.",
  "inputs": {
    "kind":       { "type": "enum", "choices": ["gradient", "value", "simplex", "cellular", "cracks", "cells"],
                    "doc": "`cellular` is the distance to the nearest of scattered points, `cracks` is dark between two of them, and `cells` gives each a flat shade" },
    "scale":      { "type": "vec2", "default": 4, "min": 0, "max": 64, "doc": "Cells in the frame's height; two numbers set across and down apart. Equal ones give square cells" },
    "octaves":    { "type": "int", "default": 3, "min": 1, "max": 10, "fixed": true, "doc": "Layers, each finer than the last; the cost is in proportion" },
    "roughness":  { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "The weight of each layer, against the last" },
    "lacunarity": { "type": "float", "default": 2, "min": 1, "max": 4, "doc": "How much finer each layer is" },
    "fractal":    { "type": "enum", "choices": ["sum", "ridged", "billow"], "doc": "`ridged` folds each layer into bright veins, and `billow` into dark creases" },
    "contrast":   { "type": "float", "default": 1, "min": 0, "max": 8, "doc": "Stretches the result about 0.5" },
    "jitter":     { "type": "float", "default": 0.8, "min": 0, "max": 1, "doc": "How far the points of the cellular kinds stray from a grid" },
    "speed":      { "type": "float", "default": 0, "min": 0, "max": 8, "doc": "How quickly it changes in place; at 1 it is new after about a second" },
    "period":     { "type": "float", "default": { "formula": "duration" }, "min": 0, "max": 60, "doc": "Seconds after which the change repeats; 0 does not loop" },
    "tile":       { "type": "bool", "default": false, "doc": "Repeats with the frame, so that it can scroll in a loop. Cells are rounded to a whole count, even for `simplex` rows" },
    "channels":   { "type": "enum", "choices": ["grey", "rg", "rgb"], "doc": "`rg` gives two unrelated noises, as `displace` and `flow` want, and `rgb` three" },
    "seed":       { "type": "int", "default": 0, "min": 0, "max": 9999, "doc": "Picks another pattern" }
  },
  "opaque": true,
  "unit": true,
  "tiles": "tile"
}*/
float layer(vec2 uv, vec2 across, uint key, vec2 travel) {
    vec2 cells = vec2(0.0);
    vec2 p = uv * across;
    if (tile) {
        cells = max(floor(across + 0.5), 1.0);
        if (kind == kind_simplex) cells.y = 2.0 * max(floor(0.5 * across.y + 0.5), 1.0);
        p = uv * cells;
    }
    // Each layer's grid is shifted, or all of them would be zero at the same points.
    p += random_halves(key);
    float level;
    if (kind == kind_gradient) level = gradient_noise(p, cells, key, travel);
    else if (kind == kind_value) level = value_noise(p, cells, key, travel);
    else if (kind == kind_simplex) level = simplex_noise(p, cells, key, travel);
    else {
        vec3 found = cellular_noise(p, cells, key, travel, clamp(jitter, 0.0, 1.0));
        level = 2.0 * min(kind == kind_cellular ? found.x : (kind == kind_cracks ? found.y - found.x : found.z), 1.0) - 1.0;
    }
    if (fractal == fractal_ridged) return (1.0 - abs(level)) * (1.0 - abs(level));
    else if (fractal == fractal_billow) return abs(level);
    else return 0.5 + 0.5 * level;
}

float layers(vec2 uv, vec2 across, int channel, vec2 travel) {
    float sum = 0.0;
    float total = 0.0;
    float weight = 1.0;
    for (int i = 0; i < min(octaves, 16); i++) {
        sum += weight * layer(uv, across, random_key(seed, 16 * channel + i), travel);
        total += weight;
        weight *= roughness;
        across *= lacunarity;
    }
    return clamp(0.5 + (sum / max(total, 1e-6) - 0.5) * contrast, 0.0, 1.0);
}

vec4 node(vec2 uv) {
    // A loop goes round a circle, as fast as the straight path.
    float angle = 6.28318530718 * time / max(period, 1e-6);
    vec2 circle = speed * period / 6.28318530718 * vec2(sin(angle), 1.0 - cos(angle));
    vec2 travel = period * fps > 1.5 ? circle : vec2(mod(speed * time, 256.0), 0.0);
    vec2 across = scale * vec2(px.y / px.x, 1.0);
    vec2 change = vec2(0.0);
    if (speed_given) change = travel;
    vec3 color = vec3(layers(uv, across, 0, change));
    if (channels != channels_grey) color.gb = vec2(layers(uv, across, 1, change), 0.5);
    if (channels == channels_rgb) color.b = layers(uv, across, 2, change);
    return vec4(color, 1.0);
}

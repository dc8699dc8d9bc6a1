// Noise on a grid of unit cells.
//   cells   it repeats after this many, which are whole; 0 never repeats
//   key     from random_key()
//   travel  a point whose motion makes the noise change; a closed path gives a loop, and a step of 256 changes nothing
// Each grid point has random angles that turn with `travel` at rates of their own. So moving noise costs no third
// dimension, and keeps its contrast at every moment.

// Two angles, in turns.
vec2 noise_angles(vec2 cell, uint key, vec2 travel) {
    vec4 bytes = random_bytes(cell_bits(cell, key));
    vec2 rate = bytes.zw - 0.5;
    return bytes.xy + vec2(dot(rate, travel), rate.x * travel.y - rate.y * travel.x);
}

// Parabolas that are close to a sine, and the same on every device.
vec2 noise_wave(vec2 turns) {
    vec2 side = 1.0 - 2.0 * fract(turns);
    return 4.0 * side * (1.0 - abs(side));
}

vec2 noise_wrap(vec2 cell, vec2 cells) {
    return cell - cells * floor((cell + 0.25) / max(cells, 1.0));
}

vec2 noise_direction(vec2 cell, uint key, vec2 travel) {
    return noise_wave(noise_angles(cell, key, travel).x + vec2(0.25, 0.0));
}

float noise_blend(vec4 corners, vec2 inside) {
    vec2 fade = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    return mix(mix(corners.x, corners.y, fade.x), mix(corners.z, corners.w, fade.x), fade.y);
}

// These three lie in -1..1.
float value_noise(vec2 p, vec2 cells, uint key, vec2 travel) {
    vec2 low = noise_wrap(floor(p), cells);
    vec2 high = noise_wrap(floor(p) + 1.0, cells);
    return noise_blend(vec4(noise_direction(low, key, travel).y, noise_direction(vec2(high.x, low.y), key, travel).y,
                            noise_direction(vec2(low.x, high.y), key, travel).y, noise_direction(high, key, travel).y), fract(p));
}

float gradient_noise(vec2 p, vec2 cells, uint key, vec2 travel) {
    vec2 low = noise_wrap(floor(p), cells);
    vec2 high = noise_wrap(floor(p) + 1.0, cells);
    vec2 inside = fract(p);
    return noise_blend(vec4(dot(noise_direction(low, key, travel), inside),
                            dot(noise_direction(vec2(high.x, low.y), key, travel), inside - vec2(1.0, 0.0)),
                            dot(noise_direction(vec2(low.x, high.y), key, travel), inside - vec2(0.0, 1.0)),
                            dot(noise_direction(high, key, travel), inside - 1.0)), inside) * 1.333;
}

float simplex_corner(vec2 p, vec2 corner, vec2 cells, uint key, vec2 travel) {
    vec2 away = p - corner;
    float weight = max(0.8 - dot(away, away), 0.0);
    weight *= weight;
    return weight * weight * dot(noise_direction(noise_wrap(corner, cells) * 2.0, key, travel), away);
}

// The triangles are one cell wide and one high, so that they tile; `cells.y` must be even.
float simplex_noise(vec2 p, vec2 cells, uint key, vec2 travel) {
    vec2 skewed = vec2(p.x + 0.5 * p.y, p.y);
    vec2 base = floor(skewed);
    vec2 first = vec2(base.x - 0.5 * base.y, base.y);
    vec2 middle = first + (skewed.x - base.x > skewed.y - base.y ? vec2(1.0, 0.0) : vec2(-0.5, 1.0));
    return 10.0 * (simplex_corner(p, first, cells, key, travel) + simplex_corner(p, middle, cells, key, travel) +
                   simplex_corner(p, first + vec2(0.5, 1.0), cells, key, travel));
}

// One point lies in each cell, off its middle by up to half of `jitter`. This gives the distances to the nearest point
// and to the second nearest, and a number in 0..1 that belongs to the nearest.
vec3 cellular_noise(vec2 p, vec2 cells, uint key, vec2 travel, float jitter) {
    vec3 found = vec3(8.0, 8.0, 0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 neighbour = vec2(float(x), float(y));
            vec2 cell = noise_wrap(floor(p) + neighbour, cells);
            vec2 away = neighbour + 0.5 + 0.5 * jitter * noise_wave(noise_angles(cell, key, travel)) - fract(p);
            float gap = dot(away, away);
            found = vec3(min(found.x, gap), clamp(gap, found.x, found.y), gap < found.x ? random_halves(cell_bits(cell, key)).x : found.z);
        }
    }
    return vec3(sqrt(found.xy), found.z);
}

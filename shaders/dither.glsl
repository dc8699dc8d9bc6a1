float bayer_2x2(vec2 cell) {
    vec2 corner = mod(floor(cell), 2.0);
    return fract(corner.x * 0.5 + corner.y * 0.75);
}

// The threshold of a 4×4 ordered dither at a position in cells, between 0 and 1.
float bayer_4x4(vec2 cell) {
    return bayer_2x2(cell) + bayer_2x2(cell * 0.5) * 0.25 + 1.0 / 32.0;
}

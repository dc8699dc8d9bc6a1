// Random numbers from integer arithmetic alone, so that every device gives the same ones.

// Two rounds of xor-shift and multiply, with multipliers that Chris Wellons's hash prospector found.
uint scramble(uint bits) {
    bits = (bits ^ (bits >> uint(16))) * uint(569420461);
    bits = (bits ^ (bits >> uint(15))) * uint(1935289751);
    return bits ^ (bits >> uint(15));
}

// One of many unrelated streams of a seed.
uint random_key(int seed, int stream) {
    return scramble(uint(seed) * uint(1103515245) + uint(stream) * uint(747796405) + uint(12345));
}

// 32 bits for a cell of a grid; `cell` holds whole numbers.
uint cell_bits(vec2 cell, uint key) {
    return scramble(uint(int(cell.x)) * uint(1597334677) + uint(int(cell.y)) * uint(1181783497) + key);
}

// The four bytes, lowest first, each from 0 to 255/256.
vec4 random_bytes(uint bits) {
    int word = int(bits);
    return vec4(float(word & 255), float((word >> 8) & 255), float((word >> 16) & 255), float((word >> 24) & 255)) / 256.0;
}

// The two halves, lowest first, each from 0 to just under 1.
vec2 random_halves(uint bits) {
    int word = int(bits);
    return vec2(float(word & 65535), float((word >> 16) & 65535)) / 65536.0;
}

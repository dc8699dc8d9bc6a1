// Each pixel takes one of two palette colours, its nearest or the one beyond it, by an ordered pattern.
#include "output/dither.h"

#include <stdatomic.h>
#include <string.h>

enum { CELL_BITS = 7, CELL_SHIFT = 8 - CELL_BITS, PATTERN_SIDE = 8, PATTERN_LEVELS = PATTERN_SIDE * PATTERN_SIDE };
enum {
    UNSEEN_SQUARED_MISS = 3,      // so near that dots would be worse than the miss
    WIDEST_SQUARED_GAP = 64 * 64, // two colours further apart show as speckles
};

struct OwDither {
    OwColorTable palette;
    OwColorSearch search;
    // For each small cube of colours, 1 + its two indices, found when first needed. Every thread finds the same.
    _Atomic uint16_t pairs[1 << 3 * CELL_BITS];
};

OwColorSearch ow_color_search(const OwColorTable *palette) {
    OwColorSearch search = {.count = palette->count};
    for (int i = 0; i < palette->count; i++)
        for (int c = 0; c < 3; c++) search.channels[c][i] = palette->colors[i][c];
    return search;
}

int ow_color_search_nearest(const OwColorSearch *search, const int color[3], int except, int *index) {
    int least = INT32_MAX; // a distance, with the index in its low byte
    for (int i = 0; i < search->count; i++) {
        float r = search->channels[0][i] - (float)color[0], g = search->channels[1][i] - (float)color[1];
        float b = search->channels[2][i] - (float)color[2];
        int key = (int)(r * r + g * g + b * b) * OW_TABLE_SIZE + i;
        key |= i == except ? 1 << 30 : 0;
        least = MIN(least, key);
    }
    *index = least % OW_TABLE_SIZE;
    return least / OW_TABLE_SIZE;
}

OwDither *ow_dither_new(const OwColorTable *palette) {
    g_assert(palette->count < OW_TABLE_SIZE); // or 1 + two indices might not fit
    OwDither *dither = g_new0(OwDither, 1);
    dither->palette = *palette;
    dither->search = ow_color_search(palette);
    return dither;
}

void ow_dither_free(OwDither *dither) {
    g_free(dither);
}

static int find_pair(const OwDither *dither, const uint8_t *pixel) {
    int color[3], beyond[3], nearest, other, gap = 0;
    for (int c = 0; c < 3; c++) color[c] = pixel[c] >> CELL_SHIFT << CELL_SHIFT;
    ow_color_search_nearest(&dither->search, color, -1, &nearest);
    const uint8_t *near = dither->palette.colors[nearest];
    for (int c = 0; c < 3; c++) beyond[c] = color[c] + 2 * (color[c] - near[c]);
    ow_color_search_nearest(&dither->search, beyond, nearest, &other);
    const uint8_t *far = dither->palette.colors[other];
    for (int c = 0; c < 3; c++) gap += (far[c] - near[c]) * (far[c] - near[c]);
    return nearest << 8 | (gap > WIDEST_SQUARED_GAP ? nearest : other);
}

static int pair_of(OwDither *dither, const uint8_t *pixel) {
    int cell = 0;
    for (int c = 0; c < 3; c++) cell = cell << CELL_BITS | pixel[c] >> CELL_SHIFT;
    int entry = atomic_load_explicit(&dither->pairs[cell], memory_order_relaxed);
    if (entry) return entry - 1;
    int pair = find_pair(dither, pixel);
    atomic_store_explicit(&dither->pairs[cell], (uint16_t)(pair + 1), memory_order_relaxed);
    return pair;
}

// Bayer's matrix.
static int pattern_level(int x, int y) {
    int level = 0;
    for (int bit = 1; bit < PATTERN_SIDE; bit *= 2) level = 4 * level + ((x ^ y) & bit ? 2 : 0) + (y & bit ? 1 : 0);
    return level;
}

static int choose(OwDither *dither, const uint8_t *pixel, int level, int *miss) {
    int pair = pair_of(dither, pixel), along = 0, gap = 0;
    const uint8_t *near = dither->palette.colors[pair >> 8], *far = dither->palette.colors[pair & UINT8_MAX];
    *miss = 0;
    for (int c = 0; c < 3; c++) {
        int off = pixel[c] - near[c], step = far[c] - near[c];
        *miss += off * off;
        along += off * step;
        gap += step * step;
    }
    bool takes_far = (*miss > UNSEEN_SQUARED_MISS) & (2 * PATTERN_LEVELS * along > (2 * level + 1) * gap);
    return takes_far ? pair & UINT8_MAX : pair >> 8;
}

double ow_dither_apply(OwDither *dither, const OwImage *image, OwColorTable *table, uint8_t *indices) {
    int first = table->count;
    memcpy(table->colors[first], dither->palette.colors, sizeof *table->colors * (size_t)dither->palette.count);
    table->count += dither->palette.count;
    const uint8_t *pixel = image->pixels;
    int64_t misses = 0, count = 0;
    for (int y = 0; y < image->height; y++) {
        int levels[PATTERN_SIDE];
        for (int x = 0; x < PATTERN_SIDE; x++) levels[x] = pattern_level(x, y);
        for (int x = 0; x < image->width; x++, pixel += 4) {
            int miss = 0;
            *indices++ = pixel[3] ? (uint8_t)(first + choose(dither, pixel, levels[x % PATTERN_SIDE], &miss)) : 0;
            misses += miss;
            count += pixel[3] != 0;
        }
    }
    return (double)misses / (double)MAX(count, 1);
}

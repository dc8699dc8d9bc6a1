#include "asset/resample.h"

#include <math.h>
#include <string.h>

// The neighbouring source pixels that make one pixel, along one axis.
typedef struct {
    int first, count;
    float weights[3];
} Taps;

// Makes frame `to` of `target` from frame `from` of `source`: down the columns first, then along the row.
static void filter(const OwFrames *source, int from, const Taps *across, const Taps *down, OwFrames *target, int to) {
    const Taps *last = &across[target->width - 1];
    int left = across[0].first;
    size_t span = (size_t)(last->first + last->count - left);
    g_autofree float *loaded = g_new(float, 4 * span);
    g_autofree float *column = g_new(float, 4 * span);
    g_autofree float *row = g_new(float, 4 * (size_t)target->width);
    for (int y = 0; y < target->height; y++) {
        memset(column, 0, 4 * span * sizeof *column);
        for (int tap = 0; tap < down[y].count; tap++) {
            ow_pixels_load(source->type, ow_frames_at(source, from, left, down[y].first + tap), span, loaded);
            float weight = down[y].weights[tap];
            for (size_t i = 0; i < 4 * span; i++) column[i] += weight * loaded[i];
        }
        for (size_t x = 0; x < (size_t)target->width; x++) {
            const float *pixel = column + 4 * (size_t)(across[x].first - left);
            float sum[4] = {0};
            for (int tap = 0; tap < across[x].count; tap++, pixel += 4)
                for (int i = 0; i < 4; i++) sum[i] += across[x].weights[tap] * pixel[i];
            memcpy(row + 4 * x, sum, sizeof sum);
        }
        ow_pixels_store(target->type, ow_frames_at(target, to, 0, y), (size_t)target->width, row);
    }
}

static Taps *area_taps(int side, int half) {
    Taps *taps = g_new0(Taps, half);
    float total = (float)side;
    for (int i = 0; i < half; i++) {
        if (side == 1)
            taps[i] = (Taps){0, 1, {1}};
        else if (side % 2 == 0)
            taps[i] = (Taps){2 * i, 2, {0.5F, 0.5F}};
        else
            taps[i] = (Taps){2 * i, 3, {(float)(half - i) / total, (float)half / total, (float)(i + 1) / total}};
    }
    return taps;
}

// Two channels share each sum. Ties round up and down by turns, so that the levels do not grow brighter.
static void halve_bytes(const uint32_t *upper, const uint32_t *lower, uint32_t *restrict half, size_t count, int y) {
    const uint32_t mask = 0x00ff00ff, rounding = y % 2 ? 0x00010001 : 0x00020002;
    for (size_t x = 0; x < count; x++) {
        uint32_t a = upper[2 * x], b = upper[2 * x + 1], c = lower[2 * x], d = lower[2 * x + 1];
        uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + rounding;
        uint32_t odd = (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + rounding;
        half[x] = (even >> 2 & mask) | (odd >> 2 & mask) << 8;
    }
}

static void halve_words(const uint16_t *upper, const uint16_t *lower, uint16_t *restrict half, size_t count) {
    for (size_t x = 0; x < count; x++, upper += 8, lower += 8)
        for (size_t i = 0; i < 4; i++)
            half[4 * x + i] = (uint16_t)((upper[i] + upper[i + 4] + lower[i] + lower[i + 4] + 2) / 4);
}

static void halve_evenly(const OwFrames *source, OwFrames *half, int index) {
    for (int y = 0; y < half->height; y++) {
        const void *upper = ow_frames_at(source, index, 0, 2 * y), *lower = ow_frames_at(source, index, 0, 2 * y + 1);
        void *row = ow_frames_at(half, index, 0, y);
        if (source->type == OW_SAMPLE_U8)
            halve_bytes(upper, lower, row, (size_t)half->width, y);
        else
            halve_words(upper, lower, row, (size_t)half->width);
    }
}

void ow_resample_half(const OwFrames *source, OwFrames *half) {
    g_autofree Taps *across = area_taps(source->width, half->width);
    g_autofree Taps *down = area_taps(source->height, half->height);
    for (int index = 0; index < source->count; index++) {
        if (source->type != OW_SAMPLE_F32 && source->width % 2 == 0 && source->height % 2 == 0)
            halve_evenly(source, half, index);
        else
            filter(source, index, across, down, half, index);
    }
}

// For cell `cell` of the `count` along a side, to be `size` pixels long.
static Taps *cell_taps(int side, int count, int cell, int size, bool is_nearest) {
    int first = (cell * side + count - 1) / count, last = (cell + 1) * side / count - 1;
    if (last < first) first = last = (2 * cell + 1) * side / (2 * count); // no pixel is wholly inside
    Taps *taps = g_new0(Taps, size);
    for (int i = 0; i < size; i++) {
        double position = (cell + (i + 0.5) / size) * side / count;
        position = is_nearest ? floor(position) : side % count ? position - 0.5 : first + i;
        position = CLAMP(position, first, last);
        float fraction = (float)(position - floor(position));
        taps[i] = (Taps){(int)position, fraction > 0 ? 2 : 1, {1 - fraction, fraction}};
    }
    return taps;
}

void ow_resample_cells(const OwFrames *source, int columns, int rows, bool is_nearest, OwFrames *cells) {
    for (int index = 0; index < cells->count; index++) {
        int column = index % columns, row = index / columns;
        if (source->width % columns == 0 && source->height % rows == 0) {
            for (int y = 0; y < cells->height; y++)
                ow_pixels_gather(cells->type, ow_frames_at(cells, index, 0, y), cells->width,
                                 ow_frames_at(source, 0, column * cells->width, row * cells->height + y), 1);
            continue;
        }
        g_autofree Taps *across = cell_taps(source->width, columns, column, cells->width, is_nearest);
        g_autofree Taps *down = cell_taps(source->height, rows, row, cells->height, is_nearest);
        filter(source, 0, across, down, cells, index);
    }
}

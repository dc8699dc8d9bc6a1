// Builds the whole frames of a GIF or an APNG from the parts that change.
#include "asset/decode/decode.h"

#include <string.h>

void ow_frames_set_delay(OwFrames *frames, int index, double seconds) {
    if (frames->count == 1) return;
    if (!frames->durations) frames->durations = g_new0(double, frames->count);
    frames->durations[index] = seconds > 0 ? seconds : 0.1;
}

static void blend_pixel(OwSampleType type, uint8_t *below, const uint8_t *above) {
    float top[4], bottom[4];
    ow_pixels_load(type, above, 1, top);
    if (top[3] == 0) return;
    ow_pixels_load(type, below, 1, bottom);
    float showing = bottom[3] * (1 - top[3]), alpha = top[3] + showing;
    for (int i = 0; i < 3; i++) top[i] = (top[i] * top[3] + bottom[i] * showing) / alpha;
    top[3] = alpha;
    ow_pixels_store(type, below, 1, top);
}

static void blend_row(OwSampleType type, uint8_t *below, const uint8_t *above, size_t size) {
    for (size_t i = 0, step = ow_pixel_size(type); i < size; i += step) {
        if (type == OW_SAMPLE_U8 && above[i + 3] == UINT8_MAX)
            memcpy(below + i, above + i, 4);
        else if (type != OW_SAMPLE_U8 || above[i + 3])
            blend_pixel(type, below + i, above + i);
    }
}

void ow_patch_apply(const OwPatch *patch, OwFrames *frames, int index) {
    size_t pixel_size = ow_pixel_size(frames->type);
    bool has_next = index + 1 < frames->count;
    if (has_next)
        memcpy(ow_frames_at(frames, index + 1, 0, 0), ow_frames_at(frames, index, 0, 0),
               ow_frames_area(frames) * pixel_size);
    ow_frames_set_delay(frames, index, patch->seconds);

    int width = MIN(patch->picture.width, frames->width - patch->left);
    int height = MIN(patch->picture.height, frames->height - patch->top);
    for (int y = 0; y < height && width > 0; y++) {
        size_t size = (size_t)width * pixel_size;
        uint8_t *row = ow_frames_at(frames, index, patch->left, patch->top + y);
        if (patch->blends)
            blend_row(frames->type, row, ow_frames_at(&patch->picture, 0, 0, y), size);
        else
            memcpy(row, ow_frames_at(&patch->picture, 0, 0, y), size);
        if (!has_next) continue;
        uint8_t *next = ow_frames_at(frames, index + 1, patch->left, patch->top + y);
        if (patch->disposal == OW_PATCH_STAYS) memcpy(next, row, size);
        if (patch->disposal == OW_PATCH_IS_CLEARED) memset(next, 0, size);
    }
}

#include "asset/frames.h"

#include "base/limits.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

void ow_frames_clear(OwFrames *frames) {
    g_free(frames->pixels);
    g_free(frames->durations);
    *frames = (OwFrames){0};
}

bool ow_frames_check(int64_t width, int64_t height, int64_t count, GError **error) {
    if (width < 1 || height < 1 || count < 1) return ow_fail(error, "the picture is empty");
    if (width > OW_MAX_PICTURE_SIDE || height > OW_MAX_PICTURE_SIDE || width * height > OW_MAX_PICTURE_PIXELS)
        return ow_fail(error, "a picture of %" PRId64 "x%" PRId64 " is over the limit of %d a side and %d megapixels",
                       width, height, OW_MAX_PICTURE_SIDE, OW_MAX_PICTURE_PIXELS / 1000000);
    if (count > OW_MAX_FLIPBOOK_FRAMES)
        return ow_fail(error, "%" PRId64 " frames are over the limit of %d", count, OW_MAX_FLIPBOOK_FRAMES);
    if (width * height * count > OW_MAX_FLIPBOOK_PIXELS)
        return ow_fail(error, "%d frames of %dx%d are over the limit of %d megapixels in all", (int)count, (int)width,
                       (int)height, OW_MAX_FLIPBOOK_PIXELS / 1000000);
    return true;
}

bool ow_frames_allocate(OwFrames *frames, int64_t width, int64_t height, int64_t count, OwSampleType type,
                        GError **error) {
    if (!ow_frames_check(width, height, count, error)) return false;
    uint64_t size = (uint64_t)(width * height * count) * ow_pixel_size(type);
    void *pixels = size <= SIZE_MAX ? ow_memory_will_fill(g_try_malloc0(size), size) : NULL;
    *frames = (OwFrames){(int)width, (int)height, (int)count, type, .pixels = pixels};
    if (!pixels) ow_fail(error, "there is not enough memory for %d MB of pixels", (int)(size >> 20));
    return pixels != NULL;
}

void ow_frames_swap_pixels(OwFrames *frames, OwFrames *other) {
    OwFrames old = *frames;
    *frames =
        (OwFrames){other->width, other->height, other->count, other->type, other->pixels, old.durations, old.is_opaque};
    *other = (OwFrames){.pixels = old.pixels};
}

void ow_pixels_gather(OwSampleType type, uint8_t *row, int count, const uint8_t *first, ptrdiff_t step) {
    ptrdiff_t size = (ptrdiff_t)ow_pixel_size(type);
    if (step == 1)
        memcpy(row, first, (size_t)(count * size));
    else if (type == OW_SAMPLE_U8) // a constant size makes each copy one instruction
        for (ptrdiff_t i = 0; i < count; i++) memcpy(row + 4 * i, first + 4 * i * step, 4);
    else
        for (ptrdiff_t i = 0; i < count; i++) memcpy(row + size * i, first + size * i * step, (size_t)size);
}

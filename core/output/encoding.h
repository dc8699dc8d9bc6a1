// What the encoders share. They append to a GString, which holds any bytes and keeps its memory between frames.
#pragma once

#include "output/picture.h"

#include <stdint.h>

// Memory that is kept from one frame to the next, since fresh pages cost as much as compressing them.
typedef struct {
    void *bytes;
    size_t size;
} OwScratch;

// At least `size` bytes, of no known value.
void *ow_scratch_reserve(OwScratch *scratch, size_t size);
void ow_scratch_clear(OwScratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwScratch, ow_scratch_clear)

typedef struct {
    OwCompression compression;
    int threads;        // for this one picture; the bytes are the same for any number
    OwScratch *scratch; // optional
    bool is_data;       // an EXR keeps the numbers as they are
} OwEncoding;

// Appends `count` parts to `out` in order. Up to `threads` threads make them, each with its own scratch.
typedef void OwPartEncoder(void *context, int part, OwScratch *scratch, GString *out);
void ow_encode_parts(int count, int threads, OwPartEncoder *encode, void *context, GString *out);

// Append a zlib stream.
void ow_put_zlib(GString *out, const void *bytes, size_t size, int level);
// Append the low `size` bytes of a number.
void ow_put_big_endian(GString *out, uint64_t number, int size);
void ow_put_little_endian(GString *out, uint64_t number, int size);

// The pixel that is `index` from the first, row by row.
static inline void *ow_image_pixel(const OwImage *image, size_t index) {
    return (char *)image->pixels + index * ow_pixel_size(image->type);
}

// Within 0..1; 0 for NaN.
static inline float ow_saturate(float value) {
    return value > 0 ? MIN(value, 1) : 0;
}

static inline size_t ow_image_pixel_count(const OwImage *image) {
    return (size_t)image->width * (size_t)image->height;
}

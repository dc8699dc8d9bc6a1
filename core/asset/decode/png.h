// The pixel data of a PNG: inflated, unfiltered and widened to RGBA.
#pragma once

#include "asset/decode/decode.h"

typedef enum { OW_PNG_GRAY = 0, OW_PNG_RGB = 2, OW_PNG_INDEXED = 3, OW_PNG_GRAY_ALPHA = 4, OW_PNG_RGBA = 6 } OwPngColor;

typedef struct {
    OwPngColor color;
    int depth, channels;
    bool is_interlaced;
    uint8_t palette[256][4];
    bool has_transparency; // a tRNS chunk: alpha in the palette, or the key
    uint32_t key[3];       // the samples of the colour that stands for transparent
} OwPngFormat;

// Fills the empty `picture` from a zlib stream.
bool ow_png_unpack(const OwPngFormat *format, uint32_t width, uint32_t height, const GByteArray *stream,
                   OwFrames *picture, GError **error);

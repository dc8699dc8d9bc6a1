#pragma once

#include "output/encoding.h"

// A whole file, of the smallest exact kind: indexed, RGB or RGBA. Only an 8-bit picture gets 8 bits a sample.
void ow_png_encode(const OwImage *image, const OwEncoding *encoding, GString *out);

// The pieces, for an APNG, whose frames are all RGBA of 8 or 16 bits.

// The signature and the header chunk. Only the picture's size and type are read.
void ow_png_put_rgba_header(GString *out, const OwImage *image);
// The zlib stream of the pixels.
void ow_png_put_rgba_pixels(GString *out, const OwImage *image, const OwEncoding *encoding);
// A chunk's data is appended between these two.
size_t ow_png_begin_chunk(GString *out, const char *name);
void ow_png_end_chunk(GString *out, size_t start);

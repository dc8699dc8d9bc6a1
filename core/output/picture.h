// One picture, written as a file.
#pragma once

#include "asset/image.h"

typedef enum {
    OW_COMPRESS_FAST,
    OW_COMPRESS_SMALL, // the same pixels in fewer bytes, many times slower
} OwCompression;

// Writes a .png or an .exr, by the path's ending, whole or not at all. A PNG has 8 bits a sample for an 8-bit picture
// and 16 for any other.
bool ow_image_write(const OwImage *image, const char *path, OwCompression compression, GError **error);
// The same PNG in memory.
GBytes *ow_image_to_png(const OwImage *image, OwCompression compression);

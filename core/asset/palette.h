// Lists of colours, from palette files and pictures.
#pragma once

#include "asset/assets.h"

#include <stdint.h>

typedef struct {
    int count;
    uint8_t (*colors)[4]; // straight RGBA
} OwPalette;

// From .gpl, .pal, .hex, .txt or a picture: at least one colour, in the file's order, with no repeats.
const OwPalette *ow_palette_get(OwAssets *assets, const char *path, GError **error);
// The same from memory. The ending of `name` tells where an eight-digit colour has its alpha.
OwPalette *ow_palette_decode(const char *name, const void *bytes, size_t size, GError **error);
void ow_palette_free(OwPalette *palette);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPalette, ow_palette_free)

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

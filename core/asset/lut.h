// Colour look-up tables from .cube files.
#pragma once

#include "asset/texture.h"

enum { OW_MAX_LUT_TEXTURE_WIDTH = 4096 };

typedef struct {
    // Opaque F32. A 3D table is N×N with N layers: red along x, green along y, and blue picks the layer.
    // A 1D table is N×1 with one layer, resampled where it is longer than OW_MAX_LUT_TEXTURE_WIDTH.
    OwTexture texture;
    double domain_min[3], domain_max[3]; // the inputs at the first and last entries' centres; min is below max
} OwLut;

const OwLut *ow_lut_get(OwAssets *assets, const char *path, GError **error);
// The same from memory.
OwLut *ow_lut_parse(const OwText *text, GError **error);
void ow_lut_free(OwLut *lut);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwLut, ow_lut_free)

// Picture files made ready for a sampler: premultiplied, cut into cells, with their mips.
#pragma once

#include "asset/assets.h"
#include "asset/image.h"

enum { OW_MAX_MIP_LEVELS = 15 };

typedef struct {
    const char *path;
    bool alpha_is_data; // keeps the channels apart; else colour is premultiplied, in a wider type if it loses any
    // Reads the file as a flipbook: a grid picture, an animated GIF, a sequence ("fire/%03d.png") or a sheet's JSON.
    bool is_flipbook;
    int columns, rows; // of a grid picture; 0 is 1
    bool is_nearest;   // cells that are not a whole number of pixels are then cut without blending
} OwTextureRequest;

typedef struct {
    const char *key;           // differs for every texture that this process makes, a changed file's too
    int width, height, layers; // one layer for each cell of a flipbook
    OwSampleType type;
    bool is_opaque;
    const void *pixels;      // RGBA, layer after layer
    const double *durations; // seconds for each layer where the file has them; else NULL
} OwTexture;

// Level n is max(1, side >> n) on each side, box-filtered by area, each layer alone.
typedef struct {
    int count;
    const void *levels[OW_MAX_MIP_LEVELS]; // levels[0] is the texture's own pixels
} OwMips;

const OwTexture *ow_texture_get(OwAssets *assets, const OwTextureRequest *request, GError **error);
const OwMips *ow_texture_mips(OwAssets *assets, const OwTexture *texture, GError **error);

// For code that makes a texture of its own: a new value for its `key`, to be freed with g_free.
char *ow_texture_new_key(const OwTexture *texture, const char *name);

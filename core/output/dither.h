// Showing 8-bit pictures in a palette. A pixel's index depends only on its own colour and place, so what stands still
// in an animation does not shimmer.
#pragma once

#include "output/indexed.h"

// A palette laid out so that many colours are compared at once.
typedef struct {
    int count;
    float channels[3][OW_TABLE_SIZE];
} OwColorSearch;

OwColorSearch ow_color_search(const OwColorTable *palette);
// Finds the entry nearest to `color` but for the entry `except` (-1 for none), and returns its squared distance.
int ow_color_search_nearest(const OwColorSearch *search, const int color[3], int except, int *index);

typedef struct OwDither OwDither;

OwDither *ow_dither_new(const OwColorTable *palette);
// NULL is allowed.
void ow_dither_free(OwDither *dither);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDither, ow_dither_free)

// Adds the palette to the end of `table`, and indexes the picture in that; pixels of zero alpha get index 0. Returns
// the mean squared distance from the other pixels to their nearest colours. Threads may share one OwDither.
double ow_dither_apply(OwDither *dither, const OwImage *image, OwColorTable *table, uint8_t *indices);

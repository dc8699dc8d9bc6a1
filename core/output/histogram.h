// Choosing a few colours to stand for those of 8-bit pictures.
#pragma once

#include "output/indexed.h"

typedef struct OwHistogram OwHistogram;

OwHistogram *ow_histogram_new(void);
// NULL is allowed.
void ow_histogram_free(OwHistogram *histogram);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwHistogram, ow_histogram_free)

// Pixels of zero alpha do not count.
void ow_histogram_add(OwHistogram *histogram, const OwImage *image);
// Chooses from 1 to `most` opaque colours, and returns the mean squared distance from a pixel to the nearest.
double ow_histogram_reduce(const OwHistogram *histogram, int most, OwColorTable *palette);

// A picture of few colours, as a table and an index for each pixel.
#pragma once

#include "output/encoding.h"

enum { OW_TABLE_SIZE = 256 };

typedef struct {
    int count;
    uint8_t colors[OW_TABLE_SIZE][4];
} OwColorTable;

// Indexes an 8-bit picture exactly, adding its colours to `table` as they appear. The colours that are there already
// must differ from each other. False when there are too many.
bool ow_index_exactly(const OwImage *image, OwColorTable *table, uint8_t *indices);

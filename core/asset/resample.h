// Smaller copies of premultiplied pictures: the next mip level, and the cells of a grid.
#pragma once

#include "asset/frames.h"

// Fills `half`, whose sides are max(1, side / 2) of the source's, with the mean of the area under each pixel.
void ow_resample_half(const OwFrames *source, OwFrames *half);
// Fills `cells`, whose sides are a cell's rounded up, from the grid on `source`. A pixel of the source that straddles
// two cells is used for neither.
void ow_resample_cells(const OwFrames *source, int columns, int rows, bool is_nearest, OwFrames *cells);

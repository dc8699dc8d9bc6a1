// Where frames go on a page.
#pragma once

#include "output/sheet.h"

// Each of these gives `boxes`, whose sizes are set, their places, and sets the size of `page`. They return false when
// the boxes do not fit a page of `max_size`.

// Equal boxes, row by row with no gaps. With `columns` 0, rows hold whole runs of `run` boxes where they can: one each
// if that fits, or else as many as make the page most nearly square.
bool ow_layout_grid(OwSheetBox *boxes, int count, int run, int columns, int max_size, OwSheetBox *page);
// Any boxes, as tightly as we can.
bool ow_layout_packed(OwSheetBox *boxes, int count, int max_size, OwSheetBox *page);

// The work on a sheet's pixels. All pictures are RGBA8.
#pragma once

#include "output/sheet.h"

// The least box that holds every pixel that is not transparent in any of `count` pictures, which follow one another.
// One pixel when nothing shows, since engines refuse an empty frame.
OwSheetBox ow_visible_box(const uint8_t *pixels, int width, int height, int count);
// Gives the transparent pixels of `box` the colour of the nearest that shows in it or, when far from any, the most
// typical colour of the edge. Alpha stays as it is, and no new colour appears.
void ow_bleed(const OwImage *picture, OwSheetBox box);

// Lays out text and draws its glyphs. HarfBuzz and FreeType do the work, since both are made for untrusted fonts.
#pragma once

#include "asset/assets.h"

#include <stdint.h>

// For one thread at a time.
typedef struct OwFont OwFont;

// A TrueType, OpenType or WOFF file; NULL or "" is DejaVu Sans. `assets` must outlive the font.
OwFont *ow_font_open(OwAssets *assets, const char *path, GError **error);
void ow_font_free(OwFont *font);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwFont, ow_font_free)

typedef enum { OW_ANCHOR_TOP, OW_ANCHOR_MIDDLE, OW_ANCHOR_BOTTOM, OW_ANCHOR_BASELINE } OwAnchor;

// Lengths are in pixels of the mask, with y downwards. All but `text` and `size` may be zero.
typedef struct {
    const char *text;      // UTF-8, in lines
    double size;           // the height of an em
    double stretch;        // an em's width over its height; 0 is 1
    double x, y;           // need not be whole
    double align;          // how far along each line `x` lies: 0 at its left end, 1 at its right
    OwAnchor anchor;       // the part of the block that lies at `y`; the baseline is the first line's
    double line_spacing;   // times the font's own; 0 is 1
    double letter_spacing; // in ems
} OwLettering;

// One byte of coverage for each pixel, `step` bytes apart: 1 on its own, or 4 as the alpha of an RGBA picture.
typedef struct {
    uint8_t *coverage;
    int width, height, step;
    int left, top, right, bottom; // grown to hold what is drawn; empty at first, and right and bottom are excluded
} OwMask;

// The width of the longest line, and the height of them all.
void ow_font_measure(OwFont *font, const OwLettering *lettering, double *width, double *height);
// Adds to the mask's coverage, cut to its edges. A character that the font lacks is drawn as a box.
bool ow_font_draw(OwFont *font, const OwLettering *lettering, OwMask *mask, GError **error);
// The first character of `text` that the font lacks, or 0.
gunichar ow_font_find_missing(OwFont *font, const char *text);

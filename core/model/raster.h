// Which pixels a triangle covers. Corners are snapped to a fine grid and all tests are in integers, so triangles that
// share an edge leave no gap and never overlap, on any device.
#pragma once

#include "model/vector.h"

#include <glib.h>
#include <stdbool.h>

enum { OW_SUBPIXEL_BITS = 8, OW_SUBPIXELS = 1 << OW_SUBPIXEL_BITS };

// In subpixels, with y down. Pixel n's centre is the last subpixel of the n-th run of them, so that dropping the low
// bits gives the first centre at or after a point. Larger depths are nearer.
typedef struct {
    int32_t x, y;
    float depth;
} OwScreenPoint;

// Pixels; right and bottom are excluded.
typedef struct {
    int left, top, right, bottom;
} OwPixelBox;

// One side of a triangle, as a function that is 0 or more at the pixels on its inner side.
typedef struct {
    int64_t value, per_column, per_row;
} OwEdge;

// A triangle, row by row. Edge i faces corner i, so its value over the area is that corner's weight.
typedef struct {
    OwPixelBox box;
    OwEdge edges[3]; // at the box's top left pixel
    float inverse_area;
} OwScan;

// Twice the area; positive when the corners run anticlockwise on screen.
static inline int64_t ow_screen_area(const OwScreenPoint *a, const OwScreenPoint *b, const OwScreenPoint *c) {
    return (int64_t)(b->y - a->y) * (c->x - a->x) - (int64_t)(b->x - a->x) * (c->y - a->y);
}

static inline int32_t ow_pixel_center(int pixel) {
    return pixel * OW_SUBPIXELS + OW_SUBPIXELS - 1;
}

// False when the triangle lies between two rows or two columns of centres, as most of a detailed model's do.
static inline bool ow_spans_center(const OwScreenPoint *a, const OwScreenPoint *b, const OwScreenPoint *c) {
    return ((uint32_t)((a->x ^ b->x) | (a->x ^ c->x)) >= OW_SUBPIXELS) &
           ((uint32_t)((a->y ^ b->y) | (a->y ^ c->y)) >= OW_SUBPIXELS);
}

// The pixels of `within` whose centres lie from one point to before another.
static inline OwPixelBox ow_box_between(int32_t left, int32_t top, int32_t right, int32_t bottom, OwPixelBox within) {
    return (OwPixelBox){MAX(left >> OW_SUBPIXEL_BITS, within.left), MAX(top >> OW_SUBPIXEL_BITS, within.top),
                        MIN(right >> OW_SUBPIXEL_BITS, within.right), MIN(bottom >> OW_SUBPIXEL_BITS, within.bottom)};
}

static inline OwPixelBox ow_triangle_box(const OwScreenPoint *a, const OwScreenPoint *b, const OwScreenPoint *c,
                                         OwPixelBox within) {
    return ow_box_between(MIN(MIN(a->x, b->x), c->x), MIN(MIN(a->y, b->y), c->y), MAX(MAX(a->x, b->x), c->x),
                          MAX(MAX(a->y, b->y), c->y), within);
}

static inline bool ow_box_is_empty(OwPixelBox box) {
    return (box.left >= box.right) | (box.top >= box.bottom);
}

static inline OwEdge ow_edge(const OwScreenPoint *from, const OwScreenPoint *to, int64_t side, OwPixelBox box) {
    int64_t across = (to->y - from->y) * side, down = (from->x - to->x) * side;
    // A centre exactly on an edge belongs to the triangle whose top or left edge that is.
    bool is_top_left = (across > 0) | ((across == 0) & (down > 0));
    return (OwEdge){across * (ow_pixel_center(box.left) - from->x) + down * (ow_pixel_center(box.top) - from->y) -
                        !is_top_left,
                    across * OW_SUBPIXELS, down * OW_SUBPIXELS};
}

// The triangle must have an area.
static inline OwScan ow_scan_start(const OwScreenPoint *a, const OwScreenPoint *b, const OwScreenPoint *c,
                                   OwPixelBox box) {
    int64_t area = ow_screen_area(a, b, c), side = area < 0 ? -1 : 1;

    return (OwScan){
        box, {ow_edge(b, c, side, box), ow_edge(c, a, side, box), ow_edge(a, b, side, box)}, 1 / (float)(area * side)};
}

// `column` and `row` count from the box's corner.
static inline int64_t ow_edge_at(const OwEdge *edge, int column, int row) {
    return edge->value + edge->per_column * column + edge->per_row * row;
}

// The covered columns of a row, from `first` to before `end`, counted from the box's corner.
static inline void ow_scan_row(const OwScan *scan, int row, int *first, int *end) {
    int width = scan->box.right - scan->box.left;
    int64_t low = 0, high = width;
    for (int i = 0; i < 3; i++) {
        int64_t value = ow_edge_at(&scan->edges[i], 0, row), step = scan->edges[i].per_column;
        if (step > 0)
            low = MAX(low, (step - 1 - value) / step);
        else if (value < 0)
            high = MIN(high, 0);
        else if (step < 0)
            high = MIN(high, value / -step + 1);
    }
    *first = (int)MIN(low, width);
    *end = (int)high;
}

// The edge functions of a triangle so small that floats hold them exactly, edge i in lane i. Its set-up is much
// cheaper.
typedef struct {
    OwVec values, per_column, per_row; // as in OwEdge, but for the rule on ties
    OwVec least;                       // the value from which a pixel is inside
    float inverse_area;
} OwSmallScan;

// False if the triangle is not small. The values stay exact up to three columns past the box.
static inline bool ow_small_scan_start(OwSmallScan *scan, const OwScreenPoint *a, const OwScreenPoint *b,
                                       const OwScreenPoint *c, OwPixelBox box) {
    const float widest = 1 << 11;
    OwVec from_x = __builtin_convertvector((OwIntVec){b->x, c->x, a->x, a->x} - ow_pixel_center(box.left), OwVec);
    OwVec from_y = __builtin_convertvector((OwIntVec){b->y, c->y, a->y, a->y} - ow_pixel_center(box.top), OwVec);
    OwVec across = ow_vec_turn(from_y) - from_y, down = from_x - ow_vec_turn(from_x);
    if (!ow_mask_all(ow_vec_max(across * across, down * down) < widest * widest)) return false;
    OwVec values = -(across * from_x + down * from_y);
    float area = values[0] + values[1] + values[2], side = copysignf(1, area);
    OwIntVec is_top_left = (across * side > 0) | ((across == 0) & (down * side > 0));
    *scan = (OwSmallScan){values * side, across * (side * OW_SUBPIXELS), down * (side * OW_SUBPIXELS),
                          ow_vec_select(is_top_left, ow_vec_all(0), ow_vec_all(1)), side / area};
    return true;
}

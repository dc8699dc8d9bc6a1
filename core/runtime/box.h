// Boxes in uv. Any may be empty or endless.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double low[2], high[2];
} OwBox;

static const OwBox OW_BOX_EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
static const OwBox OW_BOX_ALL = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
static const OwBox OW_BOX_UNIT = {{0, 0}, {1, 1}};

static inline bool ow_box_is_empty(OwBox box) {
    return box.low[0] > box.high[0] || box.low[1] > box.high[1];
}

static inline OwBox ow_box_union(OwBox a, OwBox b) {
    return (OwBox){{fmin(a.low[0], b.low[0]), fmin(a.low[1], b.low[1])},
                   {fmax(a.high[0], b.high[0]), fmax(a.high[1], b.high[1])}};
}

static inline OwBox ow_box_intersection(OwBox a, OwBox b) {
    OwBox box = {{fmax(a.low[0], b.low[0]), fmax(a.low[1], b.low[1])},
                 {fmin(a.high[0], b.high[0]), fmin(a.high[1], b.high[1])}};
    return ow_box_is_empty(box) ? OW_BOX_EMPTY : box;
}

static inline OwBox ow_box_grown(OwBox box, double x, double y) {
    if (ow_box_is_empty(box)) return box;
    return (OwBox){{box.low[0] - fabs(x), box.low[1] - fabs(y)}, {box.high[0] + fabs(x), box.high[1] + fabs(y)}};
}

// The box around origin + du·u + dv·v, for every (u, v) in `box`.
static inline OwBox ow_box_mapped(OwBox box, const double *origin, const double *du, const double *dv) {
    if (ow_box_is_empty(box)) return box;
    OwBox mapped = {{origin[0], origin[1]}, {origin[0], origin[1]}};
    for (int i = 0; i < 4; i++) {
        int from = i / 2, to = i % 2;
        double slope = from ? dv[to] : du[to];
        if (slope == 0) continue;
        mapped.low[to] += slope * (slope > 0 ? box.low : box.high)[from];
        mapped.high[to] += slope * (slope > 0 ? box.high : box.low)[from];
    }
    return isnan(mapped.low[0] + mapped.low[1]) || isnan(mapped.high[0] + mapped.high[1]) ? OW_BOX_ALL : mapped;
}

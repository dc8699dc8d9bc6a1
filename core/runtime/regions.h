// Frame by frame: how much of the plane each pass must cover, and which part of it has changed. No GL here.
#pragma once

#include "compile/plan.h"
#include "runtime/box.h"

// Where a pass's texels lie.
typedef struct {
    double resolution[2]; // texels across the unit square
    int origin[2], size[2];
} OwLayout;

typedef struct {
    OwLayout layout;
    OwBox stale; // changed since the pass was last drawn
} OwPassRegion;

typedef struct {
    OwBox wanted[OW_MODE_COUNT];
    OwBox extent, last_extent; // it is vec4(0) outside
    OwBox changed;
} OwPictureRegion;

typedef struct {
    const OwPlan *plan;
    OwPassRegion *passes;
    OwPictureRegion *pictures; // by id
    uint64_t tick;             // of the values, at the last update
    bool is_started;
} OwRegions;

OwRegions *ow_regions_new(OwArena *arena, const OwPlan *plan);
// After the values are evaluated, and the `extent` of each painting is set: lays out every pass, and sets its
// placement.
void ow_regions_lay_out(OwRegions *regions);
// Whether the picture's own values changed since the last ow_regions_find_changes.
bool ow_regions_values_changed(const OwRegions *regions, const OwPicture *picture);
// Adds what changed to each pass's `stale`.
void ow_regions_find_changes(OwRegions *regions, bool memories_changed);

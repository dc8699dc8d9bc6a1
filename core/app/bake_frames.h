// Draws the frames of a sweep into a sheet, on more threads than one when that pays.
#pragma once

#include "app/run.h"
#include "app/sweep.h"
#include "output/sheet.h"

typedef struct {
    OwEffectOptions options;
    const char *const *outputs; // one for each layer of the sheet; the first is the options' own
    int layers;
    const OwSweep *sweep;
    int first, last; // the frames to take of each sequence, as far as it has them
    bool is_still;   // takes the one frame at `seconds` instead
    double seconds;
} OwBakePlan;

// One thread's device and effects.
typedef struct {
    OwRun run;          // has the first layer's effect
    GPtrArray *effects; // for each layer
    int sequence;       // whose params are set, or -1
} OwBaker;

// `baker` starts as zeros but for `run`, which may be started already. It is cleared even on failure.
bool ow_baker_start(OwBaker *baker, const OwBakePlan *plan, GError **error);
void ow_baker_clear(OwBaker *baker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwBaker, ow_baker_clear)

// How many frames the plan takes in all.
int ow_bake_count(const OwBakePlan *plan);
// Adds them all to the sheet, in order. `is_clipped` becomes true when a node says that it does not fit the cell.
bool ow_bake_frames(OwBaker *baker, const OwBakePlan *plan, OwSheet *sheet, bool *is_clipped, GError **error);

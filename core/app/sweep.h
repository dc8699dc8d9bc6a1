// A sweep turns one graph into many sequences of frames: one for each combination of the values that its params take.
// docs/sheets.md describes the "sweep" key and the text of --sweep.
#pragma once

#include "base/arena.h"
#include "base/errors.h"
#include "orbweave.h"

// One value of one param.
typedef struct {
    const char *param;
    const char *text;  // as ow_effect_set_text takes it
    const char *label; // for names and menus
    bool is_number;
    double number;
    OwPlace place;   // in the graph; valid only while the sweep is made
    double duration; // of the item that it names, such as a clip; negative when it has none
} OwSweepValue;

typedef struct {
    const char *name;                  // unique in the sweep, such as "walk_3"
    const OwSweepValue *const *values; // one for each axis, outermost first
    int frames;                        // at least 1; frame n is at n / fps
    double fps;
    bool loop;
} OwSweepSequence;

typedef struct {
    int axes;                           // 0 for a graph that sweeps nothing, which has one sequence
    OW_LIST(OwSweepSequence) sequences; // at least one; the last axis changes fastest
    int frames;                         // in all
    bool has_files;                     // whether any swept param is a file
    OwArena *arena;
} OwSweep;

// Reads the sweep of a loaded effect, which needs no device. Of the `options` that it was loaded with, each setting
// pins its param's axis. `axes` is NULL, or a list of "name=values" as --sweep takes them, which ends with NULL. It may
// set swept params, and keeps nothing of the effect. NULL on error.
OwSweep *ow_sweep_new(OwEffect *effect, const OwEffectOptions *options, const char *const *axes, GError **error);
void ow_sweep_free(OwSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSweep, ow_sweep_free)

// Sets the params of sequence `to`. `from` is the sequence that the effect shows now, whose equal values are not set
// again, or -1. On failure ask ow_effect_errors.
bool ow_sweep_apply(const OwSweep *sweep, OwEffect *effect, int from, int to);

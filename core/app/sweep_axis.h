// The axes of a sweep, as a graph or a command line gives them.
#pragma once

#include "app/sweep.h"
#include "base/json.h"

#include <cJSON.h>

typedef OW_LIST(OwSweepValue) OwSweepValues;

typedef struct {
    const char *param;
    OwParamType type;
    const OwJson *json;  // its description in the graph, or NULL
    OwSweepValues given; // the user's own values, which stand in for the graph's
} OwSweepAxis;

// The state of a walk through the combinations.
typedef struct {
    OwArena *arena;
    OwEffect *effect;
    OwErrors *errors;
    const OwSweepValue **chosen; // for the axes outside the one at hand
    int depth;                   // how many those are
} OwSweepWalk;

// These return false after reporting an error.
bool ow_sweep_axis_from_json(const OwSweepWalk *walk, const OwJson *json, OwSweepAxis *axis);
bool ow_sweep_axis_from_text(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis);
// Leaves the axis only the value of a `--set`.
void ow_sweep_axis_pin(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis);
// The axis's values, which may depend on those chosen so far. At least one.
bool ow_sweep_axis_values(const OwSweepWalk *walk, const OwSweepAxis *axis, OwSweepValues *values);
// A whole number from 0 to OW_MAX_FRAMES, written as itself or as "@param".
bool ow_sweep_count(const OwSweepWalk *walk, const OwJson *json, int *count);
// The same for true or false.
bool ow_sweep_flag(const OwSweepWalk *walk, const OwJson *json, bool *flag);
// Sets a param, and reports a refusal at `place`.
bool ow_sweep_set(const OwSweepWalk *walk, const OwSweepValue *value, OwPlace place);
// What the effect's nodes tell with its params as they are. It lives as long as the sweep. NULL on error.
const cJSON *ow_sweep_facts(const OwSweepWalk *walk);

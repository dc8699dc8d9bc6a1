// What a sheet records of the facts that a graph's nodes tell (runtime/inspect.h). The first node with an anchor
// counts.
#pragma once

#include "app/sweep.h"

#include <cJSON.h>

typedef struct {
    double anchor[2]; // the middle, unless a node says otherwise
    bool is_clipped;
    cJSON *extras; // the "travel" and "bones", or NULL; the caller deletes it
} OwFrameFacts;

bool ow_frame_facts(OwEffect *effect, double seconds, OwFrameFacts *facts, GError **error);
// For a sequence whose params are set: those params, the node's plain numbers, and the travel of the whole sequence.
// The caller deletes it. NULL on error.
cJSON *ow_tag_facts(OwEffect *effect, const OwSweep *sweep, int sequence, GError **error);

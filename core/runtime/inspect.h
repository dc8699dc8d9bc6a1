// What the program's commands may ask of an effect beyond the public header.
#pragma once

#include "base/json.h"
#include "orbweave.h"

#include <cJSON.h>

// The passes, why each exists and its cost, and with `glsl` their shaders. The caller frees it with g_free.
char *ow_effect_explain(OwEffect *effect, bool glsl);
// The graph file's own tree, for keys that only a command reads. Valid until the next reload.
const OwJson *ow_effect_json(const OwEffect *effect);
// What the painters that the output uses say of the frame at `seconds`, in one object for each, keyed by node name.
// Needs no device. The caller deletes it. NULL on error.
cJSON *ow_effect_facts(OwEffect *effect, double seconds);
// As ow_effect_read_next, with no copy. Any thread may read the pixels, until the next call with the same `borrower`,
// which is a small number. NULL on error.
const void *ow_effect_borrow_next(OwEffect *effect, int borrower);
// Makes the next draw redraw everything, as if nothing had been drawn before.
void ow_effect_forget_frame(OwEffect *effect);

// A list of the built-in node types, or of the one `type`, which may also be a file: for each its "type", "category",
// "doc", and "inputs" as an object of "type", "default", "min", "max", "choices", "doc" and "required".
// The caller deletes it. NULL on error.
cJSON *ow_node_catalog(const char *type, OwErrors *errors);

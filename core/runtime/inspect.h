// What the program's commands may ask of an effect beyond the public header.
#pragma once

#include "base/files.h"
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

// For editors. All but ow_effect_watch need an effect that has loaded.

typedef struct {
    const char *input;
    int source; // a node's index
} OwDiagramWire;

typedef struct {
    const char *name, *type;
    OW_LIST(OwDiagramWire) wires; // from other nodes
    bool is_used;                 // by what the effect shows
    bool is_output;
    int pass; // the first that computes it, from 0; -1 for none
    bool is_in_later_passes;
} OwDiagramNode;

// The top graph's nodes in the file's order, and the name of the picture that each pass draws.
typedef struct {
    OW_LIST(OwDiagramNode) nodes;
    OW_LIST(const char *) passes;
    bool resizes_canvas;
} OwDiagram;

typedef struct {
    const char *name;     // "node.input"
    int size;             // numbers in each sample
    double (*samples)[4]; // evenly spaced
} OwPlot;

typedef OW_LIST(OwPlot) OwPlots;

// The files of the last load, whether or not it worked, as they were then.
const OwWatch *ow_effect_watch(const OwEffect *effect);
// It lives in `arena`, and keeps nothing of the effect.
OwDiagram ow_effect_diagram(const OwEffect *effect, OwArena *arena);
// Samples the first `most` animated inputs at `count` times `step` apart. Needs no device. False on error.
bool ow_effect_plot(OwEffect *effect, OwArena *arena, double start, double step, int count, int most, OwPlots *plots);
// Whether the param can take another value without the effect being compiled again.
bool ow_effect_param_is_live(const OwEffect *effect, int index);
// Equal for two effects when a device that has drawn one has nothing to compile for the other. Free it with g_free.
char *ow_effect_fingerprint(const OwEffect *effect);
// ow_effect_draw that waits for each pass, and adds its time to `milliseconds`, which has room for `count` passes.
bool ow_effect_draw_timed(OwEffect *effect, double seconds, double *milliseconds, int count);
// The textures, framebuffers, buffers, shaders and programs that are alive in the device's context, by the driver's
// word.
int ow_device_count_objects(OwDevice *device);

// A show is one load of a graph: an effect, or for a sweep one for each cell that plays side by side.
#pragma once

#include "app/preview/shared.h"
#include "runtime/inspect.h"

enum { OW_MOST_CELLS = 64 };

// What the user wants to see. Shared.
typedef struct {
    OwArena *arena;
    OwEffectOptions options;
    const char *group; // the values of a sweep's outer axes, such as a clip; NULL for the first
    unsigned build;    // differs when the graph must be loaded again, and not when only live params do
} OwRequest;

typedef struct {
    OwParam param;
    bool is_live, is_swept;
    const char *written; // the default as the file spells it; NULL when it has none
} OwControl;

// All that the window tells of a show. Shared.
typedef struct {
    OwArena *arena;
    const OwRequest *request;
    const char *node;  // NULL for the default output, also when an edit has removed the node that was asked for
    OwEffectInfo info; // with the timing of the longest cell
    OwDiagram diagram;
    OW_LIST(OwControl) controls;
    OW_LIST(const char *) outputs;
    OW_LIST(const char *) groups;
    int group;
    const char *group_title;
    OW_LIST(const char *) cells;      // their labels
    const char *const *cell_settings; // what the sweep sets for the first
} OwSummary;

// One moment of a show. Shared.
typedef struct {
    OwArena *arena;
    const OwSummary *summary;
    double time;
    guint8 *pixels; // RGBA8, one whole cell after another
    double milliseconds;
    double *pass_milliseconds; // NULL unless they were asked for
} OwFrame;

typedef struct OwShow OwShow;

// Needs no device. Adds the files that it tried to `watch`. NULL on error.
OwShow *ow_show_load(const OwRequest *request, OwWatch *watch, GError **error);
// On the thread of its device, if it has drawn. NULL is allowed.
void ow_show_free(OwShow *show);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwShow, ow_show_free)
// Equal for shows that have the same shaders.
const char *ow_show_fingerprint(const OwShow *show);
// Draws with the live params of `request`, always on the same device. NULL on error.
OwFrame *ow_show_draw(OwShow *show, OwDevice *device, const OwRequest *request, double time, bool times_passes,
                      GError **error);

// Loads with further settings, which may be NULL. Never NULL: ask ow_effect_errors.
OwEffect *ow_load_with_settings(OwEffectOptions options, const char *const *settings);
// Gives the effect the live params of `request`, where they differ from those of `*applied`, which then holds it.
void ow_request_apply(const OwRequest *request, const OwRequest **applied, OwEffect *effect);
// The value in the last "name=value" for `name`, or NULL.
const char *ow_setting_find(const char *const *settings, const char *name);

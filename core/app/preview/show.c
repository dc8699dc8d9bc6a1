#include "app/preview/show.h"

#include "app/preview/write_back.h"
#include "app/run.h"
#include "app/sweep.h"

#include <math.h>
#include <string.h>

typedef struct {
    OwEffect *effect;
    const OwRequest *applied;
    double period; // after which it starts again; 0 for never
} Cell;

struct OwShow {
    OwSummary *summary;
    Cell cells[OW_MOST_CELLS];
    int cell_count;
    bool is_attached;
    GString *fingerprint;
};

const char *ow_setting_find(const char *const *settings, const char *name) {
    const char *value = NULL;
    size_t length = strlen(name);
    for (; settings && *settings; settings++)
        if (!strncmp(*settings, name, length) && (*settings)[length] == '=') value = *settings + length + 1;
    return value;
}

OwEffect *ow_load_with_settings(OwEffectOptions options, const char *const *settings) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (const char *const *setting = options.settings; setting && *setting; setting++)
        g_ptr_array_add(all, (void *)*setting);
    for (; settings && *settings; settings++) g_ptr_array_add(all, (void *)*settings);
    g_ptr_array_add(all, NULL);
    options.settings = (const char *const *)all->pdata;
    return ow_effect_load(&options);
}

void ow_request_apply(const OwRequest *request, const OwRequest **applied, OwEffect *effect) {
    if (request == *applied || !g_str_equal(request->options.path, (*applied)->options.path)) return;
    const OwParam *param;
    for (int i = 0; (param = ow_effect_param(effect, i)); i++) {
        const char *wanted = ow_setting_find(request->options.settings, param->name);
        if (!g_strcmp0(wanted, ow_setting_find((*applied)->options.settings, param->name)) ||
            !ow_effect_param_is_live(effect, i))
            continue;
        if (wanted) ow_effect_set_text(effect, param->name, wanted);
        if (!wanted) ow_effect_set(effect, param->name, param->default_value, param->count);
    }
    OW_SHARED_SET(*applied, request);
}

static OwEffect *load(const OwEffectOptions *options, const char *const *settings, OwWatch *watch, GError **error) {
    g_autoptr(OwEffect) effect = ow_load_with_settings(*options, settings);
    ow_watch_merge(watch, ow_effect_watch(effect));
    return !ow_effect_errors(effect) || ow_fail_effect(effect, error) ? g_steal_pointer(&effect) : NULL;
}

// A node that an edit has renamed or removed gives way to the output.
static OwEffect *load_node(OwEffectOptions *options, OwWatch *watch, GError **error) {
    OwEffect *effect = load(options, NULL, watch, error);
    if (effect || !options->node) return effect;
    const char *node = options->node;
    options->node = NULL;
    g_autoptr(OwEffect) whole = load(options, NULL, watch, NULL);
    const OwJson *json = whole ? ow_effect_json(whole) : NULL;
    if (!json || ow_json_get(ow_json_get(json, "nodes"), node) || ow_json_get(ow_json_get(json, "output"), node))
        return NULL;
    g_clear_error(error);
    return g_steal_pointer(&whole);
}

static void describe(OwSummary *summary, const OwEffect *effect) {
    OwArena *arena = summary->arena;
    summary->info = ow_effect_info(effect);
    const OwParam *param;
    for (int i = 0; (param = ow_effect_param(effect, i)); i++) {
        OwControl control = {*param, ow_effect_param_is_live(effect, i), false,
                             ow_written_default(arena, ow_effect_json(effect), param->name)};
        control.param.name = ow_keep_text(arena, param->name);
        control.param.doc = ow_keep_text(arena, param->doc);
        control.param.text = ow_keep_text(arena, param->text);
        control.param.default_text = ow_keep_text(arena, param->default_text);
        control.param.choices = ow_keep_texts(arena, param->choices);
        OW_PUSH(arena, summary->controls, control);
    }
    const char *output;
    for (int i = 0; (output = ow_effect_output(effect, i)); i++)
        OW_PUSH(arena, summary->outputs, ow_keep_text(arena, output));
}

static void add_cell(OwShow *show, OwEffect *effect, const char *label, double period) {
    show->cells[show->cell_count++] = (Cell){effect, ow_shared_hold(show->summary->request), period};
    OW_PUSH(show->summary->arena, show->summary->cells, ow_keep_text(show->summary->arena, label));
    g_autofree char *fingerprint = ow_effect_fingerprint(effect);
    if (!strstr(show->fingerprint->str, fingerprint)) g_string_append(show->fingerprint, fingerprint);
}

// The labels of a sequence's outer axes, or with `of_params` the names of those axes.
static const char *name_group(OwArena *arena, const OwSweep *sweep, int sequence, bool of_params) {
    g_autoptr(GString) name = g_string_new("");
    for (int axis = 0; axis < sweep->axes - 1; axis++) {
        const OwSweepValue *value = sweep->sequences.items[sequence].values[axis];
        g_string_append_printf(name, "%s%s", axis ? ", " : "", of_params ? value->param : value->label);
    }
    return ow_keep_text(arena, name->str);
}

// Returns the first sequence of the chosen group.
static int list_groups(OwSummary *summary, const OwSweep *sweep) {
    int first = 0;
    summary->group_title = name_group(summary->arena, sweep, 0, true);
    OW_EACH (i, sweep->sequences) {
        const char *name = name_group(sweep->arena, sweep, i, false);
        if (i && g_str_equal(name, summary->groups.items[summary->groups.count - 1])) continue;
        if (!g_strcmp0(name, summary->request->group)) {
            summary->group = summary->groups.count;
            first = i;
        }
        OW_PUSH(summary->arena, summary->groups, ow_keep_text(summary->arena, name));
    }
    return first;
}

static bool add_sequence(OwShow *show, const OwEffectOptions *options, const OwSweepSequence *sequence, int axes,
                         OwWatch *watch, GError **error) {
    OwSummary *summary = show->summary;
    const char **settings = OW_NEW_ARRAY(summary->arena, const char *, axes + 1);
    for (int axis = 0; axis < axes; axis++)
        settings[axis] =
            ow_arena_printf(summary->arena, "%s=%s", sequence->values[axis]->param, sequence->values[axis]->text);
    OwEffect *effect = load(options, settings, watch, error);
    if (!effect) return false;
    double duration = sequence->frames / sequence->fps;
    if (!show->cell_count) summary->cell_settings = settings;
    if (!show->cell_count || duration > summary->info.duration) {
        summary->info.duration = duration;
        summary->info.fps = sequence->fps;
        summary->info.frames = sequence->frames;
    }
    summary->info.is_animated |= ow_effect_info(effect).is_animated;
    add_cell(show, effect, sequence->values[axes - 1]->label, sequence->loop && sequence->frames > 1 ? duration : 0);
    return true;
}

static bool add_sweep(OwShow *show, const OwEffectOptions *options, const OwSweep *sweep, OwWatch *watch,
                      GError **error) {
    OwSummary *summary = show->summary;
    for (int i = list_groups(summary, sweep); i < sweep->sequences.count && show->cell_count < OW_MOST_CELLS; i++) {
        if (!g_str_equal(name_group(sweep->arena, sweep, i, false), summary->groups.items[summary->group])) break;
        if (!add_sequence(show, options, &sweep->sequences.items[i], sweep->axes, watch, error)) return false;
    }
    // Any param may change what the sweep holds.
    OW_EACH (i, summary->controls) {
        OwControl *control = &summary->controls.items[i];
        control->is_live = false;
        control->is_swept = ow_setting_find(summary->cell_settings, control->param.name) != NULL;
    }
    return true;
}

OwShow *ow_show_load(const OwRequest *request, OwWatch *watch, GError **error) {
    OwEffectOptions options = request->options;
    g_autoptr(OwEffect) effect = load_node(&options, watch, error);
    if (!effect) return NULL;
    g_autoptr(OwShow) show = g_new0(OwShow, 1);
    show->fingerprint = g_string_new("");
    OwSummary *summary = show->summary = OW_SHARED_NEW(OwSummary);
    summary->request = ow_shared_tie(summary->arena, request);
    summary->node = options.node;
    describe(summary, effect);
    g_autoptr(OwSweep) sweep = ow_sweep_new(effect, &options, NULL, error);
    ow_watch_merge(watch, ow_effect_watch(effect));
    if (!sweep || (sweep->axes && !add_sweep(show, &options, sweep, watch, error))) return NULL;
    if (!sweep->axes) add_cell(show, g_steal_pointer(&effect), NULL, 0);
    return g_steal_pointer(&show);
}

void ow_show_free(OwShow *show) {
    if (!show) return;
    for (int i = 0; i < show->cell_count; i++) {
        ow_effect_free(show->cells[i].effect);
        ow_shared_release(show->cells[i].applied);
    }
    ow_shared_release(show->summary);
    g_string_free(show->fingerprint, TRUE);
    g_free(show);
}

const char *ow_show_fingerprint(const OwShow *show) {
    return show->fingerprint->str;
}

// The passes depend on the device, so the summary is finished only now, before any frame has shared it.
static bool attach(OwShow *show, OwDevice *device, GError **error) {
    for (int i = 0; i < show->cell_count; i++)
        if (!ow_effect_attach(show->cells[i].effect, device)) return ow_fail_effect(show->cells[i].effect, error);
    show->summary->diagram = ow_effect_diagram(show->cells[0].effect, show->summary->arena);
    show->summary->info.passes = show->summary->diagram.passes.count;
    show->is_attached = true;
    return true;
}

static bool draw_cell(const Cell *cell, const OwFrame *frame, guint8 *pixels) {
    double time = cell->period > 0 ? fmod(frame->time, cell->period) : frame->time;
    int timed_passes = frame->pass_milliseconds ? frame->summary->diagram.passes.count : 0;
    return ow_effect_draw_timed(cell->effect, time, frame->pass_milliseconds, timed_passes) &&
           ow_effect_read(cell->effect, pixels);
}

OwFrame *ow_show_draw(OwShow *show, OwDevice *device, const OwRequest *request, double time, bool times_passes,
                      GError **error) {
    if (!show->is_attached && !attach(show, device, error)) return NULL;
    gint64 start = g_get_monotonic_time();
    const OwSummary *summary = show->summary;
    size_t cell_size = 4 * (size_t)summary->info.width * (size_t)summary->info.height;
    OwFrame *frame = OW_SHARED_NEW(OwFrame);
    frame->summary = ow_shared_tie(frame->arena, summary);
    frame->time = time;
    frame->pixels = ow_arena_defer(frame->arena, g_try_malloc_n((size_t)show->cell_count, cell_size), g_free);
    if (times_passes) frame->pass_milliseconds = OW_NEW_ARRAY(frame->arena, double, summary->diagram.passes.count);
    bool ok = frame->pixels || ow_fail(error, "there is too little memory for the picture; try a smaller --size");
    for (int i = 0; ok && i < show->cell_count; i++) {
        Cell *cell = &show->cells[i];
        if (!summary->cell_settings) ow_request_apply(request, &cell->applied, cell->effect);
        ok = draw_cell(cell, frame, frame->pixels + i * cell_size) || ow_fail_effect(cell->effect, error);
    }
    frame->milliseconds = (double)(g_get_monotonic_time() - start) / 1000;
    if (!ok) ow_shared_release(frame);
    return ok ? frame : NULL;
}

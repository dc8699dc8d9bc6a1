// What the user asks for, and what the studio answers.
#include "app/preview/preview.h"
#include "app/preview/write_back.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// In microseconds. A half-written file, or a quick compile, is over before it is mentioned.
enum { ERROR_DELAY = 150000, BUILDING_DELAY = 300000, NOTICE_TIME = 4000000 };

static void free_override(void *override) {
    g_free(((OwOverride *) override)->text);
    g_free(override);
}

static void make_request(OwPreview *preview, bool loads_again) {
    OwRequest *request = OW_SHARED_NEW(OwRequest);
    OwArena *arena = request->arena;
    const char **settings = OW_NEW_ARRAY(arena, const char *, g_hash_table_size(preview->overrides) + 1);
    request->options = preview->options;
    request->options.settings = settings;
    request->options.path = ow_keep_text(arena, preview->path);
    request->options.node = ow_keep_text(arena, preview->node);
    request->group = ow_keep_text(arena, preview->group);
    // While there is an error, any change may be the one that mends it.
    request->build = (preview->request ? preview->request->build : 0) + (loads_again || preview->error);
    GHashTableIter overrides;
    g_hash_table_iter_init(&overrides, preview->overrides);
    for (void *name, *value; g_hash_table_iter_next(&overrides, &name, &value);)
        *settings++ = ow_arena_printf(arena, "%s=%s", (char *)name, ((OwOverride *)value)->text);
    ow_shared_release(preview->request);
    preview->request = request;
}

static void put_override(OwPreview *preview, char *name, OwOverride override) {
    g_hash_table_insert(preview->overrides, name, g_memdup2(&override, sizeof override));
}

void ow_preview_start(OwPreview *preview, const OwEffectOptions *options) {
    *preview = (OwPreview){.options = *options,
                           .path = g_strdup(options->path),
                           .node = g_strdup(options->node ? options->node + (*options->node == '@') : NULL),
                           .overrides = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_override),
                           .transport = {.is_playing = true, .loops = true},
                           .view = {.camera = {.zoom = 1}, .channel = OW_CHANNEL_ALL},
                           .ui = {.pointer = {-1, -1}},
                           .shows_params = true,
                           .graph_share = 0.45};
    for (const char *const *setting = options->settings; *setting; setting++)
        put_override(preview, g_strndup(*setting, strcspn(*setting, "=")),
                     (OwOverride){.text = g_strdup(strchr(*setting, '=') + 1)});
    make_request(preview, true);
}

static void forget_frame(OwPreview *preview) {
    OW_SHARED_SET(preview->frame, NULL);
    preview->summary = NULL;
    g_clear_pointer(&preview->node_places, g_free);
}

void ow_preview_clear(OwPreview *preview) {
    forget_frame(preview);
    ow_ui_clear(&preview->ui);
    ow_shared_release(preview->request);
    g_hash_table_unref(preview->overrides);
    char *texts[] = {preview->path,
                     preview->node,
                     preview->group,
                     preview->error,
                     preview->notice,
                     preview->picked_color,
                     preview->hovered_file_param};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
}

static void replace_text(char **slot, const char *text) {
    char *copy = g_strdup(text);
    g_free(*slot);
    *slot = copy;
}

void ow_preview_open_graph(OwPreview *preview, const char *path) {
    replace_text(&preview->path, path);
    replace_text(&preview->node, NULL);
    replace_text(&preview->group, NULL);
    g_hash_table_remove_all(preview->overrides);
    forget_frame(preview);
    preview->options.width = preview->options.height = 0;
    preview->transport.time = preview->params_scroll = 0;
    preview->view.camera.is_placed = preview->graph_camera.is_placed = false;
    make_request(preview, true);
}

void ow_preview_show_node(OwPreview *preview, const char *node) {
    if (!g_strcmp0(node, preview->node)) return;
    replace_text(&preview->node, node);
    make_request(preview, true);
}

void ow_preview_show_group(OwPreview *preview, int index) {
    replace_text(&preview->group, preview->summary->groups.items[index]);
    preview->transport.time = 0;
    make_request(preview, true);
}

OwParam ow_preview_value(const OwPreview *preview, const OwControl *control) {
    const OwOverride *override = g_hash_table_lookup(preview->overrides, control->param.name);
    OwParam param = control->param;
    if (!override) {
        memcpy(param.value, param.default_value, sizeof param.value);
        param.text = param.default_text;
    } else if (!param.count) {
        param.text = override->text;
    } else if (override->count == param.count) {
        for (int i = 0; i < param.count; i++) param.value[i] = CLAMP(override->numbers[i], param.min, param.max);
    }
    if (!param.text) param.text = "";
    return param;
}

void ow_preview_set_numbers(OwPreview *preview, const OwControl *control, const double *numbers) {
    OwParam param = ow_preview_value(preview, control);
    OwOverride override = {.count = param.count};
    bool differs = false, is_default = control->written != NULL;
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < param.count; i++) {
        double number = CLAMP(numbers[i], param.min, param.max);
        override.numbers[i] = param.type == OW_PARAM_INT ? round(number) : number;
        differs |= override.numbers[i] != param.value[i];
        is_default &= override.numbers[i] == param.default_value[i];
        ow_append_number(g_string_append(text, i ? "," : ""), override.numbers[i]);
    }
    if (!differs) return;
    if (is_default) g_hash_table_remove(preview->overrides, param.name);
    if (!is_default) {
        override.text = g_strdup(text->str);
        put_override(preview, g_strdup(param.name), override);
    }
    make_request(preview, !control->is_live);
}

void ow_preview_set_text(OwPreview *preview, const OwControl *control, const char *text) {
    bool is_default = control->param.type != OW_PARAM_FILE && !g_strcmp0(text, control->param.default_text);
    if (is_default) g_hash_table_remove(preview->overrides, control->param.name);
    if (!is_default) put_override(preview, g_strdup(control->param.name), (OwOverride){.text = g_strdup(text)});
    make_request(preview, true);
}

void ow_preview_reset(OwPreview *preview, const OwControl *control) {
    if (control) g_hash_table_remove(preview->overrides, control->param.name);
    if (!control) g_hash_table_remove_all(preview->overrides);
    make_request(preview, !control || !control->is_live || control->param.type > OW_PARAM_COLOR);
}

void ow_preview_notify(OwPreview *preview, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(preview->notice);
    preview->notice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    preview->notice_until = g_get_monotonic_time() + NOTICE_TIME;
}

// The newest word wins: a default that was just edited would otherwise stay hidden behind its slider.
static void yield_to_edits(OwPreview *preview, const OwSummary *old, const OwSummary *new) {
    OW_EACH (i, new->controls) {
        const OwControl *now = &new->controls.items[i];
        if (!g_hash_table_contains(preview->overrides, now->param.name)) continue;
        OW_EACH (k, old->controls) {
            const OwParam *was = &old->controls.items[k].param;
            if (!g_str_equal(was->name, now->param.name)) continue;
            bool differs = was->type != now->param.type || g_strcmp0(was->default_text, now->param.default_text) != 0;
            for (int n = 0; n < 4; n++) differs |= was->default_value[n] != now->param.default_value[n];
            if (differs) ow_preview_reset(preview, now);
        }
    }
}

static bool take_frame(OwPreview *preview, const OwFrame *frame) {
    if (!frame || frame == preview->frame || !g_str_equal(frame->summary->request->options.path, preview->path))
        return false;
    const OwSummary *summary = frame->summary;
    bool is_new = summary != preview->summary;
    if (is_new) {
        if (summary->request->build == preview->request->build && preview->node && !summary->node)
            ow_preview_show_node(preview, NULL);
        if (preview->summary) yield_to_edits(preview, preview->summary, summary);
        g_clear_pointer(&preview->node_places, g_free);
    }
    // A first frame's time is mostly the compiler's.
    if (!is_new) preview->frame_milliseconds += (frame->milliseconds - preview->frame_milliseconds) * 0.1;
    if (!is_new && !ow_preview_is_moving(preview)) preview->frame_milliseconds = frame->milliseconds;
    OW_SHARED_SET(preview->frame, frame);
    preview->summary = summary;
    return is_new;
}

// True when `*is_shown` changes.
static bool show_after(gint64 delay, bool is_so, gint64 *since, bool *is_shown) {
    gint64 now = g_get_monotonic_time();
    bool was_shown = *is_shown;
    *since = !is_so ? 0 : *since ? *since : now;
    *is_shown = is_so && now - *since >= delay;
    return *is_shown != was_shown;
}

bool ow_preview_listen(OwPreview *preview) {
    OwStudioNews news = ow_studio_news(preview->studio);
    bool is_new_error = g_strcmp0(news.error, preview->error) != 0;
    g_free(preview->error);
    preview->error = news.error;
    is_new_error |= show_after(ERROR_DELAY, news.error, &preview->error_since, &preview->shows_error);
    if (is_new_error && preview->shows_error) (void)fprintf(stderr, "%s\n", news.error);

    bool has_changed = take_frame(preview, news.frame) || is_new_error;
    ow_shared_release(news.frame);
    has_changed |= show_after(BUILDING_DELAY, news.is_building, &preview->building_since, &preview->shows_building);
    if (!preview->notice || g_get_monotonic_time() < preview->notice_until) return has_changed;
    g_clear_pointer(&preview->notice, g_free);
    return true;
}

#include "app/sweep.h"

#include "app/run.h"
#include "app/sweep_axis.h"
#include "base/limits.h"
#include "runtime/inspect.h"

#include <math.h>
#include <string.h>

typedef struct {
    OwSweepWalk walk;
    OwSweep *sweep;
    const OwJson *json;
    OW_LIST(OwSweepAxis) axes;
    GHashTable *names; // each name so far, with how many sequences have wanted it
    GHashTable *tried; // each "param=value" that the effect has accepted
} Builder;

static OwSweepAxis *find_axis(const Builder *builder, const char *name, size_t length) {
    OW_EACH (i, builder->axes) {
        const char *param = builder->axes.items[i].param;
        if (strlen(param) == length && !strncmp(param, name, length)) return &builder->axes.items[i];
    }
    return NULL;
}

// The command line's own axes come first, since the graph's may depend on them.
static bool read_axes(Builder *builder, const char *const *settings, const char *const *texts) {
    const OwSweepWalk *walk = &builder->walk;
    const OwJson *over = ow_json_get(builder->json, "over");
    if (over && !ow_json_expect(over, OW_JSON_OBJECT, walk->errors)) return false;
    OwSweepAxis axis;
    int added = 0;
    OW_JSON_EACH (item, over) {
        if (g_str_equal(item->key, "doc")) continue;
        if (!ow_sweep_axis_from_json(walk, item, &axis)) return false;
        OW_PUSH(walk->arena, builder->axes, axis);
    }
    for (const char *const *setting = settings; setting && *setting; setting++) {
        OwSweepAxis *pinned = find_axis(builder, *setting, strcspn(*setting, "="));
        if (pinned && strchr(*setting, '=')) ow_sweep_axis_pin(walk, strchr(*setting, '=') + 1, pinned);
    }
    for (const char *const *text = texts; text && *text; text++) {
        if (!ow_sweep_axis_from_text(walk, *text, &axis)) return false;
        OwSweepAxis *same = find_axis(builder, axis.param, strlen(axis.param));
        if (same) {
            same->given = axis.given;
            continue;
        }
        OW_PUSH(walk->arena, builder->axes, axis);
        OwSweepAxis *place = builder->axes.items + added++;
        memmove(place + 1, place, sizeof axis * (size_t)(builder->axes.count - added));
        *place = axis;
    }
    return true;
}

static char *graph_name(const Builder *builder) {
    const char *path = ow_effect_json(builder->walk.effect)->place.text->path;
    char *name = g_path_get_basename(path);
    name[strcspn(name + 1, ".") + 1] = 0;
    return name;
}

static const char *name_sequence(const Builder *builder) {
    const OwSweepWalk *walk = &builder->walk;
    g_autofree char *start = !walk->depth ? graph_name(builder) : NULL;
    g_autoptr(GString) name = g_string_new(walk->depth && walk->chosen[0]->is_number ? walk->chosen[0]->param : start);
    for (int i = 0; i < walk->depth; i++)
        g_string_append_printf(name, "%s%s", name->len ? "_" : "", walk->chosen[i]->label);
    if (!name->len) g_string_assign(name, "default");

    char *wanted = ow_arena_defer(walk->arena, g_utf8_make_valid(name->str, -1), g_free), *unique = wanted;
    int number = GPOINTER_TO_INT(g_hash_table_lookup(builder->names, wanted));
    while (g_hash_table_contains(builder->names, unique))
        unique = ow_arena_printf(walk->arena, "%s-%d", wanted, ++number);
    g_hash_table_insert(builder->names, unique, GINT_TO_POINTER(1));
    g_hash_table_insert(builder->names, wanted, GINT_TO_POINTER(MAX(number, 1)));
    return unique;
}

// A loop's frames stop one step short of its end, which is its start. An item that plays once shows its end too.
static bool time_sequence(const Builder *builder, OwSweepSequence *sequence) {
    const OwSweepWalk *walk = &builder->walk;
    OwEffectInfo info = ow_effect_info(walk->effect);
    double duration = -1;
    for (int i = 0; i < walk->depth; i++)
        if (walk->chosen[i]->duration >= 0) duration = walk->chosen[i]->duration;
    const OwJson *frames = ow_json_get(builder->json, "frames"), *loop = ow_json_get(builder->json, "loop");
    int count = 0;
    sequence->loop = duration >= 0 || info.loop;
    if ((frames && !ow_sweep_count(walk, frames, &count)) || (loop && !ow_sweep_flag(walk, loop, &sequence->loop)))
        return false;

    if (duration < 0) {
        sequence->frames = count ? count : info.frames;
        sequence->fps = count && info.frames > 1 ? info.fps * count / info.frames : info.fps;
        return true;
    }
    int ends = !sequence->loop;
    sequence->frames = count ? count : (int)CLAMP(round(duration * info.fps) + ends, 1, OW_MAX_FRAMES + 1);
    sequence->fps = duration > 0 ? MAX(sequence->frames - ends, 1) / duration : info.fps;
    return true;
}

static bool add_sequence(Builder *builder) {
    const OwSweepWalk *walk = &builder->walk;
    OwSweepSequence sequence = {name_sequence(builder), .values = ow_arena_copy(walk->arena, walk->chosen,
                                                                                sizeof(void *) * (size_t)walk->depth)};
    if (!time_sequence(builder, &sequence)) return false;
    OW_PUSH(walk->arena, builder->sweep->sequences, sequence);
    builder->sweep->frames += sequence.frames;
    return builder->sweep->frames <= OW_MAX_FRAMES ||
           ow_error(walk->errors, builder->json ? builder->json->place : (OwPlace){0},
                    "sweep: this makes more than the limit of %d frames", OW_MAX_FRAMES);
}

// So that a wrong value is found before any frame is drawn. A node's own items need no trying.
static bool try_value(Builder *builder, const OwSweepAxis *axis, const OwSweepValue *value) {
    if (axis->json && axis->json->kind == OW_JSON_STRING) return true;
    OwPlace place = value->place.text || axis->given.count || !axis->json ? value->place : axis->json->place;
    if (!g_hash_table_add(builder->tried, g_strconcat(value->param, "=", value->text, NULL))) return true;
    // A file is opened only when the effect is next used.
    return ow_sweep_set(&builder->walk, value, place) &&
           (axis->type != OW_PARAM_FILE || ow_sweep_facts(&builder->walk));
}

static bool add_combinations(Builder *builder) {
    OwSweepWalk *walk = &builder->walk;
    if (walk->depth == builder->axes.count) return add_sequence(builder);
    const OwSweepAxis *axis = &builder->axes.items[walk->depth];
    OwSweepValues values;
    if (!ow_sweep_axis_values(walk, axis, &values)) return false;
    OW_EACH (i, values) {
        walk->chosen[walk->depth++] = &values.items[i];
        if (!try_value(builder, axis, &values.items[i]) || !add_combinations(builder)) return false;
        walk->depth--;
    }
    return true;
}

static bool build(Builder *builder, const char *const *settings, const char *const *axes) {
    static const char *const keys[] = {"over", "frames", "loop", NULL};
    OwSweepWalk *walk = &builder->walk;
    const OwJson *json = builder->json;
    if (json && (!ow_json_expect(json, OW_JSON_OBJECT, walk->errors) || !ow_json_check_keys(json, keys, walk->errors)))
        return false;
    if (!read_axes(builder, settings, axes)) return false;
    builder->sweep->axes = builder->axes.count;
    OW_EACH (i, builder->axes) builder->sweep->has_files |= builder->axes.items[i].type == OW_PARAM_FILE;
    walk->chosen = OW_NEW_ARRAY(walk->arena, const OwSweepValue *, builder->axes.count + 1);
    return add_combinations(builder);
}

OwSweep *ow_sweep_new(OwEffect *effect, const OwEffectOptions *options, const char *const *axes, GError **error) {
    // Only the nodes that an output uses tell facts, and the sweep is written for the default output.
    g_autoptr(OwEffect) whole = NULL;
    if (options->node && ow_json_get(ow_effect_json(effect), "sweep")) {
        OwEffectOptions plain = *options;
        plain.node = NULL;
        plain.share = effect;
        effect = whole = ow_load_effect(&plain, error);
        if (!whole) return NULL;
    }
    OwArena *arena = ow_arena_new();
    g_autoptr(OwSweep) sweep = OW_NEW(arena, OwSweep);
    sweep->arena = arena;
    g_autoptr(OwErrors) errors = ow_errors_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {{arena, effect, errors, NULL, 0},
                       sweep,
                       ow_json_get(ow_effect_json(effect), "sweep"),
                       .names = names,
                       .tried = tried};
    return build(&builder, options->settings, axes) || ow_fail(error, "%s", ow_errors_text(errors))
               ? g_steal_pointer(&sweep)
               : NULL;
}

void ow_sweep_free(OwSweep *sweep) {
    if (sweep) ow_arena_free(sweep->arena);
}

bool ow_sweep_apply(const OwSweep *sweep, OwEffect *effect, int from, int to) {
    for (int axis = 0; axis < sweep->axes; axis++) {
        const OwSweepValue *value = sweep->sequences.items[to].values[axis];
        bool is_set = from >= 0 && g_str_equal(sweep->sequences.items[from].values[axis]->text, value->text);
        if (!is_set && !ow_effect_set_text(effect, value->param, value->text)) return false;
    }
    return true;
}

#include "app/sweep_axis.h"

#include "base/files.h"
#include "base/limits.h"
#include "runtime/inspect.h"

#include <math.h>
#include <string.h>

static const OwPlace NOWHERE;

static const OwParam *find_param(const OwSweepWalk *walk, const char *name, OwPlace place) {
    OwSpelling spelling = {.typed = name};
    const OwParam *param;
    for (int i = 0; (param = ow_effect_param(walk->effect, i)); i++) {
        if (g_str_equal(param->name, name)) return param;
        ow_spelling_offer(&spelling, param->name);
    }
    ow_error(walk->errors, place, "sweep: the graph has no param \"%s\"%s", name, ow_spelling_hint(&spelling));
    return NULL;
}

static const char *copy(const OwSweepWalk *walk, const char *text) {
    return ow_arena_string(walk->arena, text, strlen(text));
}

static bool parse_number(const char *text, double *number) {
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

static const char *spell_number(const OwSweepWalk *walk, const char *format, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return copy(walk, g_ascii_formatd(text, sizeof text, format, number + 0.0));
}

static bool takes_one_number(const OwSweepAxis *axis) {
    return axis->type == OW_PARAM_FLOAT || axis->type == OW_PARAM_INT;
}

static void add_text(const OwSweepWalk *walk, const OwSweepAxis *axis, const char *text, OwSweepValues *values) {
    OwSweepValue value = {.param = axis->param, .text = copy(walk, text), .duration = -1};
    value.label = value.text;
    value.is_number = takes_one_number(axis) && parse_number(text, &value.number);
    if (value.is_number) value.label = spell_number(walk, "%.12g", round(value.number * 1000) / 1000);
    if (axis->type == OW_PARAM_FILE) {
        char *name = ow_arena_defer(walk->arena, g_path_get_basename(text), g_free), *ending = strrchr(name, '.');
        if (ending && ending > name) *ending = 0;
        value.label = name;
    }
    OW_PUSH(walk->arena, *values, value);
}

// `to` or `count` may be NAN, which makes the step 1.
static bool add_range(const OwSweepWalk *walk, const OwSweepAxis *axis, const double range[3], OwPlace place,
                      OwSweepValues *values) {
    double from = range[0], to = range[1], count = range[2];
    if (isnan(count)) {
        count = floor(fabs(to - from) + 1e-9) + 1;
        to = from + copysign(count - 1, to - from);
    }
    if (isnan(to)) to = from + count - 1;
    if (!(count >= 1 && count <= OW_MAX_FRAMES) || count != floor(count))
        return ow_error(walk->errors, place, "sweep: \"%s\" must take a whole number of values, from 1 to %d",
                        axis->param, OW_MAX_FRAMES);
    for (int i = 0; i < (int)count; i++)
        add_text(walk, axis, spell_number(walk, "%.12g", from + (to - from) * i / MAX(count - 1, 1)), values);
    return true;
}

// A number or a flag that is written as itself or as "@param", where the param may be swept further out.
static bool read_number(const OwSweepWalk *walk, const OwJson *json, OwJsonKind kind, double *number) {
    if (json->kind != OW_JSON_STRING || json->string[0] != '@') {
        *number = json->number;
        return ow_json_expect(json, kind, walk->errors);
    }
    const OwParam *param = find_param(walk, json->string + 1, json->place);
    if (!param) return false;
    if (param->count != 1)
        return ow_error(walk->errors, json->place, "sweep: the param \"%s\" is not %s", param->name,
                        ow_json_kind_name(kind));
    for (int i = 0; i < walk->depth; i++)
        if (g_str_equal(walk->chosen[i]->param, param->name) && !ow_sweep_set(walk, walk->chosen[i], json->place))
            return false;
    *number = find_param(walk, json->string + 1, json->place)->value[0];
    return true;
}

bool ow_sweep_set(const OwSweepWalk *walk, const OwSweepValue *value, OwPlace place) {
    if (ow_effect_set_text(walk->effect, value->param, value->text)) return true;
    g_autofree char *reason = g_strchomp(g_strdup(ow_effect_errors(walk->effect)));
    return ow_error(walk->errors, place, "%s%s", place.text ? "sweep: " : "", reason);
}

bool ow_sweep_count(const OwSweepWalk *walk, const OwJson *json, int *count) {
    double number = 0;
    if (!read_number(walk, json, OW_JSON_NUMBER, &number)) return false;
    if (number < 0 || number > OW_MAX_FRAMES || number != floor(number))
        return ow_error(walk->errors, json->place, "sweep: \"%s\" must be a whole number from 0 to %d", json->key,
                        OW_MAX_FRAMES);
    *count = (int)number;
    return true;
}

bool ow_sweep_flag(const OwSweepWalk *walk, const OwJson *json, bool *flag) {
    double number = 0;
    if (!read_number(walk, json, OW_JSON_BOOL, &number)) return false;
    *flag = number != 0;
    return true;
}

static bool range_from_json(const OwSweepWalk *walk, const OwSweepAxis *axis, OwSweepValues *values) {
    static const char *const keys[] = {"from", "to", "count", NULL};
    if (!ow_json_check_keys(axis->json, keys, walk->errors)) return false;
    double range[3] = {0, NAN, NAN};
    for (int i = 0; i < 3; i++) {
        const OwJson *item = ow_json_get(axis->json, keys[i]);
        if (item && !read_number(walk, item, OW_JSON_NUMBER, &range[i])) return false;
    }
    if (isnan(range[1]) && isnan(range[2]))
        return ow_error(walk->errors, axis->json->place, "sweep: a range needs \"to\", \"count\" or both");
    return add_range(walk, axis, range, axis->json->place, values);
}

static bool add_json(const OwSweepWalk *walk, const OwSweepAxis *axis, const OwJson *item, OwSweepValues *values) {
    g_autoptr(GString) text = g_string_new("");
    if (item->kind == OW_JSON_STRING) {
        bool is_path = axis->type == OW_PARAM_FILE && *item->string;
        g_string_assign(text,
                        is_path ? ow_path_resolve(walk->arena, item->place.text->path, item->string) : item->string);
    } else if (item->kind == OW_JSON_BOOL) {
        g_string_assign(text, item->number ? "true" : "false");
    } else {
        bool is_list = item->kind == OW_JSON_ARRAY;
        for (int i = 0; i < (is_list ? item->count : 1); i++) {
            const OwJson *number = is_list ? &item->items[i] : item;
            if (!ow_json_expect(number, OW_JSON_NUMBER, walk->errors)) return false;
            g_string_append_printf(text, "%s%s", i ? "," : "", spell_number(walk, "%.12g", number->number));
        }
    }
    add_text(walk, axis, text->str, values);
    values->items[values->count - 1].place = item->place;
    return true;
}

const cJSON *ow_sweep_facts(const OwSweepWalk *walk) {
    cJSON *facts = ow_effect_facts(walk->effect, 0);
    if (facts) return ow_arena_defer(walk->arena, facts, (GDestroyNotify)cJSON_Delete);
    g_autofree char *reason = g_strchomp(g_strdup(ow_effect_errors(walk->effect)));
    ow_error(walk->errors, NOWHERE, "%s", reason);
    return NULL;
}

// The facts of the node that "@node.list" names, with the values chosen so far.
static const cJSON *node_facts(const OwSweepWalk *walk, const OwJson *wire, const char **list_name) {
    const char *dot = strrchr(wire->string, '.');
    if (wire->string[0] != '@' || !dot) {
        ow_error(walk->errors, wire->place, "sweep: expected a node's list, such as \"@figure.clips\"");
        return NULL;
    }
    for (int i = 0; i < walk->depth; i++)
        if (!ow_sweep_set(walk, walk->chosen[i], walk->chosen[i]->place)) return NULL;
    const cJSON *facts = ow_sweep_facts(walk);
    if (!facts) return NULL;
    OwSpelling spelling = {.typed = ow_arena_string(walk->arena, wire->string + 1, (size_t)(dot - wire->string - 1))};
    *list_name = dot + 1;
    const cJSON *node;
    cJSON_ArrayForEach (node, facts) {
        if (g_str_equal(node->string, spelling.typed)) return node;
        ow_spelling_offer(&spelling, node->string);
    }
    ow_error(walk->errors, wire->place, "sweep: the output uses no node \"%s\" that has lists to offer%s",
             spelling.typed, ow_spelling_hint(&spelling));
    return NULL;
}

static const char *string_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

// The items of a node's list; with `only`, just the one that the node shows for that value.
static bool add_items(const OwSweepWalk *walk, const OwSweepAxis *axis, const OwSweepValue *only,
                      OwSweepValues *values) {
    if (only && !ow_sweep_set(walk, only, NOWHERE)) return false;
    const char *list_name;
    const cJSON *facts = node_facts(walk, axis->json, &list_name), *item;
    if (!facts) return false;
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(facts, list_name);
    if (!cJSON_IsArray(list) || !list->child)
        return ow_error(walk->errors, axis->json->place, "sweep: the node \"%s\" has no list \"%s\"", facts->string,
                        list_name);
    // A node says which of its "clips" it shows as "clip", so that the user may spell a name as loosely as it allows.
    g_autofree char *singular = g_strndup(list_name, strlen(list_name) - 1);
    const char *shown = !only ? NULL : string_at(facts, singular) ? string_at(facts, singular) : only->text;
    int known = values->count;
    cJSON_ArrayForEach (item, list) {
        const char *name = string_at(item, "name");
        if (!name || (shown && !g_str_equal(name, shown))) continue;
        add_text(walk, axis, name, values);
        const cJSON *duration = cJSON_GetObjectItemCaseSensitive(item, "duration");
        if (cJSON_IsNumber(duration)) values->items[values->count - 1].duration = duration->valuedouble;
    }
    return values->count > known || ow_error(walk->errors, axis->json->place, "sweep: \"%s\" is not among the %s",
                                             shown ? shown : "", list_name);
}

// What an inner list holds must not hang on the value that its param kept from the last round.
static bool add_all_items(const OwSweepWalk *walk, const OwSweepAxis *axis, OwSweepValues *values) {
    const OwParam *param = find_param(walk, axis->param, NOWHERE);
    if (param->text && param->default_text && !g_str_equal(param->text, param->default_text))
        ow_effect_set_text(walk->effect, axis->param, copy(walk, param->default_text));
    return add_items(walk, axis, NULL, values);
}

bool ow_sweep_axis_values(const OwSweepWalk *walk, const OwSweepAxis *axis, OwSweepValues *values) {
    *values = (OwSweepValues){0};
    if (axis->json && axis->json->kind == OW_JSON_STRING) {
        OW_EACH (i, axis->given)
            if (!add_items(walk, axis, &axis->given.items[i], values)) return false;
        return values->count || add_all_items(walk, axis, values);
    }
    *values = axis->given;
    if (values->count || !axis->json) return true;
    if (axis->json->kind == OW_JSON_OBJECT) return range_from_json(walk, axis, values);
    OW_JSON_EACH (item, axis->json)
        if (!add_json(walk, axis, item, values)) return false;
    return true;
}

static const OwParam *start_axis(const OwSweepWalk *walk, const char *name, OwPlace place, OwSweepAxis *axis) {
    const OwParam *param = find_param(walk, name, place);
    if (param) *axis = (OwSweepAxis){.param = copy(walk, name), .type = param->type};
    return param;
}

bool ow_sweep_axis_from_json(const OwSweepWalk *walk, const OwJson *json, OwSweepAxis *axis) {
    if (!start_axis(walk, json->key, json->key_place, axis)) return false;
    axis->json = json;
    return json->kind == OW_JSON_STRING || json->kind == OW_JSON_OBJECT || json->count ||
           ow_error(walk->errors, json->place,
                    "sweep: \"%s\" must be a list of values, a range such as {\"from\": 0, \"to\": 1, \"count\": 5}, "
                    "or a node's list such as \"@figure.clips\"",
                    json->key);
}

static bool add_every_value(const OwSweepWalk *walk, const OwParam *param, OwSweepAxis *axis) {
    if (param->type == OW_PARAM_INT && isfinite(param->min) && isfinite(param->max))
        return add_range(walk, axis, (double[]){param->min, param->max, NAN}, NOWHERE, &axis->given);
    static const char *const flags[] = {"false", "true", NULL};
    for (const char *const *choice = param->type == OW_PARAM_BOOL ? flags : param->choices; choice && *choice; choice++)
        add_text(walk, axis, *choice, &axis->given);
    return axis->given.count || ow_error(walk->errors, NOWHERE, "--sweep %s: give its values, as in %s=%s", axis->param,
                                         axis->param, takes_one_number(axis) ? "0..1:10" : "a,b,c");
}

static bool range_from_text(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis) {
    g_autofree char *from = g_strdup(text);
    char *to = strstr(from, ".."), *count = strchr(to, ':');
    *to = 0;
    if (count) *count = 0;
    double range[3] = {0, 0, NAN};
    if (!parse_number(g_strstrip(from), &range[0]) || !parse_number(g_strstrip(to + 2), &range[1]) ||
        (count && !parse_number(g_strstrip(count + 1), &range[2])))
        return ow_error(walk->errors, NOWHERE, "--sweep %s=%s: a range is FROM..TO:COUNT, such as 0..1:10", axis->param,
                        text);
    return add_range(walk, axis, range, NOWHERE, &axis->given);
}

// Commas part the values. One that holds commas itself stands in brackets.
static void list_from_text(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis) {
    for (const char *at = text;; at++) {
        at += strspn(at, " ");
        const char *closer = *at == '[' ? strchr(at, ']') : NULL;
        const char *end = closer ? closer + strcspn(closer, ",") : at + strcspn(at, ",");
        g_autofree char *value = g_strchomp(g_strndup(at, (size_t)(end - at)));
        bool is_bracketed = closer && !value[closer - at + 1];
        if (is_bracketed) value[closer - at] = 0;
        add_text(walk, axis, value + is_bracketed, &axis->given);
        if (!*(at = end)) return;
    }
}

bool ow_sweep_axis_from_text(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis) {
    const char *equals = strchr(text, '=');
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, "=")));
    const OwParam *param = start_axis(walk, name, NOWHERE, axis);
    if (!param) return false;
    if (!equals) return add_every_value(walk, param, axis);
    if (takes_one_number(axis) && strstr(equals, "..")) return range_from_text(walk, equals + 1, axis);
    list_from_text(walk, equals + 1, axis);
    return true;
}

void ow_sweep_axis_pin(const OwSweepWalk *walk, const char *text, OwSweepAxis *axis) {
    axis->given = (OwSweepValues){0};
    add_text(walk, axis, text, &axis->given);
}

#include "runtime/effect.h"

#include <math.h>

static const OwPlace NOWHERE = {0};

static OwParamType param_type(const OwInput *input) {
    OwGivenKind kind = input->fallback.kind;
    if (kind != OW_GIVEN_NUMBERS && kind != OW_GIVEN_TEXT && kind != OW_GIVEN_NOTHING) return OW_PARAM_OTHER;
    if (input->type <= OW_INPUT_TEXT) return (OwParamType)input->type;
    return input->type == OW_INPUT_IMAGE && kind == OW_GIVEN_NUMBERS ? OW_PARAM_COLOR : OW_PARAM_FILE;
}

static void show_given(OwParam *param, const OwInput *input, const OwGiven *given) {
    param->count = given->kind == OW_GIVEN_NUMBERS ? ow_input_size(input->type) : 0;
    ow_numbers_convert(given->numbers, given->count, param->value, param->count);
    param->text = param->count ? NULL : given->text;
}

OwParam *ow_params_describe(OwArena *arena, const OwGraph *graph) {
    G_STATIC_ASSERT((int)OW_PARAM_TEXT == (int)OW_INPUT_TEXT);
    OwParam *params = OW_NEW_ARRAY(arena, OwParam, graph->type.inputs.count);
    OW_EACH (i, graph->type.inputs) {
        const OwInput *input = &graph->type.inputs.items[i];
        OwParam *param = &params[i];
        *param = (OwParam){.name = input->name,
                           .doc = input->doc,
                           .type = param_type(input),
                           .min = input->min,
                           .max = input->max,
                           .choices = input->choices};
        show_given(param, input, &input->fallback);
        memcpy(param->default_value, param->value, sizeof param->value);
        param->default_text = param->text;
    }
    return params;
}

OwSetting *ow_params_setting(OwEffect *effect, const char *name) {
    OwSetting *setting = g_hash_table_lookup(effect->settings, name);
    if (!setting) g_hash_table_insert(effect->settings, g_strdup(name), setting = g_new0(OwSetting, 1));
    return setting;
}

bool ow_params_take_options(OwEffect *effect, const char *const *settings) {
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (!equals) return ow_error(effect->errors, NOWHERE, "the setting \"%s\" is not NAME=VALUE", *settings);
        g_autofree char *name = g_strndup(*settings, (size_t)(equals - *settings));
        OwSetting *setting = ow_params_setting(effect, name);
        g_free(setting->text);
        setting->text = g_strdup(equals + 1);
    }
    return true;
}

int ow_params_find(const OwEffect *effect, const OwGraph *graph, const char *name) {
    int index = ow_input_find(&graph->type.inputs, name);
    if (index < 0)
        ow_error(effect->errors, NOWHERE, "%s: there is no param \"%s\"%s", effect->options.path, name,
                 ow_input_hint(&graph->type.inputs, &(OwSpelling){.typed = name}));
    return index;
}

static bool parse_setting(const OwEffect *effect, OwArena *arena, const OwInput *input, const char *text,
                          OwGiven *given) {
    if (!ow_input_parse(arena, input, text, given, effect->errors)) return false;
    for (int i = 0; given->kind == OW_GIVEN_NUMBERS && i < given->count; i++)
        if (given->numbers[i] < input->min || given->numbers[i] > input->max)
            return ow_error(effect->errors, input->place, "param \"%s\": %s is outside its range, %g to %g",
                            input->name, text, input->min, input->max);
    return true;
}

// Keeps numbers within the param's range, and leaves `given` empty for a text that does not suit it.
static void parse_loosely(OwArena *arena, const OwInput *input, const char *text, OwGiven *given) {
    g_autoptr(OwErrors) ignored = ow_errors_new();
    if (!ow_input_parse(arena, input, text, given, ignored)) *given = (OwGiven){0};
    for (int i = 0; given->kind == OW_GIVEN_NUMBERS && i < given->count; i++)
        given->numbers[i] = CLAMP(given->numbers[i], input->min, input->max);
}

OwParamSetting *ow_params_apply(OwEffect *effect, const OwSource *source, OwArena *arena) {
    const OwInputs *inputs = &source->graph->type.inputs;
    OwParamSetting *params = OW_NEW_ARRAY(arena, OwParamSetting, inputs->count);
    bool ok = true, is_loose = effect->options.loose_settings, is_first_load = !effect->source.graph;
    OW_EACH (i, *inputs) {
        const OwSetting *setting = g_hash_table_lookup(effect->settings, inputs->items[i].name);
        OwGiven *given = &params[i].given;
        params[i].is_live = !effect->options.fold_params || (setting && setting->is_live);
        if (setting && setting->bound.name)
            ok &= ow_binding_give(effect, arena, &inputs->items[i], &setting->bound, given);
        if (setting && setting->text && is_loose) parse_loosely(arena, &inputs->items[i], setting->text, given);
        if (setting && setting->text && !is_loose)
            ok &= parse_setting(effect, arena, &inputs->items[i], setting->text, given);
        if (setting && !setting->text && setting->count && ow_input_size(inputs->items[i].type)) {
            *given = (OwGiven){.kind = OW_GIVEN_NUMBERS, .count = setting->count};
            memcpy(given->numbers, setting->numbers, sizeof given->numbers);
        }
        show_given(&source->params[i], &inputs->items[i],
                   given->kind == OW_GIVEN_NOTHING ? &inputs->items[i].fallback : given);
        if (setting && setting->text && given->kind != OW_GIVEN_NOTHING && !source->params[i].count)
            source->params[i].text = setting->text;
    }
    // A param that an edit has since removed is no error.
    GHashTableIter settings;
    g_hash_table_iter_init(&settings, effect->settings);
    for (void *name; is_first_load && !is_loose && g_hash_table_iter_next(&settings, &name, NULL);)
        ok &= ow_params_find(effect, source->graph, name) >= 0;
    return ok ? params : NULL;
}

const OwParam *ow_effect_param(const OwEffect *effect, int index) {
    const OwGraph *graph = effect->source.graph;
    return graph && index >= 0 && index < graph->type.inputs.count ? &effect->source.params[index] : NULL;
}

static int begin_setting(OwEffect *effect, const char *name) {
    if (!effect->source.graph) return -1;
    ow_errors_clear(effect->errors);
    return ow_params_find(effect, effect->source.graph, name);
}

bool ow_effect_set(OwEffect *effect, const char *name, const double *numbers, int count) {
    int index = begin_setting(effect, name);
    if (index < 0) return false;
    const OwInput *input = &effect->source.graph->type.inputs.items[index];
    int size = ow_input_size(input->type);
    double value[4] = {0};
    if (!size || count < 1 || count > 4)
        return ow_error(effect->errors, input->place, "param \"%s\" cannot be set to %d numbers", name, count);
    ow_numbers_convert(numbers, count, value, size);
    for (int i = 0; i < size; i++) {
        if (!isfinite(value[i]))
            return ow_error(effect->errors, input->place, "param \"%s\" cannot be set to a number that is not finite",
                            name);
        value[i] = CLAMP(input->type == OW_INPUT_INT    ? floor(value[i] + 0.5)
                         : input->type == OW_INPUT_BOOL ? value[i] != 0
                                                        : value[i],
                         input->min, input->max);
    }
    OwParam *param = &effect->source.params[index];
    OwScene *scene = effect->build.plan->scene;
    bool differs = param->count != size;
    for (int i = 0; i < size; i++) differs |= param->value[i] != value[i];
    if (scene->params[index]) ow_value_assign(scene->values, scene->params[index], value);
    effect->is_stale |= !scene->params[index] || (differs && scene->frozen_params & ow_param_bit(index));

    OwSetting *setting = ow_params_setting(effect, name);
    g_free(setting->text);
    *setting = (OwSetting){.count = size, .is_live = true};
    memcpy(setting->numbers, value, sizeof value);
    memcpy(param->value, value, sizeof value);
    param->count = size;
    param->text = NULL;
    return true;
}

bool ow_effect_set_text(OwEffect *effect, const char *name, const char *text) {
    int index = begin_setting(effect, name);
    if (index < 0) return false;
    const OwInput *input = &effect->source.graph->type.inputs.items[index];
    g_autoptr(OwArena) arena = ow_arena_new();
    OwGiven given;
    if (!parse_setting(effect, arena, input, text, &given)) return false;
    if (given.kind == OW_GIVEN_NUMBERS && ow_input_size(input->type))
        return ow_effect_set(effect, name, given.numbers, given.count);
    OwSetting *setting = ow_params_setting(effect, name);
    if (!g_strcmp0(setting->text, text)) return true;
    char *kept = g_strdup(text);
    g_free(setting->text);
    effect->source.params[index].text = setting->text = kept;
    effect->source.params[index].count = 0;
    setting->bound = (OwHostTexture){0};
    effect->is_stale = true;
    return true;
}

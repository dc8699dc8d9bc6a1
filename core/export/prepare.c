// The steps before any code is written: which params stay live, what the target must refuse, and where passes lie.
#include "export/text.h"

enum { SURVEYED_TIMES = 64 };
static const double SURVEYED_SECONDS = 16; // of a graph that has no duration

bool ow_bundle_refuse(OwBundle *bundle, const OwPicture *picture, const char *reason) {
    return ow_error(bundle->errors, picture->user_node ? picture->user_node->place : (OwPlace){0},
                    "node \"%s\" cannot be exported to %s: %s", ow_picture_name(picture), bundle->target_name, reason);
}

// An engine neither paints nor resizes our textures, and a table in code has no room for a param.
static uint64_t shaping_params(const OwPlan *plan) {
    uint64_t params = plan->scene->frozen_params;
    OW_EACH (i, plan->scene->values->varying) {
        const OwValue *value = plan->scene->values->varying.items[i];
        if (value->kind == OW_VALUE_LUA && !plan->options.bakes) params |= value->params;
    }
    OW_EACH (i, plan->pictures) {
        const OwPicture *picture = plan->pictures.items[i];
        if (picture->resolution && picture->resolution->rate == OW_RATE_PARAM) params |= picture->resolution->params;
        for (int k = 0; picture->painting && k < picture->painting->call.input_count; k++)
            if (picture->painting->values[k]) params |= picture->painting->values[k]->params;
    }
    return params;
}

static bool build_plan(OwBundle *bundle, const OwParamSetting *settings) {
    OwEffect *effect = bundle->effect;
    OwSceneRequest request = {.graph = effect->source.graph,
                              .params = settings,
                              .output = effect->options.node,
                              .width = bundle->info.width,
                              .height = bundle->info.height};
    OwScene *scene = ow_scene_build(bundle->arena, effect->source.library, effect->build.assets, &request);
    if (scene)
        bundle->plan = ow_plan_build(bundle->arena, scene, ow_library_shared(effect->source.library),
                                     (OwPlanOptions){.is_exported = true, .bakes = bundle->target->most_textures});
    return scene != NULL;
}

// Returns whether there were any.
static bool fix_shaping_params(OwBundle *bundle, OwParamSetting *settings) {
    const OwInputs *inputs = &bundle->effect->source.graph->type.inputs;
    uint64_t shaping = shaping_params(bundle->plan);
    bool found = false;
    OW_EACH (i, *inputs) {
        if (!bundle->plan->scene->params[i] || !(shaping & ow_param_bit(i))) continue;
        settings[i].is_live = false;
        found = true;
        OW_PUSH(bundle->arena, bundle->result.notes,
                ow_arena_printf(
                    bundle->arena,
                    "param \"%s\" shapes a pass, a texture or a table, so it is fixed; --set gives it another value",
                    inputs->items[i].name));
    }
    return found;
}

static bool is_declared(const OwBundle *bundle, const OwOutline *outline, const char *name) {
    OW_EACH (i, bundle->params)
        if (g_str_equal(bundle->params.items[i].uniform, name)) return true;
    return ow_outline_find(outline, name) >= 0;
}

static const char *uniform_name(OwBundle *bundle, const OwOutline *outline, const char *name) {
    bool is_plain = g_regex_match_simple("^(?!gl_|GL_|ow_|unity_|.*__)[A-Za-z]\\w{0,63}\\z", name, G_REGEX_RAW, 0) &&
                    ow_is_identifier(name);
    if (is_plain && !ow_name_is_reserved(name) && !is_declared(bundle, outline, name)) return name;
    const char *uniform;
    do {
        uniform = ow_emit_name(&bundle->names, g_str_has_prefix(name, "ow_") ? "param" : name);
    } while (is_declared(bundle, outline, uniform));
    OW_PUSH(bundle->arena, bundle->result.notes,
            ow_arena_printf(bundle->arena, "a shader cannot use the name of param \"%s\", so its uniform is \"%s\"",
                            name, uniform));
    return uniform;
}

static void list_params(OwBundle *bundle) {
    const OwSource *source = &bundle->effect->source;
    OwOutline outline = {0};
    OW_EACH (i, bundle->plan->passes)
        ow_outline_add(bundle->arena, &outline,
                       ow_tokens_of(bundle->arena, bundle->plan->passes.items[i]->shader.code));
    OW_EACH (i, source->graph->type.inputs) {
        const OwParam *param = &source->params[i];
        OwValue *variable = bundle->plan->scene->params[i];
        if (param->type > OW_PARAM_COLOR && !variable)
            OW_PUSH(bundle->arena, bundle->result.notes,
                    ow_arena_printf(bundle->arena,
                                    "param \"%s\" is not a plain number, so it is fixed; --set gives it another value",
                                    param->name));
        if (!variable) continue;
        OwBundleParam live = {
            param, variable, uniform_name(bundle, &outline, param->name),
            ow_formula_type_name(bundle->target->has_float_params ? OW_SCALAR_FLOAT : variable->scalar,
                                 variable->size)};
        OW_PUSH(bundle->arena, bundle->params, live);
    }
}

bool ow_bundle_plan(OwBundle *bundle, const char *const *fixed) {
    OwEffect *effect = bundle->effect;
    const OwInputs *inputs = &effect->source.graph->type.inputs;
    OwParamSetting *settings = ow_params_apply(effect, &effect->source, bundle->arena);
    if (!settings) return false;
    for (; fixed && *fixed; fixed++) {
        int index = ow_input_find(inputs, *fixed);
        if (index < 0)
            return ow_error(bundle->errors, (OwPlace){0}, "%s: there is no param \"%s\"%s", effect->options.path,
                            *fixed, ow_input_hint(inputs, &(OwSpelling){.typed = *fixed}));
        settings[index].is_live = false;
    }
    do {
        if (!build_plan(bundle, settings)) return false;
    } while (fix_shaping_params(bundle, settings));
    list_params(bundle);
    return true;
}

// NULL when the target can draw it.
static const char *pass_refusal(const OwTarget *target, const OwPass *pass) {
    if (pass->kind == OW_PASS_OUTPUT) return NULL;
    if (pass->kind == OW_PASS_MEMORY)
        return target->has_memories
                   ? NULL
                   : "it reads its previous frame; bake the graph to a sheet, or export to glsl or web";
    if (ow_pass_is_baked(pass))
        return target->most_textures ? NULL
                                     : "it needs a texture, and the site takes none; leave it out, or export to web";
    return target->has_passes
               ? NULL
               : "it needs a pass of its own in every frame; --fix the params that change it, bake it to a "
                 "sheet for a `flipbook`, or export to glsl, web or godot3";
}

static const char *picture_refusal(const OwTarget *target, const OwPicture *picture) {
    if (!target->most_textures && (picture->kind == OW_PICTURE_TEXTURE || picture->painting))
        return "it needs an image file, and the site takes none; make the picture with nodes, or export to web";
    if (picture->painting && picture->rate != OW_RATE_CONSTANT)
        return "Orbweave paints it anew in every frame; give it a constant `time`, or bake it to a sheet for a "
               "`flipbook`";
    return NULL;
}

bool ow_bundle_check(OwBundle *bundle) {
    const OwPlan *plan = bundle->plan;
    OW_EACH (i, plan->pictures) {
        const char *reason = picture_refusal(bundle->target, plan->pictures.items[i]);
        if (reason) return ow_bundle_refuse(bundle, plan->pictures.items[i], reason);
    }
    OW_EACH (i, plan->passes) {
        const char *reason = pass_refusal(bundle->target, plan->passes.items[i]);
        if (reason) return ow_bundle_refuse(bundle, plan->passes.items[i]->picture, reason);
    }
    return true;
}

typedef struct {
    OwBox covered;
    double resolution[2];
} Needs;

static bool lay_out_at(OwBundle *bundle, double time) {
    OwScene *scene = bundle->plan->scene;
    ow_value_assign(scene->values, scene->time, &time);
    if (!ow_values_evaluate(scene->values, bundle->errors)) return false;
    ow_regions_lay_out(bundle->regions);
    return true;
}

static bool survey_times(OwBundle *bundle, Needs *needs) {
    double seconds = bundle->info.frames > 1 ? bundle->info.duration : SURVEYED_SECONDS;
    for (int step = 0; step <= SURVEYED_TIMES; step++) {
        if (!lay_out_at(bundle, seconds * fmin(step, SURVEYED_TIMES - 0.001) / SURVEYED_TIMES)) return false;
        OW_EACH (i, bundle->plan->passes) {
            const OwLayout *layout = &bundle->regions->passes[i].layout;
            OwBox box;
            for (int axis = 0; axis < 2; axis++) {
                // The layout will add its margin again.
                box.low[axis] = (layout->origin[axis] + 1.01) / layout->resolution[axis];
                box.high[axis] = (layout->origin[axis] + layout->size[axis] - 1.01) / layout->resolution[axis];
                needs[i].resolution[axis] =
                    fmax(needs[i].resolution[axis], bundle->plan->passes.items[i]->resolution->numbers[axis]);
            }
            needs[i].covered = ow_box_union(needs[i].covered, box);
        }
    }
    return true;
}

static bool survey_param(OwBundle *bundle, const OwBundleParam *live, Needs *needs) {
    const double ends[] = {live->param->min, live->param->max};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        if (!isfinite(ends[i])) continue;
        ow_value_assign(bundle->plan->scene->values, live->variable, (double[]){ends[i], ends[i], ends[i], ends[i]});
        ok = survey_times(bundle, needs);
    }
    ow_value_assign(bundle->plan->scene->values, live->variable, live->param->value);
    return ok;
}

// Each pass covers all that is wanted of it at any time, with each param in turn at the ends of its range.
bool ow_bundle_lay_out(OwBundle *bundle) {
    OwPlan *plan = bundle->plan;
    bundle->regions = ow_regions_new(bundle->arena, plan);
    if (plan->passes.count == 1) return lay_out_at(bundle, 0);
    g_autofree Needs *needs = g_new0(Needs, plan->passes.count);
    OW_EACH (i, plan->passes) needs[i].covered = OW_BOX_EMPTY;
    if (!survey_times(bundle, needs)) return false;
    OW_EACH (i, bundle->params)
        if (!survey_param(bundle, &bundle->params.items[i], needs)) return false;
    OW_EACH (i, plan->passes) {
        OwPass *pass = plan->passes.items[i];
        const OwBox *box = &needs[i].covered;
        const double cover[] = {box->low[0], box->low[1], box->high[0], box->high[1]};
        pass->least_cover = ow_arena_copy(bundle->arena, cover, sizeof cover);
        pass->resolution = ow_value_constant(plan->scene->values, OW_SCALAR_FLOAT, 2, needs[i].resolution);
    }
    return lay_out_at(bundle, 0);
}

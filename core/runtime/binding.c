// A host's textures as the values of params.
#include "base/limits.h"
#include "runtime/effect.h"

static const OwPlace NOWHERE = {0};
// What lists of params and Lua see in place of a path. Its dot lets it pass for one.
static const char BOUND_TEXT[] = "host.texture";

static bool check_param(const OwEffect *effect, const OwInput *input) {
    return input->type == OW_INPUT_FILE || input->type == OW_INPUT_IMAGE || input->type == OW_INPUT_TEXTURE ||
           ow_error(effect->errors, input->place, "param \"%s\" takes no texture: its type is %s, not file or image",
                    input->name, ow_input_type_name(input->type));
}

static bool check_texture(const OwEffect *effect, const char *name, const OwHostTexture *texture) {
    return (texture->name && MIN(texture->width, texture->height) > 0 &&
            MAX(texture->width, texture->height) <= OW_MAX_PICTURE_SIDE && texture->alpha <= OW_ALPHA_IGNORED) ||
           ow_error(effect->errors, NOWHERE,
                    "param \"%s\": a texture needs a name, a kind of alpha, and a size of 1 to %d a side", name,
                    OW_MAX_PICTURE_SIDE);
}

bool ow_binding_give(const OwEffect *effect, OwArena *arena, const OwInput *input, const OwHostTexture *texture,
                     OwGiven *given) {
    *given = (OwGiven){.kind = OW_GIVEN_TEXT, .text = BOUND_TEXT, .host = OW_NEW(arena, OwHostPicture)};
    given->host->said = *texture;
    return check_param(effect, input);
}

static void mark_changed(const OwEffect *effect, const OwHostPicture *host) {
    if (host->revision)
        ow_value_assign(effect->build.plan->scene->values, host->revision, (double[]){host->revision->numbers[0] + 1});
}

void ow_bindings_advance(OwEffect *effect) {
    OW_EACH (i, effect->source.graph->type.inputs) {
        const OwHostPicture *host = effect->build.params[i].given.host;
        if (host && !host->said.is_still) mark_changed(effect, host);
    }
}

static bool compile_alike(const OwHostTexture *a, const OwHostTexture *b) {
    return a->width == b->width && a->height == b->height && a->alpha == b->alpha &&
           a->top_row_first == b->top_row_first && a->has_mips == b->has_mips && a->is_still == b->is_still;
}

static void keep(OwEffect *effect, const char *name, const OwHostTexture *texture) {
    OwSetting *setting = ow_params_setting(effect, name);
    g_free(setting->text);
    *setting = (OwSetting){.bound = texture ? *texture : (OwHostTexture){0}};
}

static bool bind_and_load(OwEffect *effect, const char *name, const OwHostTexture *texture) {
    if (!texture || !check_texture(effect, name, texture)) return false;
    keep(effect, name, texture);
    return ow_effect_reload(effect);
}

bool ow_effect_bind(OwEffect *effect, const char *name, const OwHostTexture *texture) {
    const OwGraph *graph = effect->source.graph;
    if (!graph) return bind_and_load(effect, name, texture);
    ow_errors_clear(effect->errors);
    int index = ow_params_find(effect, graph, name);
    if (index < 0 || !check_param(effect, &graph->type.inputs.items[index]) ||
        (texture && !check_texture(effect, name, texture)))
        return false;
    keep(effect, name, texture);
    OwParam *param = &effect->source.params[index];
    param->text = texture ? BOUND_TEXT : param->default_text;
    param->count = 0;

    OwHostPicture *host = effect->build.params[index].given.host;
    if (host && texture && compile_alike(&host->said, texture)) {
        host->said.name = texture->name;
        mark_changed(effect, host);
    } else {
        effect->is_stale = true;
    }
    return true;
}

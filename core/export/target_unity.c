// A ShaderLab shader and a material, with the .meta files that tie them to their textures.
#include "export/translate.h"

typedef struct {
    GString *properties, *textures, *floats, *vectors;
} Lists;

// The same for the same effect, so that exporting again keeps a project's references.
static const char *guid_of(OwBundle *bundle, const char *file) {
    char *key = ow_arena_printf(bundle->arena, "orbweave/%s/%s", bundle->name, file);
    return ow_arena_defer(bundle->arena, g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1), g_free);
}

static void add_meta(OwBundle *bundle, const char *file, const char *importer) {
    ow_bundle_add_text(
        bundle, ow_arena_printf(bundle->arena, "%s.meta", file),
        ow_arena_printf(bundle->arena, "fileFormatVersion: 2\nguid: %s\n%s", guid_of(bundle, file), importer));
}

// ShaderLab's numbers have no exponent.
static const char *decimal(OwBundle *bundle, double number) {
    const char *text = ow_number(bundle, number);
    return strchr(text, 'e')
               ? g_ascii_formatd(ow_arena_alloc(bundle->arena, 64), 64, "%.12f", CLAMP(number, -1e38, 1e38))
               : text;
}

// Colours are vectors, which Unity leaves as they are in either colour space.
static void add_param(OwBundle *bundle, const OwBundleParam *live, Lists *lists) {
    const OwParam *param = live->param;
    const char *value[4];
    for (int i = 0; i < 4; i++) value[i] = decimal(bundle, i < live->variable->size ? param->value[i] : 0);
    if (live->variable->size > 1) {
        g_string_append_printf(lists->properties, "        %s (\"%s\", Vector) = (%s, %s, %s, %s)\n", live->uniform,
                               live->uniform, value[0], value[1], value[2], value[3]);
        g_string_append_printf(lists->vectors, "\n    - %s: {r: %s, g: %s, b: %s, a: %s}", live->uniform, value[0],
                               value[1], value[2], value[3]);
        return;
    }
    bool has_range = ow_param_has_range(param) && param->type != OW_PARAM_BOOL;
    const char *type = has_range ? ow_arena_printf(bundle->arena, "Range(%s, %s)", decimal(bundle, param->min),
                                                   decimal(bundle, param->max))
                                 : "Float";
    const char *drawer = param->type == OW_PARAM_BOOL               ? "[ToggleUI] "
                         : param->type == OW_PARAM_INT && has_range ? "[IntRange] "
                                                                    : "";
    g_string_append_printf(lists->properties, "        %s%s (\"%s\", %s) = %s\n", drawer, live->uniform, live->uniform,
                           type, value[0]);
    g_string_append_printf(lists->floats, "\n    - %s: %s", live->uniform, value[0]);
}

static void add_texture(OwBundle *bundle, const OwBundleTexture *texture, Lists *lists) {
    static const char *const DIGITS[] = {"0", "1", "2"};
    const char *file = ow_bundle_add_picture(bundle, texture);
    add_meta(bundle, file,
             OW_TEMPLATE(bundle, "unity/texture.meta", "mips", DIGITS[texture->filter == OW_FILTER_SMOOTH], "filter",
                         DIGITS[texture->filter], "wrap", DIGITS[texture->wrap != OW_WRAP_REPEAT]));
    g_string_append_printf(lists->properties, "        [NoScaleOffset] %s (\"%s\", 2D) = \"black\" {}\n", texture->name,
                           texture->name);
    g_string_append_printf(lists->textures,
                           "\n    - %s:\n        m_Texture: {fileID: 2800000, guid: %s, type: 3}\n        m_Scale: {x: "
                           "1, y: 1}\n        m_Offset: {x: 0, y: 0}",
                           texture->name, guid_of(bundle, file));
}

// Unity pairs a texture with the sampler that is named "sampler" and then its own name.
static const char *shader_code(OwBundle *bundle, const OwOutline *outline) {
    g_autoptr(GString) code = g_string_new("");
    OW_EACH (i, outline->items) {
        ow_begin_item(code, &outline->items.items[i]);
        OW_TOKEN_EACH(token, outline->items.items[i].span) {
            ow_emit_spacing(code, token);
            bool is_sampler = g_str_has_prefix(token->text, "_ow_") && g_str_has_suffix(token->text, "_sampler");
            if (is_sampler)
                g_string_append_printf(code, "sampler%.*s", (int)(strlen(token->text) - strlen("__sampler")),
                                       token->text + 1);
            if (!is_sampler) g_string_append(code, token->text);
        }
    }
    return ow_arena_string(bundle->arena, code->str, code->len);
}

bool ow_write_unity(OwBundle *bundle) {
    OwOutline outline;
    if (!ow_translate(bundle, &bundle->passes.items[0], OW_LANGUAGE_HLSL, &outline)) return false;
    g_autoptr(GString) properties = g_string_new(""), textures = g_string_new(""), floats = g_string_new(""),
                       vectors = g_string_new("");
    Lists lists = {properties, textures, floats, vectors};
    OW_EACH (i, bundle->params) add_param(bundle, &bundle->params.items[i], &lists);
    OW_EACH (i, bundle->textures) add_texture(bundle, bundle->textures.items[i], &lists);
    const char *shader = ow_arena_printf(bundle->arena, "%s.shader", bundle->name),
               *material = ow_arena_printf(bundle->arena, "%s.mat", bundle->name);
    ow_bundle_add_text(bundle, shader,
                       OW_TEMPLATE(bundle, "unity/effect.shader", "properties", properties->str, "code",
                                   shader_code(bundle, &outline)));
    add_meta(bundle, shader, "");
    ow_bundle_add_text(bundle, material,
                       OW_TEMPLATE(bundle, "unity/effect.mat", "shader", guid_of(bundle, shader), "textures",
                                   textures->len ? textures->str : " []", "floats", floats->str, "vectors",
                                   vectors->len ? vectors->str : " []"));
    add_meta(bundle, material, "");
    return true;
}

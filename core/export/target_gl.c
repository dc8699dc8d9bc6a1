// The targets that a manifest describes: plain GLSL, and a WebGL 2 module with a page around it.
#include "export/translate.h"
#include "output/encoding.h"

enum { ZLIB_LEVEL = 6 };

static cJSON *add_entry(cJSON *list, const char *name) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static void add_size(cJSON *object, int width, int height) {
    cJSON_AddItemToObject(object, "size", cJSON_CreateIntArray((int[]){width, height}, 2));
}

static void add_param(cJSON *list, const OwBundleParam *live) {
    const OwParam *param = live->param;
    cJSON *entry = add_entry(list, param->name);
    cJSON_AddStringToObject(entry, "uniform", live->uniform);
    cJSON_AddStringToObject(entry, "type", live->type);
    cJSON_AddItemToObject(entry, "default", cJSON_CreateDoubleArray(param->value, live->variable->size));
    if (isfinite(param->min)) cJSON_AddNumberToObject(entry, "min", param->min);
    if (isfinite(param->max)) cJSON_AddNumberToObject(entry, "max", param->max);
    if (param->doc && *param->doc) cJSON_AddStringToObject(entry, "doc", param->doc);
}

// These complete an entry with where its content is.
typedef void TextureWriter(OwBundle *bundle, const OwBundleTexture *texture, cJSON *entry);
typedef bool PassWriter(OwBundle *bundle, const OwBundlePass *pass, cJSON *entry);

static void add_texture(OwBundle *bundle, cJSON *list, const OwBundleTexture *texture, TextureWriter *write) {
    static const char *const FILTERS[] = {"nearest", "linear", "mipmap"};
    cJSON *entry = add_entry(list, texture->name);
    add_size(entry, texture->width, texture->height);
    const char *format = texture->image ? texture->image->type == OW_SAMPLE_U8 ? "rgba8" : "rgba16f"
                         : texture->pass->storage == OW_STORE_8 ? "rgba8"
                                                                : "rgba32f";
    cJSON_AddStringToObject(entry, "format", format);
    cJSON_AddStringToObject(entry, "wrap", texture->wrap == OW_WRAP_REPEAT ? "repeat" : "clamp");
    cJSON_AddStringToObject(entry, "filter", FILTERS[texture->filter]);
    if (texture->image) write(bundle, texture, entry);
    if (texture->pass && texture->pass->kind == OW_PASS_MEMORY) cJSON_AddTrueToObject(entry, "previous_frame");
}

// NULL after an error.
static const char *manifest(OwBundle *bundle, TextureWriter *write_texture, PassWriter *write_pass) {
    cJSON *root = ow_arena_defer(bundle->arena, cJSON_CreateObject(), (GDestroyNotify)cJSON_Delete);
    cJSON_AddStringToObject(root, "name", bundle->name);
    add_size(root, bundle->info.width, bundle->info.height);
    cJSON_AddNumberToObject(root, "fps", bundle->info.fps);
    cJSON_AddNumberToObject(root, "duration", bundle->effect->source.graph->duration);
    cJSON_AddBoolToObject(root, "loop", bundle->info.loop && bundle->effect->source.graph->duration > 0);
    cJSON *params = cJSON_AddArrayToObject(root, "params"), *textures = cJSON_AddArrayToObject(root, "textures");
    cJSON *passes = cJSON_AddArrayToObject(root, "passes");
    OW_EACH (i, bundle->params) add_param(params, &bundle->params.items[i]);
    OW_EACH (i, bundle->textures) add_texture(bundle, textures, bundle->textures.items[i], write_texture);
    OW_EACH (i, bundle->passes) {
        const OwBundlePass *pass = &bundle->passes.items[i];
        cJSON *entry = add_entry(passes, pass->name), *reads = cJSON_AddArrayToObject(entry, "reads");
        OW_EACH (k, pass->textures) cJSON_AddItemToArray(reads, cJSON_CreateString(pass->textures.items[k]->name));
        if (pass->target) cJSON_AddStringToObject(entry, "draws", pass->target->name);
        if (!write_pass(bundle, pass, entry)) return NULL;
    }
    return ow_arena_defer(bundle->arena, cJSON_Print(root), cJSON_free);
}

static void write_texture_file(OwBundle *bundle, const OwBundleTexture *texture, cJSON *entry) {
    if (texture->image->type == OW_SAMPLE_U8) {
        cJSON_AddStringToObject(entry, "file", ow_bundle_add_picture(bundle, texture));
        return;
    }
    g_autoptr(GBytes) halves = ow_texture_halves(texture);
    const char *name = ow_arena_printf(bundle->arena, "textures/%s.rgba16f", texture->name);
    ow_bundle_add_file(bundle, name, g_bytes_get_data(halves, NULL), g_bytes_get_size(halves));
    cJSON_AddStringToObject(entry, "file", name);
}

static bool write_shader_file(OwBundle *bundle, const OwBundlePass *pass, cJSON *entry) {
    const char *name = ow_arena_printf(bundle->arena, "%s.frag", pass->name);
    ow_bundle_add_text(bundle, name, ow_fragment_shader(bundle, pass));
    cJSON_AddStringToObject(entry, "shader", name);
    return true;
}

bool ow_write_glsl(OwBundle *bundle) {
    ow_bundle_add_text(bundle, "manifest.json",
                       ow_arena_printf(bundle->arena, "%s\n", manifest(bundle, write_texture_file, write_shader_file)));
    ow_bundle_add_text(bundle, "quad.vert", ow_template(bundle, "glsl/quad.vert", (const char *[]){NULL}));
    return true;
}

static void embed_texture(G_GNUC_UNUSED OwBundle *bundle, const OwBundleTexture *texture, cJSON *entry) {
    bool is_png = texture->image->type == OW_SAMPLE_U8;
    g_autoptr(GBytes) bytes = (is_png ? ow_texture_encode : ow_texture_halves)(texture);
    g_autoptr(GString) data = g_string_new("");
    if (is_png) g_string_append_len(data, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    if (!is_png) ow_put_zlib(data, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), ZLIB_LEVEL);
    g_autofree char *text = g_base64_encode((const guchar *)data->str, data->len);
    cJSON_AddStringToObject(entry, "data", text);
}

static bool embed_shader(OwBundle *bundle, const OwBundlePass *pass, cJSON *entry) {
    OwOutline outline;
    if (!ow_translate(bundle, pass, OW_LANGUAGE_ES, &outline)) return false;
    g_autoptr(GString) code = g_string_new("");
    OW_EACH (i, outline.items) {
        ow_begin_item(code, &outline.items.items[i]);
        ow_write_tokens(code, outline.items.items[i].span);
    }
    cJSON_AddStringToObject(entry, "code", code->str);
    return true;
}

bool ow_write_web(OwBundle *bundle) {
    const char *json = manifest(bundle, embed_texture, embed_shader);
    if (!json) return false;
    // In a page, "</script>" would end the script even inside a string.
    g_autoptr(GString) escaped = g_string_new(json);
    g_string_replace(escaped, "<", "\\u003c", 0);
    const char *module = ow_arena_printf(bundle->arena, "%s\nexport const manifest = %s;\n",
                                         ow_template(bundle, "web/effect.js", (const char *[]){NULL}), escaped->str);
    ow_bundle_add_text(bundle, "index.html", OW_TEMPLATE(bundle, "web/index.html", "module", module));
    ow_bundle_add_text(bundle, ow_arena_printf(bundle->arena, "%s.js", bundle->name), module);
    return true;
}

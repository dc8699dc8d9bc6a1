// A Godot project: for each pass a shader and a material, and a scene that plays them.
#include "export/godot_code.h"
#include "output/encoding.h"

// Of Godot 3's StreamTexture, which is what its editor makes of a picture.
enum { FLAG_MIPMAPS = 1, FLAG_REPEAT = 2, FLAG_FILTER = 4, FORMAT_RGBA8 = 5, FORMAT_RGBAH = 15, IS_LOSSLESS = 1 << 20 };

typedef struct {
    OwBundle *bundle;
    int version;
} Project;

static const char *file_of(const Project *project, const char *stem, const char *ending) {
    return ow_arena_printf(project->bundle->arena, "%s.%s", stem, ending);
}

static int flags_of(const OwBundleTexture *texture) {
    return (texture->filter == OW_FILTER_SMOOTH ? FLAG_MIPMAPS : 0) |
           (texture->wrap == OW_WRAP_REPEAT ? FLAG_REPEAT : 0) |
           (texture->filter == OW_FILTER_NEAREST ? 0 : FLAG_FILTER);
}

static void add_stream_texture(OwBundle *bundle, const OwBundleTexture *texture, const char *name) {
    bool is_png = texture->image->type == OW_SAMPLE_U8;
    g_autoptr(GBytes) pixels = (is_png ? ow_texture_encode : ow_texture_halves)(texture);
    g_autoptr(GString) file = g_string_new("GDST");
    const int header[] = {texture->width, texture->height, flags_of(texture),
                          is_png ? FORMAT_RGBA8 | IS_LOSSLESS : FORMAT_RGBAH};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++) ow_put_little_endian(file, (uint64_t)header[i], 4);
    if (is_png) {
        ow_put_little_endian(file, 1, 4); // levels; Godot makes the mips
        ow_put_little_endian(file, g_bytes_get_size(pixels) + strlen("PNG "), 4);
        g_string_append(file, "PNG ");
    }
    g_string_append_len(file, g_bytes_get_data(pixels, NULL), (gssize)g_bytes_get_size(pixels));
    ow_bundle_add_file(bundle, name, file->str, file->len);
}

static const char *truth(bool holds) {
    return holds ? "true" : "false";
}

// Godot 3's come already imported, so that the project plays before an editor has seen it.
static void add_texture(const Project *project, const OwBundleTexture *texture) {
    OwBundle *bundle = project->bundle;
    const char *imported = ow_arena_printf(bundle->arena, ".import/%s-%s.stex", bundle->name, texture->name);
    if (project->version == 3) add_stream_texture(bundle, texture, imported);
    const char *settings =
        OW_TEMPLATE(bundle, project->version == 3 ? "godot/texture3.import" : "godot/texture4.import", "imported",
                    imported, "mips", truth(texture->filter == OW_FILTER_SMOOTH), "filter",
                    truth(texture->filter != OW_FILTER_NEAREST), "repeat", texture->wrap == OW_WRAP_REPEAT ? "1" : "0");
    ow_bundle_add_text(bundle, file_of(project, ow_bundle_add_picture(bundle, texture), "import"), settings);
}

static const char *param_hint(const Project *project, const OwBundleParam *live) {
    OwBundle *bundle = project->bundle;
    const OwParam *param = live->param;
    if (param->type == OW_PARAM_COLOR) return project->version == 3 ? " : hint_color" : " : source_color";
    if (!ow_param_has_range(param) || param->type > OW_PARAM_INT || fmax(param->max, -param->min) > G_MAXINT32)
        return "";
    if (param->type == OW_PARAM_INT)
        return ow_arena_printf(bundle->arena, " : hint_range(%d, %d)", (int)param->min, (int)param->max);
    return ow_arena_printf(bundle->arena, " : hint_range(%s, %s)", ow_number(bundle, param->min),
                           ow_number(bundle, param->max));
}

static const char *param_value(const Project *project, const OwBundleParam *live) {
    static const char *const TYPES[] = {[2] = "Vector2", [3] = "Vector3", [4] = "Color"};
    int size = live->variable->size;
    return size == 1 ? ow_param_literal(project->bundle, live)
                     : ow_arena_printf(project->bundle->arena, "%s(%s)", TYPES[size],
                                       ow_number_list(project->bundle, live->param->value, size));
}

static bool add_shader(const Project *project, const OwBundlePass *pass, const char *file) {
    static const char *const FILTERS[] = {"filter_nearest", "filter_linear", "filter_linear_mipmap"};
    OwBundle *bundle = project->bundle;
    const char *code = ow_godot_code(bundle, pass, project->version);
    if (!code) return false;
    g_autoptr(GString) uniforms = g_string_new("");
    OW_EACH (i, bundle->params) {
        const OwBundleParam *live = &bundle->params.items[i];
        int size = live->variable->size;
        const char *value = size == 1 ? ow_param_literal(bundle, live)
                                      : ow_arena_printf(bundle->arena, "%s(%s)", live->type,
                                                        ow_number_list(bundle, live->param->value, size));
        g_string_append_printf(uniforms, "uniform %s %s%s = %s;%s\n", live->type, live->uniform,
                               param_hint(project, live), value, ow_param_comment(bundle, live));
    }
    OW_EACH (i, pass->textures) {
        const OwBundleTexture *texture = pass->textures.items[i];
        g_string_append_printf(uniforms, "uniform sampler2D %s", texture->name);
        if (project->version > 3)
            g_string_append_printf(uniforms, " : %s, repeat_%s", FILTERS[texture->filter],
                                   texture->wrap == OW_WRAP_REPEAT ? "enable" : "disable");
        g_string_append(uniforms, ";\n");
    }
    ow_bundle_add_text(bundle, file,
                       OW_TEMPLATE(bundle, "godot/effect.shader", "mode",
                                   pass->target ? "render_mode blend_disabled;\n" : "", "uniforms", uniforms->str,
                                   "code", code));
    return true;
}

static const char *resource_id(const Project *project, int number) {
    return ow_arena_printf(project->bundle->arena, project->version == 3 ? "%d" : "\"%d\"", number);
}

// Paths are relative, so the folder may lie anywhere in a project.
static const char *add_resource(const Project *project, GString *list, const char *type, const char *path, int number) {
    g_string_append_printf(list, "[ext_resource path=\"%s\" type=\"%s\" id=%s]\n", path, type,
                           resource_id(project, number));
    return ow_arena_printf(project->bundle->arena, "ExtResource(%s)", resource_id(project, number));
}

static bool add_material(const Project *project, const OwBundlePass *pass) {
    OwBundle *bundle = project->bundle;
    bool is_old = project->version == 3;
    const char *shader = file_of(project, pass->name, is_old ? "shader" : "gdshader"),
               *group = is_old ? "shader_param" : "shader_parameter";
    if (!add_shader(project, pass, shader)) return false;
    g_autoptr(GString) resources = g_string_new(""), values = g_string_new("");
    g_string_printf(values, "shader = %s\n", add_resource(project, resources, "Shader", shader, 1));
    OW_EACH (i, bundle->params)
        g_string_append_printf(values, "%s/%s = %s\n", group, bundle->params.items[i].uniform,
                               param_value(project, &bundle->params.items[i]));
    OW_EACH (i, pass->textures) {
        const OwBundleTexture *texture = pass->textures.items[i];
        if (texture->image)
            g_string_append_printf(values, "%s/%s = %s\n", group, texture->name,
                                   add_resource(project, resources, is_old ? "Texture" : "Texture2D",
                                                ow_picture_file(bundle, texture), i + 2));
    }
    ow_bundle_add_text(
        bundle, file_of(project, pass->name, "tres"),
        ow_arena_printf(
            bundle->arena,
            "[gd_resource type=\"ShaderMaterial\" format=%d]\n\n%s\n[resource]\nresource_local_to_scene = true\n%s",
            project->version - 1, resources->str, values->str));
    return true;
}

// Each pass's viewport lies inside the next one's, since Godot draws a viewport's children before it.
static void add_scene(const Project *project) {
    OwBundle *bundle = project->bundle;
    g_autoptr(GString) resources = g_string_new(""), nodes = g_string_new(""), path = g_string_new("");
    const char *script = add_resource(project, resources, "Script", file_of(project, bundle->name, "gd"), 1);
    for (int i = bundle->passes.count - 1; i >= 0; i--) {
        const OwBundlePass *pass = &bundle->passes.items[i];
        const char *material =
            add_resource(project, resources, "Material", file_of(project, pass->name, "tres"), i + 2);
        if (!pass->target) {
            g_string_append(nodes, OW_TEMPLATE(bundle, "godot/root.tscn", "material", material, "script", script,
                                               "edge", project->version == 3 ? "margin" : "offset"));
            continue;
        }
        const char *parent = path->len ? ow_arena_string(bundle->arena, path->str, path->len) : ".";
        g_string_append_printf(path, "%s%s", path->len ? "/" : "", pass->target->name);
        g_string_append(nodes,
                        OW_TEMPLATE(bundle, "godot/pass.tscn", "name", pass->target->name, "parent", parent, "path",
                                    path->str, "material", material, "width", ow_number(bundle, pass->target->width),
                                    "height", ow_number(bundle, pass->target->height), "flags",
                                    ow_arena_printf(bundle->arena, "%d", flags_of(pass->target))));
    }
    ow_bundle_add_text(bundle, file_of(project, bundle->name, "tscn"),
                       ow_arena_printf(bundle->arena, "[gd_scene format=%d]\n\n%s%s", project->version - 1,
                                       resources->str, nodes->str));
}

static bool write_project(const Project *project) {
    OwBundle *bundle = project->bundle;
    bool is_old = project->version == 3;
    ow_bundle_add_text(bundle, "project.godot",
                       OW_TEMPLATE(bundle, "godot/project.godot", "version", is_old ? "4" : "5", "size",
                                   is_old ? "" : "viewport_", "stretch", is_old ? "2d" : "canvas_items"));
    OW_EACH (i, bundle->passes)
        if (!add_material(project, &bundle->passes.items[i])) return false;
    OW_EACH (i, bundle->textures)
        if (bundle->textures.items[i]->image) add_texture(project, bundle->textures.items[i]);
    add_scene(project);
    ow_bundle_add_text(
        bundle, file_of(project, bundle->name, "gd"),
        OW_TEMPLATE(bundle, is_old ? "godot/effect3.gd" : "godot/effect4.gd", "loop",
                    ow_exact_number(bundle, bundle->info.loop ? bundle->effect->source.graph->duration : 0)));
    return true;
}

bool ow_write_godot3(OwBundle *bundle) {
    return write_project(&(Project){bundle, 3});
}

bool ow_write_godot4(OwBundle *bundle) {
    return write_project(&(Project){bundle, 4});
}

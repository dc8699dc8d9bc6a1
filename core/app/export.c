#include "export/export.h"
#include "app/products.h"
#include "app/run.h"
#include "base/draft.h"

#include <stdio.h>

static const OwOption OPTIONS[] = {
    {.name = "target", .value = "NAME", .doc = "glsl, web, godot3, godot4, unity or shadertoy", .is_required = true},
    {.name = "output", .letter = 'o', .value = "DIR", .doc = "The folder to write", .is_required = true},
    {.name = "fix", .value = "PARAM", .doc = "Make a param a constant, so that more can be baked. Repeatable"},
    {0},
};

// The folder may be a game's own, whose project file is not ours to replace.
static bool is_users_own(const char *name, const char *path) {
    return g_str_equal(name, "project.godot") && g_file_test(path, G_FILE_TEST_EXISTS);
}

// Every file is written before any takes its name, so a full disk leaves an earlier export whole.
static bool write_files(const OwExport *result, const char *folder, OwProducts *products, GError **error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)ow_draft_free);
    OW_EACH (i, result->files) {
        const OwExportFile *file = &result->files.items[i];
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if (is_users_own(file->name, path)) continue;
        OwDraft *draft = ow_products_claim(products, path, error) ? ow_draft_new(path, error) : NULL;
        if (draft) g_ptr_array_add(drafts, draft);
        if (!draft || !ow_draft_write(draft, file->bytes, file->size, error)) return false;
    }
    for (guint i = 0; i < drafts->len; i++)
        if (!ow_draft_commit(drafts->pdata[i], error)) return false;
    return true;
}

static bool run_export(const OwArguments *arguments, GError **error) {
    OwEffectOptions options;
    OwExportOptions wanted = {.fixed = ow_option_values(arguments, "fix")};
    if (!ow_graph_options_read(arguments, &options, error) ||
        !ow_option_choice(arguments, "target", ow_export_targets, &wanted.target, error))
        return false;
    if (options.no_optimize) return ow_fail_usage(error, "an export is always optimised");
    options.fold_params = false;
    g_autoptr(OwDevice) device = NULL;
    g_autoptr(OwEffect) effect = ow_load_effect(&options, error);
    if (!effect || !(device = ow_open_headless_device(error))) return false;
    g_autoptr(OwArena) arena = ow_arena_new();
    wanted.device = device;
    const OwExport *result = ow_export(arena, effect, &wanted);
    if (!result) return ow_fail_effect(effect, error);
    g_autoptr(OwProducts) products = ow_products_new(arguments);
    ow_products_add_effect(products, effect);
    if (!write_files(result, ow_option(arguments, "output"), products, error)) return false;
    OW_EACH (i, result->notes) (void)fprintf(stderr, "%s: note: %s\n", options.path, result->notes.items[i]);
    return ow_products_report(products, error);
}

const OwCommand ow_export_command = {
    .name = "export",
    .usage = "GRAPH --target NAME -o DIR",
    .summary = "Write a graph as shaders and textures for an engine",
    .details = "Params stay live uniforms, and --set gives their defaults. Every target but glsl runs\n"
               "glslangValidator and spirv-cross.",
    .examples = "orbweave export graphs/orb.json --target godot3 -o out/orb\n"
                "orbweave export graphs/moon.json --target web -o out/moon\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options, ow_product_options},
    .run = run_export,
};

#include "app/bake_files.h"
#include "app/bake_frames.h"
#include "base/limits.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_MAX_SIZE = 8192, MOST_PADDING = 256 };

static const OwOption OPTIONS[] = {
    {.name = "output", .letter = 'o', .value = "SHEET.png", .doc = "The picture to write", .is_required = true},
    {.name = "sweep", .value = "NAME=VALUES", .doc = "A sequence for each value: 0..1:10, 1..6 or a,b,c. Repeatable"},
    {.name = "frames", .value = "A-B", .doc = "Only these frames of each sequence, both ends included"},
    {.name = "time", .value = "S", .doc = "Only the frame at this many seconds"},
    {.name = "outputs", .value = "A,B", .doc = "A picture for each of these named outputs, or for \"all\""},
    {.name = "trim", .doc = "Cut frames to what shows, store equal ones once, and pack them tightly"},
    {.name = "padding", .value = "N", .doc = "Clear pixels on each side of a frame (default: 0, or 1 with --trim)"},
    {.name = "no-bleed", .doc = "Do not spread edge colours into transparent pixels"},
    {.name = "columns", .value = "N", .doc = "Cells in a row of the grid (default: a sequence for each row)"},
    {.name = "max-size", .value = "N", .doc = "Start another page past this many pixels a side (default: 8192)"},
    {.name = "small", .doc = "Compress harder, and slower"},
    {.name = "godot", .doc = "Also write a Godot SpriteFrames resource, SHEET.tres"},
    {0},
};

static bool read_sheet_options(const OwArguments *arguments, OwSheetOptions *options, GError **error) {
    bool trim = ow_flag(arguments, "trim");
    *options = (OwSheetOptions){
        .max_size = DEFAULT_MAX_SIZE, .padding = trim, .trim = trim, .bleed = !ow_flag(arguments, "no-bleed")};
    const char *path = ow_option(arguments, "output");
    if (!ow_path_ends_in(path, ".png")) return ow_fail_usage(error, "a sheet's name must end in .png, unlike %s", path);
    if (trim && ow_option(arguments, "columns"))
        return ow_fail_usage(error, "--trim makes no grid, so has no --columns");
    return ow_option_int(arguments, "padding", 0, MOST_PADDING, &options->padding, error) &&
           ow_option_int(arguments, "columns", 1, OW_MAX_PICTURE_SIDE, &options->columns, error) &&
           ow_option_int(arguments, "max-size", 1, OW_MAX_PICTURE_SIDE, &options->max_size, error);
}

static bool read_plan(const OwArguments *arguments, OwBakePlan *plan, GError **error) {
    *plan = (OwBakePlan){.last = OW_MAX_FRAMES, .is_still = ow_option(arguments, "time") != NULL};
    if (plan->is_still && ow_option(arguments, "frames"))
        return ow_fail_usage(error, "give --time or --frames, not both");
    if (ow_option(arguments, "node") && ow_option(arguments, "outputs"))
        return ow_fail_usage(error, "give --node or --outputs, not both");
    return ow_graph_options_read(arguments, &plan->options, error) && ow_time_read(arguments, &plan->seconds, error) &&
           ow_option_frames(arguments, "frames", &plan->first, &plan->last, error);
}

// Starts the run on the first layer, and returns the layers' names, of which the only one may be NULL. NULL on error.
static GPtrArray *start_layers(const OwArguments *arguments, OwEffectOptions options, OwRun *run, GError **error) {
    const char *list = ow_option(arguments, "outputs");
    bool is_all = !g_strcmp0(list, "all");
    g_auto(GStrv) listed = g_strsplit(list && !is_all ? list : "", ",", 0);
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func(g_free);
    for (char **name = listed; *name; name++) g_ptr_array_add(layers, g_strdup(g_strstrip(*name)));
    if (layers->len) options.node = layers->pdata[0];
    if (!ow_run_start(run, &options, error)) return NULL;
    for (int i = 0; is_all && ow_effect_output(run->effect, i); i++)
        g_ptr_array_add(layers, g_strdup(ow_effect_output(run->effect, i)));
    if (!layers->len) g_ptr_array_add(layers, NULL);
    return g_steal_pointer(&layers);
}

// Swept values may name files too, and a file is known only once the effect is made ready with it.
static bool find_inputs(const OwBaker *baker, const OwSweep *sweep, OwProducts *products, GError **error) {
    for (guint layer = 0; layer < baker->effects->len; layer++) {
        OwEffect *effect = baker->effects->pdata[layer];
        ow_products_add_effect(products, effect);
        for (int i = 0; sweep->has_files && i < sweep->sequences.count; i++) {
            if (!ow_sweep_apply(sweep, effect, i - 1, i) || !ow_effect_attach(effect, baker->run.device))
                return ow_fail_effect(effect, error);
            ow_products_add_effect(products, effect);
        }
    }
    return true;
}

static bool write_sheet(const OwArguments *arguments, OwBaker *baker, const OwBakePlan *plan, OwSheetOptions options,
                        GError **error) {
    const char *path = ow_option(arguments, "output");
    g_autoptr(OwProducts) products = ow_products_new(arguments);
    if (!find_inputs(baker, plan->sweep, products, error)) return false;
    OwSheetFileOptions wanted = {path, plan->outputs, plan->layers, ow_flag(arguments, "godot"),
                                 ow_flag(arguments, "small") ? OW_COMPRESS_SMALL : OW_COMPRESS_FAST};
    g_autoptr(OwSheetFiles) files = ow_sheet_files_new(&wanted, products, error);
    if (!files) return false;
    options.width = baker->run.info.width;
    options.height = baker->run.info.height;
    options.layers = plan->layers;
    if (!ow_option(arguments, "max-size"))
        options.max_size =
            MIN(MAX(options.max_size, MAX(options.width, options.height) + 2 * options.padding), OW_MAX_PICTURE_SIDE);
    g_autoptr(OwSheet) sheet = ow_sheet_new(&options, ow_sheet_files_write_page, files, error);
    bool is_clipped = false;
    if (!sheet || !ow_bake_frames(baker, plan, sheet, &is_clipped, error) || !ow_sheet_finish(sheet, error) ||
        !ow_sheet_files_commit(files, sheet, error))
        return false;
    if (is_clipped) (void)fprintf(stderr, "%s: at this scale some poses reach past the cell; raise --size\n", path);
    if (sheet->pages.count > 1)
        (void)fprintf(stderr, "%s: the frames fill %d pages of at most %d pixels a side\n", path, sheet->pages.count,
                      options.max_size);
    return ow_products_report(products, error);
}

static bool bake(const OwArguments *arguments, GError **error) {
    OwSheetOptions options;
    OwBakePlan plan;
    if (!read_sheet_options(arguments, &options, error) || !read_plan(arguments, &plan, error)) return false;
    g_auto(OwBaker) baker = {0};
    g_autoptr(GPtrArray) layers = start_layers(arguments, plan.options, &baker.run, error);
    if (!layers) return false;
    plan.outputs = (const char *const *)layers->pdata;
    plan.layers = (int)layers->len;
    plan.options.share = baker.run.effect;
    if (plan.outputs[0]) plan.options.node = plan.outputs[0];
    g_autoptr(OwSweep) sweep =
        ow_sweep_new(baker.run.effect, &plan.options, ow_option_values(arguments, "sweep"), error);
    plan.sweep = sweep;
    if (!sweep || !ow_baker_start(&baker, &plan, error)) return false;
    if (!ow_bake_count(&plan)) return ow_fail(error, "%s: it has no frame %d", plan.options.path, plan.first);
    return write_sheet(arguments, &baker, &plan, options, error);
}

const OwCommand ow_bake_command = {
    .name = "bake",
    .usage = "GRAPH -o SHEET.png",
    .summary = "Pack a graph's frames into a sprite sheet, with its JSON",
    .details = "Writes SHEET.png and SHEET.json, in Aseprite's form, which Phaser and PixiJS load. --size is the size\n"
               "of a cell. A graph's \"sweep\" and each --sweep give one sequence for each combination of values,\n"
               "and --set of a swept param keeps just that value.",
    .examples = "orbweave bake graphs/orb.json -o orb.png --size 128\n"
                "orbweave bake graphs/orb.json -o fills.png --size 128 --sweep fill=0..1:10 --time 0\n"
                "orbweave bake graphs/sprite-baker.json -o fox.png --set model=Fox.glb --set frames=12\n"
                "orbweave bake graphs/sprite-baker.json -o hero.png --outputs color,normal --trim --godot\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options, ow_product_options},
    .run = bake,
};

#include "export/bundle.h"

enum { LONGEST_NAME = 64 };
enum { GODOT_TEXTURES = OW_MOST_SAMPLERS - 3 }; // it keeps some units for itself

const char *const ow_export_targets[] = {"glsl", "web", "godot3", "godot4", "unity", "shadertoy", NULL};

static const OwTarget TARGETS[] = {
    {.write = ow_write_glsl, .most_textures = OW_MOST_SAMPLERS, .has_passes = true, .has_memories = true},
    {.write = ow_write_web, .most_textures = OW_MOST_SAMPLERS, .has_passes = true, .has_memories = true},
    {.write = ow_write_godot3, .most_textures = GODOT_TEXTURES, .has_passes = true},
    {.write = ow_write_godot4, .most_textures = GODOT_TEXTURES},
    {.write = ow_write_unity, .most_textures = OW_MOST_SAMPLERS, .has_float_params = true, .flips_textures = true},
    {.write = ow_write_shadertoy},
};

static const char *safe_name(OwArena *arena, const char *path) {
    g_autofree char *file = g_filename_display_basename(path), *name = g_str_to_ascii(file, "C");
    char *dot = strrchr(name, '.');
    if (dot) *dot = 0;
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return ow_arena_printf(arena, "%s%.*s", g_ascii_isalnum(*name) ? "" : "effect", LONGEST_NAME, name);
}

// Compiling also has the driver check users' own GLSL, and name their lines.
static bool draw_constants(OwBundle *bundle, OwGpuTexture *output) {
    bool bakes = false;
    OW_EACH (i, bundle->plan->passes) bakes |= ow_pass_is_baked(bundle->plan->passes.items[i]);
    bundle->player = ow_player_new(bundle->device, bundle->plan, bundle->effect->build.assets, bundle->errors);
    return bundle->player && (!bakes || ow_player_draw(bundle->player, 0, output, bundle->errors));
}

static bool add_passes(OwBundle *bundle) {
    OwDevice *device = bundle->device;
    OwGpuTexture output = {0};
    ow_gpu_enter(device);
    bool ok = draw_constants(bundle, &output);
    for (int i = 0; ok && i < bundle->plan->passes.count; i++)
        ok = ow_pass_is_baked(bundle->plan->passes.items[i]) ||
             ow_bundle_add_pass(bundle, bundle->plan->passes.items[i]);
    ow_player_free(bundle->player);
    ow_gpu_texture_free(device, &output);
    g_autoptr(GError) error = NULL;
    return ow_gpu_leave(device, &error) ? ok : ow_error(bundle->errors, (OwPlace){0}, "%s", error->message);
}

const OwExport *ow_export(OwArena *arena, OwEffect *effect, const OwExportOptions *options) {
    if (!ow_effect_refresh(effect)) return NULL;
    OwBundle *bundle = OW_NEW(arena, OwBundle);
    *bundle = (OwBundle){.arena = arena,
                         .effect = effect,
                         .device = options->device,
                         .errors = effect->errors,
                         .target = &TARGETS[options->target],
                         .target_name = ow_export_targets[options->target],
                         .name = safe_name(arena, effect->options.path),
                         .info = ow_effect_info(effect),
                         .names = {.arena = arena, .names = ow_arena_table(arena, g_str_hash, g_str_equal)},
                         .known = ow_arena_table(arena, g_str_hash, g_str_equal)};
    bool ok = ow_bundle_plan(bundle, options->fixed) && ow_bundle_check(bundle) && ow_bundle_lay_out(bundle) &&
              add_passes(bundle) && bundle->target->write(bundle);
    return ok ? &bundle->result : NULL;
}

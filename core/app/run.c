#include "app/run.h"

#include <string.h>

static const double LATEST_TIME = 1e9; // seconds: thirty years

const OwOption ow_graph_options[] = {
    {.name = "set", .value = "NAME=VALUE", .doc = "Set a param: 0.5, 1,2, #ff8000, a choice or a file. Repeatable"},
    {.name = "size", .value = "WxH", .doc = "Draw at this size in place of the graph's own"},
    {.name = "node", .value = "NAME", .doc = "Show this named output or node in place of the default output"},
    {.name = "no-optimize", .doc = "Use the plainest correct plan, for comparison"},
    {0},
};

bool ow_graph_options_read(const OwArguments *arguments, OwEffectOptions *options, GError **error) {
    *options = (OwEffectOptions){.path = ow_operand(arguments, 0),
                                 .node = ow_option(arguments, "node"),
                                 .settings = ow_option_values(arguments, "set"),
                                 .no_optimize = ow_flag(arguments, "no-optimize"),
                                 .fold_params = true};
    for (const char *const *setting = options->settings; *setting; setting++)
        if (**setting == '=' || !strchr(*setting, '='))
            return ow_fail_usage(error, "--set takes NAME=VALUE, not \"%s\"", *setting);
    return ow_option_size(arguments, "size", &options->width, &options->height, error);
}

bool ow_stage_read(OwStage *stage, GError **error) {
    const char *name = g_getenv("ORBWEAVE_STAGE");
    *stage = OW_STAGE_AUTOMATIC;
    if (!name || !*name) return true;
    if (!g_ascii_strcasecmp(name, "fragment")) *stage = OW_STAGE_FRAGMENT;
    if (!g_ascii_strcasecmp(name, "compute")) *stage = OW_STAGE_COMPUTE;
    return *stage != OW_STAGE_AUTOMATIC ||
           ow_fail_usage(error, "ORBWEAVE_STAGE must be fragment or compute, not \"%s\"", name);
}

bool ow_time_read(const OwArguments *arguments, double *seconds, GError **error) {
    return ow_option_number(arguments, "time", -LATEST_TIME, LATEST_TIME, seconds, error);
}

OwFormat ow_format_of(OwSampleType type) {
    return type == OW_SAMPLE_U8 ? OW_FORMAT_RGBA8 : type == OW_SAMPLE_U16 ? OW_FORMAT_RGBA16 : OW_FORMAT_RGBA32F;
}

bool ow_fail_effect(const OwEffect *effect, GError **error) {
    return ow_fail(error, "%s", ow_effect_errors(effect));
}

OwEffect *ow_load_effect(const OwEffectOptions *options, GError **error) {
    g_autoptr(OwEffect) effect = ow_effect_load(options);
    return !ow_effect_errors(effect) || ow_fail_effect(effect, error) ? g_steal_pointer(&effect) : NULL;
}

OwDevice *ow_open_headless_device(GError **error) {
    OwDeviceOptions options = {0};
    if (!ow_stage_read(&options.stage, error)) return NULL;
    g_autoptr(OwDevice) device = ow_device_open(&options);
    const char *fault = ow_device_error(device);
    return !fault || ow_fail(error, "%s", fault) ? g_steal_pointer(&device) : NULL;
}

static void *load_on_thread(void *options) {
    return ow_effect_load(options);
}

bool ow_run_start(OwRun *run, const OwEffectOptions *options, GError **error) {
    g_autoptr(GError) device_error = NULL;
    GThread *loader = g_thread_new("loader", load_on_thread, (void *)options);
    if (!run->device) run->device = ow_open_headless_device(&device_error);
    OwEffect *effect = g_thread_join(loader);
    g_clear_pointer(&run->effect, ow_effect_free);
    run->effect = effect;
    if (ow_effect_errors(effect)) return ow_fail_effect(effect, error);
    if (device_error) {
        g_propagate_error(error, g_steal_pointer(&device_error));
        return false;
    }
    if (!ow_effect_attach(effect, run->device)) return ow_fail_effect(effect, error);
    for (run->type = OW_SAMPLE_U8; ow_format_of(run->type) != options->format;) run->type++;
    run->info = ow_effect_info(effect);
    return true;
}

OwImage *ow_run_capture(OwRun *run, double seconds, GError **error) {
    g_autoptr(OwImage) image = ow_image_new(run->info.width, run->info.height, run->type, error);
    if (!image) return NULL;
    bool is_read = ow_effect_draw(run->effect, seconds) && ow_effect_read(run->effect, image->pixels);
    return is_read || ow_fail_effect(run->effect, error) ? g_steal_pointer(&image) : NULL;
}

void ow_run_clear(OwRun *run) {
    g_clear_pointer(&run->effect, ow_effect_free);
    g_clear_pointer(&run->device, ow_device_close);
}

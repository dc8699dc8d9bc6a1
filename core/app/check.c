#include "app/run.h"
#include "app/sweep.h"

#include <stdio.h>

static bool check_output(OwRun *run, const OwEffectOptions *options, GError **error) {
    if (!ow_run_start(run, options, error)) return false;
    return ow_effect_draw(run->effect, 0) || ow_fail_effect(run->effect, error);
}

// Each named output has shaders of its own.
static bool check_graph(OwRun *run, OwEffectOptions options, GError **error) {
    if (!check_output(run, &options, error)) return false;
    g_autoptr(OwSweep) sweep = ow_sweep_new(run->effect, &options, NULL, error);
    if (!sweep) return false;
    if (options.node || !ow_effect_output(run->effect, 0)) return true;
    for (int i = 1; ow_effect_output(run->effect, i); i++) {
        g_autofree char *name = g_strdup(ow_effect_output(run->effect, i));
        options.node = name;
        options.share = run->effect;
        if (!check_output(run, &options, error)) return false;
    }
    return true;
}

static bool check(const OwArguments *arguments, GError **error) {
    OwEffectOptions options;
    OwStage stage;
    if (!ow_graph_options_read(arguments, &options, error) || !ow_stage_read(&stage, error)) return false;
    g_auto(OwRun) run = {0};
    int count = (int)arguments->operands->len, failures = 0;
    if (count == 1) return check_graph(&run, options, error);
    for (int i = 0; i < count; i++) {
        options.path = ow_operand(arguments, i);
        g_autoptr(GError) fault = NULL;
        if (check_graph(&run, options, &fault)) continue;
        (void)fprintf(stderr, "%s\n", g_strchomp(fault->message));
        failures++;
    }
    return !failures || ow_fail(error, "errors in %d of %d graphs", failures, count);
}

const OwCommand ow_check_command = {
    .name = "check",
    .usage = "GRAPH...",
    .summary = "Find the errors in graphs, their Lua and their GLSL",
    .details = "Loads each graph, compiles the shaders of all its outputs and runs its first frame.\n"
               "Prints nothing when all is well.",
    .examples = "orbweave check graphs/*.json\n",
    .min_operands = 1,
    .max_operands = G_MAXINT,
    .options = {ow_graph_options},
    .run = check,
};

#include "app/run.h"
#include "runtime/inspect.h"

#include <stdio.h>

static const OwOption OPTIONS[] = {
    {.name = "glsl", .doc = "Show each pass's shader too"},
    {0},
};

static bool explain(const OwArguments *arguments, GError **error) {
    OwEffectOptions options;
    if (!ow_graph_options_read(arguments, &options, error)) return false;
    g_autoptr(OwEffect) effect = ow_load_effect(&options, error);
    if (!effect) return false;
    g_autofree char *text = ow_effect_explain(effect, ow_flag(arguments, "glsl"));
    if (!text) return ow_fail_effect(effect, error);
    printf("%s", text);
    return true;
}

const OwCommand ow_explain_command = {
    .name = "explain",
    .usage = "GRAPH [--glsl]",
    .summary = "Show a graph's passes, why each exists and what it costs",
    .examples = "orbweave explain graphs/moon.json\n"
                "orbweave explain graphs/orb.json --glsl\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options},
    .run = explain,
};

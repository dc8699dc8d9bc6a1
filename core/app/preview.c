#include "app/preview/open.h"
#include "app/run.h"

static const OwOption OPTIONS[] = {
    {.name = "time", .value = "S", .doc = "Start paused at this many seconds"},
    {.name = "window", .value = "WxH", .doc = "The window's size at the start"},
    {.name = "scale",
     .value = "N",
     .doc = "Draw the controls this many times larger, in place of the screen's own scale"},
    {.name = "verbose", .doc = "Print what each reload cost"},
    {0},
};

const OwCommand ow_preview_command = {
    .name = "preview",
    .usage = "GRAPH",
    .summary = "Play a graph in a window that follows every save",
    .details = "The window reloads the graph and every file that it uses. Press ? in it for the keys.",
    .examples = "orbweave preview graphs/orb.json\n"
                "orbweave preview graphs/sprite-baker.json --set model=hero.glb\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options},
    .run = ow_preview_open,
};

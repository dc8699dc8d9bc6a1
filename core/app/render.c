#include "app/products.h"
#include "app/run.h"
#include "output/picture.h"

static const OwOption OPTIONS[] = {
    {.name = "output", .letter = 'o', .value = "OUT", .doc = "The file to write", .is_required = true},
    {.name = "time", .value = "S", .doc = "Draw the one frame at this many seconds"},
    {0},
};

static bool render(const OwArguments *arguments, GError **error) {
    OwEffectOptions options;
    double seconds = 0;
    g_auto(OwRun) run = {0};
    if (!ow_graph_options_read(arguments, &options, error) || !ow_time_read(arguments, &seconds, error) ||
        !ow_run_start(&run, &options, error))
        return false;
    const char *path = ow_option(arguments, "output");
    g_autoptr(OwProducts) products = ow_products_new(arguments);
    ow_products_add_effect(products, run.effect);
    if (!ow_products_claim(products, path, error)) return false;
    g_autoptr(OwImage) image = ow_run_capture(&run, seconds, error);
    return image && ow_image_write(image, path, OW_COMPRESS_FAST, error) && ow_products_report(products, error);
}

const OwCommand ow_render_command = {
    .name = "render",
    .usage = "GRAPH -o OUT [--time S]",
    .summary = "Draw a graph to a picture",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options, ow_product_options},
    .run = render,
};

#include "app/products.h"
#include "app/progress.h"
#include "app/run.h"
#include "output/encoding.h"

#include <math.h>
#include <stdio.h>

static const double ROUNDING = 1e-3; // of floats, in 255ths

static const OwOption OPTIONS[] = {
    {.name = "tolerance", .value = "N", .doc = "How far a channel may differ, in 255ths (default: 0)"},
    {.name = "allow", .value = "PERCENT", .doc = "How many pixels may differ by more than that (default: 0)"},
    {.name = "output", .letter = 'o', .value = "PNG", .doc = "Write a picture that shows the differences in red"},
    {.name = "time", .value = "S", .doc = "Draw graphs at this many seconds (default: 0)"},
    {.name = "frames", .value = "A-B", .doc = "Compare two graphs at these frames, and report the worst"},
    {.name = "json", .doc = "Print the figures as JSON"},
    {0},
};

typedef struct {
    const char *path;
    OwEffect *effect; // NULL for a picture file
    OwImage *image;
} Side;

typedef struct {
    size_t pixels, differing;
    double largest, mean; // in 255ths
    int frame;
} Difference;

typedef struct {
    OwDevice *device;
    Side sides[2];
    double tolerance, allowed_percent, time;
    int first, last; // -1 without --frames
} Comparison;

static void clear_comparison(Comparison *comparison) {
    for (Side *side = comparison->sides; side < comparison->sides + 2; side++) {
        g_clear_pointer(&side->effect, ow_effect_free);
        g_clear_pointer(&side->image, ow_image_free);
    }
    g_clear_pointer(&comparison->device, ow_device_close);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, clear_comparison)

static bool is_graph(const char *path) {
    return ow_path_ends_in(path, ".json");
}

static bool read_options(const OwArguments *arguments, Comparison *comparison, GError **error) {
    for (int i = 0; i < 2; i++) comparison->sides[i].path = ow_operand(arguments, i);
    const char *output = ow_option(arguments, "output");
    if (output && !ow_path_ends_in(output, ".png"))
        return ow_fail_usage(error, "%s: the name must end in .png", output);
    if (ow_flag(arguments, "frames") &&
        (ow_flag(arguments, "time") || !is_graph(comparison->sides[0].path) || !is_graph(comparison->sides[1].path)))
        return ow_fail_usage(error, "--frames is for two graphs, and does not go with --time");
    return ow_option_number(arguments, "tolerance", 0, UINT8_MAX, &comparison->tolerance, error) &&
           ow_option_number(arguments, "allow", 0, 100, &comparison->allowed_percent, error) &&
           ow_time_read(arguments, &comparison->time, error) &&
           ow_option_frames(arguments, "frames", &comparison->first, &comparison->last, error);
}

// A graph is drawn as deep as the picture that it is compared with.
static bool open_graph(Comparison *comparison, int index, OwEffectOptions options, GError **error) {
    Side *side = &comparison->sides[index];
    const OwImage *other = comparison->sides[!index].image;
    options.path = side->path;
    options.format = ow_format_of(other ? other->type : OW_SAMPLE_U8);
    OwRun run = {.device = comparison->device};
    if (ow_run_start(&run, &options, error))
        side->image = ow_image_new(run.info.width, run.info.height, run.type, error);
    comparison->device = run.device;
    side->effect = run.effect;
    return side->image != NULL;
}

static bool open_sides(Comparison *comparison, OwEffectOptions options, GError **error) {
    Side *sides = comparison->sides;
    for (int i = 0; i < 2; i++) {
        if (is_graph(sides[i].path)) continue;
        sides[i].image = ow_image_read(sides[i].path, NULL, error);
        if (!sides[i].image) return false;
    }
    for (int i = 0; i < 2; i++)
        if (!sides[i].image && !open_graph(comparison, i, options, error)) return false;
    const OwImage *a = sides[0].image, *b = sides[1].image;
    return (a->width == b->width && a->height == b->height) ||
           ow_fail(error, "%s is %dx%d, but %s is %dx%d", sides[0].path, a->width, a->height, sides[1].path, b->width,
                   b->height);
}

// Both graphs are drawn at the time that the frame has in the first.
static bool draw_graphs(Comparison *comparison, int frame, GError **error) {
    double seconds = frame < 0 ? comparison->time : frame / ow_effect_info(comparison->sides[0].effect).fps;
    for (Side *side = comparison->sides; side < comparison->sides + 2; side++)
        if (side->effect &&
            !(ow_effect_draw(side->effect, seconds) && ow_effect_read(side->effect, side->image->pixels)))
            return ow_fail_effect(side->effect, error);
    return true;
}

// Premultiplied, so that hidden colour does not count.
static void load_seen(const OwImage *image, size_t pixel, float color[4]) {
    ow_pixels_load(image->type, ow_image_pixel(image, pixel), 1, color);
    for (int c = 0; c < 3; c++) color[c] *= color[3];
}

static double distance_at(const Comparison *comparison, size_t pixel) {
    float a[4], b[4];
    load_seen(comparison->sides[0].image, pixel, a);
    load_seen(comparison->sides[1].image, pixel, b);
    double largest = 0;
    for (int c = 0; c < 4; c++) largest = MAX(largest, isfinite(a[c] - b[c]) ? fabsf(a[c] - b[c]) : a[c] != b[c]);
    return largest * UINT8_MAX;
}

static Difference measure(const Comparison *comparison, int frame) {
    Difference difference = {.pixels = ow_image_pixel_count(comparison->sides[0].image), .frame = frame};
    for (size_t pixel = 0; pixel < difference.pixels; pixel++) {
        double distance = distance_at(comparison, pixel);
        difference.differing += distance > comparison->tolerance + ROUNDING;
        difference.largest = MAX(difference.largest, distance);
        difference.mean += distance;
    }
    difference.mean /= (double)difference.pixels;
    return difference;
}

// Leaves the worst frame in the sides' images.
static bool find_worst(Comparison *comparison, Difference *worst, GError **error) {
    g_auto(OwProgress) progress = ow_progress_start(comparison->last - comparison->first + 1);
    for (int frame = comparison->first; frame <= comparison->last; frame++) {
        if (!draw_graphs(comparison, frame, error)) return false;
        Difference found = measure(comparison, frame);
        if (frame == comparison->first || found.differing > worst->differing ||
            (found.differing == worst->differing && found.largest > worst->largest))
            *worst = found;
        ow_progress_update(&progress, frame - comparison->first + 1);
    }
    return worst->frame == comparison->last || draw_graphs(comparison, worst->frame, error);
}

// A dim grey copy of the first picture, with the pixels that differ in red, brighter as they differ more.
static bool write_picture(const Comparison *comparison, double largest, const char *path, GError **error) {
    const OwImage *first = comparison->sides[0].image;
    g_autoptr(OwImage) picture = ow_image_new(first->width, first->height, OW_SAMPLE_U8, error);
    if (!picture) return false;
    for (size_t pixel = 0; pixel < ow_image_pixel_count(picture); pixel++) {
        uint8_t *color = (uint8_t *)picture->pixels + 4 * pixel;
        float seen[4];
        load_seen(first, pixel, seen);
        double distance = distance_at(comparison, pixel);
        bool differs = distance > comparison->tolerance + ROUNDING;
        color[1] = color[2] = differs ? 0 : (uint8_t)(96 * ow_saturate((seen[0] + seen[1] + seen[2]) / 3));
        color[0] = differs ? (uint8_t)(160 + 95 * distance / largest) : color[1];
        color[3] = UINT8_MAX;
    }
    return ow_image_write(picture, path, OW_COMPRESS_FAST, error);
}

static bool claim_picture(const OwArguments *arguments, const Comparison *comparison, GError **error) {
    g_autoptr(OwProducts) products = ow_products_new(arguments);
    for (const Side *side = comparison->sides; side < comparison->sides + 2; side++) {
        ow_products_add_input(products, side->path);
        if (side->effect) ow_products_add_effect(products, side->effect);
    }
    return ow_products_claim(products, ow_option(arguments, "output"), error);
}

static void print_json(const Difference *difference, bool is_match) {
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON_AddBoolToObject(report, "match", is_match);
    cJSON_AddNumberToObject(report, "pixels", (double)difference->pixels);
    cJSON_AddNumberToObject(report, "differing", (double)difference->differing);
    cJSON_AddNumberToObject(report, "largest", round(difference->largest * 1e3) / 1e3);
    cJSON_AddNumberToObject(report, "mean", round(difference->mean * 1e3) / 1e3);
    if (difference->frame >= 0) cJSON_AddNumberToObject(report, "frame", difference->frame);
    ow_print_json(report);
}

static void print_text(const Difference *difference, bool is_match, double tolerance) {
    printf("%s: ", is_match ? "match" : "different");
    if (difference->frame >= 0) printf("at frame %d, the worst, ", difference->frame);
    printf("%zu of %zu pixels (%.3g%%) differ by more than %g/255; the largest difference is %.3g/255\n",
           difference->differing, difference->pixels,
           100.0 * (double)difference->differing / (double)difference->pixels, tolerance, difference->largest);
}

static bool diff(const OwArguments *arguments, GError **error) {
    g_auto(Comparison) comparison = {.first = -1, .last = -1};
    OwEffectOptions options;
    Difference worst = {0};
    const char *output = ow_option(arguments, "output");
    if (!read_options(arguments, &comparison, error) || !ow_graph_options_read(arguments, &options, error) ||
        !open_sides(&comparison, options, error) || (output && !claim_picture(arguments, &comparison, error)) ||
        !find_worst(&comparison, &worst, error) ||
        (output && !write_picture(&comparison, worst.largest, output, error)))
        return false;
    bool is_match = 100.0 * (double)worst.differing <= comparison.allowed_percent * (double)worst.pixels;
    if (ow_flag(arguments, "json")) print_json(&worst, is_match);
    if (!ow_flag(arguments, "json")) print_text(&worst, is_match, comparison.tolerance);
    return is_match;
}

const OwCommand ow_diff_command = {
    .name = "diff",
    .usage = "A B [--tolerance N] [-o PNG]",
    .summary = "Compare two pictures, or what two graphs draw",
    .details = "A and B are each a picture or a graph (.json). Colour is compared times its alpha, so hidden colour\n"
               "does not count. The exit status is 0 when they match and 1 when they do not.",
    .examples = "orbweave diff before.png after.png -o changes.png\n"
                "orbweave diff graphs/orb.json approved.png --time 2 --tolerance 3 --allow 1\n"
                "orbweave diff old.json new.json --frames 0-59\n",
    .min_operands = 2,
    .max_operands = 2,
    .options = {OPTIONS, ow_graph_options},
    .run = diff,
};

#include "app/products.h"
#include "app/progress.h"
#include "app/run.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_FRAMES = 60 };

static const OwOption OPTIONS[] = {
    {.name = "frames", .value = "A-B", .doc = "The frames to time, both ends included (default: 0-59)"},
    {.name = "json", .doc = "Print the figures as JSON"},
    {0},
};

typedef struct {
    int frames;
    double first_frame, per_frame, slowest_frame; // milliseconds
} Timing;

static double milliseconds_since(gint64 start) {
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static bool draw_and_finish(OwRun *run, int frame, GError **error) {
    if (!ow_effect_draw(run->effect, frame / run->info.fps)) return ow_fail_effect(run->effect, error);
    ow_device_finish(run->device);
    return true;
}

static bool time_frames(OwRun *run, int first, Timing *timing, GError **error) {
    g_auto(OwProgress) progress = ow_progress_start(timing->frames);
    for (int i = 0; i < timing->frames; i++) {
        gint64 start = g_get_monotonic_time();
        if (!draw_and_finish(run, first + i, error)) return false;
        double time = milliseconds_since(start);
        timing->per_frame += time / timing->frames;
        timing->slowest_frame = MAX(timing->slowest_frame, time);
        ow_progress_update(&progress, i + 1);
    }
    return true;
}

static void print_json(const OwRun *run, const Timing *timing) {
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "ms_per_frame", round(timing->per_frame * 1e5) / 1e5);
    cJSON_AddNumberToObject(report, "first_frame_ms", timing->first_frame);
    cJSON_AddNumberToObject(report, "slowest_frame_ms", timing->slowest_frame);
    cJSON_AddNumberToObject(report, "frames", timing->frames);
    cJSON_AddNumberToObject(report, "width", run->info.width);
    cJSON_AddNumberToObject(report, "height", run->info.height);
    cJSON_AddNumberToObject(report, "passes", run->info.passes);
    cJSON_AddStringToObject(report, "renderer", ow_device_renderer(run->device));
    ow_print_json(report);
}

static void print_text(const OwRun *run, const Timing *timing) {
    printf("per frame      %.3f ms (%.0f fps), over %d frames of %dx%d\n", timing->per_frame,
           1000 / MAX(timing->per_frame, 1e-3), timing->frames, run->info.width, run->info.height);
    printf("slowest frame  %.3f ms\n", timing->slowest_frame);
    printf("first frame    %.0f ms, loading and compiling included\n", timing->first_frame);
    printf("passes         %d\n", run->info.passes);
    printf("renderer       %s\n", ow_device_renderer(run->device));
}

static bool bench(const OwArguments *arguments, GError **error) {
    OwEffectOptions options;
    int first = 0, last = USUAL_FRAMES - 1;
    if (!ow_graph_options_read(arguments, &options, error) ||
        !ow_option_frames(arguments, "frames", &first, &last, error))
        return false;

    // The warm-up is a neighbour of the first timed frame, which would cost nothing if it were drawn twice.
    gint64 start = g_get_monotonic_time();
    g_auto(OwRun) run = {0};
    if (!ow_run_start(&run, &options, error) || !draw_and_finish(&run, first ? first - 1 : 1, error)) return false;
    Timing timing = {.frames = last - first + 1, .first_frame = milliseconds_since(start)};
    if (!time_frames(&run, first, &timing, error)) return false;
    (ow_flag(arguments, "json") ? print_json : print_text)(&run, &timing);
    return true;
}

const OwCommand ow_bench_command = {
    .name = "bench",
    .usage = "GRAPH [--frames A-B] [--json]",
    .summary = "Time a graph's frames",
    .details = "Times whole frames, Lua included, after one warm-up frame. Each is finished on the device before the\n"
               "next starts, and none is read back.",
    .examples = "orbweave bench graphs/moon.json --size 1920x1080\n"
                "orbweave bench graphs/orb.json --frames 0-239 --json\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS, ow_graph_options},
    .run = bench,
};

#include "app/preview/sketcher.h"

#include "base/program.h"

#include <math.h>
#include <string.h>

enum { MOST_PLOTS = 256, REST_RATIO = 3 };
// In microseconds.
enum { ROUND_INTERVAL = 66000, RELOAD_RESPITE = 120000 };

// An effect that was loaded for a summary.
typedef struct {
    OwEffect *effect;
    const OwSummary *summary;
    const OwRequest *applied;
    double time, length; // that it was last drawn or sampled for
    int side;
} Sketch;

struct OwSketcher {
    OwStudio *studio;
    OwDeviceOptions device_options;
    void (*wake)(void);
    GThread *thread;

    // The thread's own.
    OwDevice *device;
    GHashTable *sketches; // by node name
    Sketch plotted;

    GMutex lock; // guards the rest
    GCond call;
    OwSketchOrder order;
    gint64 not_before;
    bool has_work, has_news, is_closing;
    GHashTable *thumbnails; // by node name
    const OwCurves *curves;
};

static void clear_sketch(Sketch *sketch) {
    ow_effect_free(sketch->effect);
    ow_shared_release(sketch->summary);
    ow_shared_release(sketch->applied);
}

static void free_sketch(void *sketch) {
    clear_sketch(sketch);
    g_free(sketch);
}

// A `side` of 0 keeps the size, as a graph does whose picture would change with it.
static void load_sketch(Sketch *sketch, const OwSummary *summary, const char *node, int side) {
    OwEffectOptions options = summary->request->options;
    options.node = node;
    double shrink = (double)side / MAX(summary->info.width, summary->info.height);
    if (side && shrink < 1 && !summary->diagram.resizes_canvas) {
        options.width = MAX((int)lround(summary->info.width * shrink), 1);
        options.height = MAX((int)lround(summary->info.height * shrink), 1);
    }
    *sketch = (Sketch){ow_load_with_settings(options, summary->cell_settings), ow_shared_hold(summary),
                       ow_shared_hold(summary->request), .time = NAN, .side = side};
}

static void tell(OwSketcher *sketcher) {
    g_mutex_lock(&sketcher->lock);
    sketcher->has_news = true;
    g_mutex_unlock(&sketcher->lock);
    sketcher->wake();
}

static void plot(OwSketcher *sketcher, const OwSketchOrder *order) {
    Sketch *sketch = &sketcher->plotted;
    if (sketch->summary != order->summary) {
        clear_sketch(sketch);
        load_sketch(sketch, order->summary, order->summary->node, 0);
    }
    if (sketch->applied == order->request && sketch->time == order->plot_start && sketch->length == order->plot_length)
        return;
    ow_request_apply(order->request, &sketch->applied, sketch->effect);
    sketch->time = order->plot_start;
    sketch->length = order->plot_length;
    OwCurves *curves = OW_SHARED_NEW(OwCurves);
    if (ow_effect_plot(sketch->effect, curves->arena, sketch->time, sketch->length / OW_PLOT_SAMPLES, OW_PLOT_SAMPLES,
                       MOST_PLOTS, &curves->plots)) {
        g_mutex_lock(&sketcher->lock);
        OW_SHARED_SET(sketcher->curves, curves);
        g_mutex_unlock(&sketcher->lock);
        tell(sketcher);
    }
    ow_shared_release(curves);
}

// NULL when the node cannot be drawn alone.
static cairo_surface_t *draw_thumbnail(OwEffect *effect, double time) {
    if (!ow_effect_draw(effect, time)) return NULL;
    OwEffectInfo info = ow_effect_info(effect);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, info.width, info.height);
    guint8 *pixel = cairo_image_surface_get_data(surface);
    if (!pixel || !ow_effect_read(effect, pixel)) {
        cairo_surface_destroy(surface);
        return NULL;
    }
    for (int i = 0; i < info.width * info.height; i++, pixel += 4) {
        guint32 alpha = pixel[3];
        guint32 packed =
            alpha << 24 | pixel[0] * alpha / 255 << 16 | pixel[1] * alpha / 255 << 8 | pixel[2] * alpha / 255;
        memcpy(pixel, &packed, sizeof packed);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

// Brings one thumbnail up to date. Without `may_load` it leaves one that needs loading, and returns false.
static bool sketch_node(OwSketcher *sketcher, const OwSketchOrder *order, const char *name, bool *may_load) {
    Sketch *sketch = g_hash_table_lookup(sketcher->sketches, name);
    if (!sketch || sketch->summary != order->summary || sketch->side != order->side) {
        if (!*may_load) return false;
        *may_load = false;
        if (!sketcher->device) sketcher->device = ow_device_open(&sketcher->device_options);
        sketch = g_new(Sketch, 1);
        load_sketch(sketch, order->summary, name, order->side);
        ow_effect_attach(sketch->effect, sketcher->device); // before the old one lets go of its textures
        g_hash_table_insert(sketcher->sketches, g_strdup(name), sketch);
    }
    bool moves = isnan(sketch->time) || ow_effect_info(sketch->effect).is_animated;
    if (sketch->applied == order->request && (!moves || sketch->time == order->time)) return true;
    ow_request_apply(order->request, &sketch->applied, sketch->effect);
    sketch->time = order->time;
    cairo_surface_t *surface = draw_thumbnail(sketch->effect, order->time);
    if (!surface) return true;
    g_mutex_lock(&sketcher->lock);
    g_hash_table_insert(sketcher->thumbnails, g_strdup(name), surface);
    g_mutex_unlock(&sketcher->lock);
    return true;
}

static gboolean is_unwanted(void *name, G_GNUC_UNUSED void *value, void *wanted) {
    const OwSketchOrder *order = wanted;
    for (int i = 0; i < order->count; i++)
        if (g_str_equal(order->summary->diagram.nodes.items[order->nodes[i]].name, name)) return FALSE;
    return TRUE;
}

// Does a short stretch of the order, and returns whether that finished it.
static bool sketch_round(OwSketcher *sketcher, OwSketchOrder *order) {
    if (order->plot_length > 0) plot(sketcher, order);
    gint64 deadline = g_get_monotonic_time() + 2 * ROUND_INTERVAL;
    bool is_finished = true, has_loaded = false;
    for (int i = 0; i < order->count; i++) {
        if (ow_studio_is_building(sketcher->studio)) return false;
        bool is_allowed = !has_loaded || g_get_monotonic_time() < deadline, may_load = is_allowed;
        is_finished &=
            sketch_node(sketcher, order, order->summary->diagram.nodes.items[order->nodes[i]].name, &may_load);
        has_loaded |= is_allowed && !may_load;
    }
    g_hash_table_foreach_remove(sketcher->sketches, is_unwanted, order);
    g_mutex_lock(&sketcher->lock);
    if (g_hash_table_size(sketcher->thumbnails) > 2 * OW_MOST_THUMBNAILS)
        g_hash_table_foreach_remove(sketcher->thumbnails, is_unwanted, order);
    g_mutex_unlock(&sketcher->lock);
    if (order->count) tell(sketcher);
    return is_finished;
}

// Called with the lock.
static void serve(OwSketcher *sketcher) {
    OwSketchOrder order = sketcher->order;
    ow_shared_hold(order.summary);
    ow_shared_hold(order.request);
    sketcher->has_work = false;
    g_mutex_unlock(&sketcher->lock);
    gint64 start = g_get_monotonic_time();
    bool waits = ow_studio_is_building(sketcher->studio), is_finished = !waits && sketch_round(sketcher, &order);
    ow_shared_release(order.summary);
    ow_shared_release(order.request);
    gint64 spent = g_get_monotonic_time() - start;
    gint64 rest = is_finished ? CLAMP(REST_RATIO * spent, ROUND_INTERVAL, G_USEC_PER_SEC / 2)
                  : waits     ? RELOAD_RESPITE
                              : 0;
    g_mutex_lock(&sketcher->lock);
    sketcher->has_work |= !is_finished;
    sketcher->not_before = MAX(sketcher->not_before, start + rest);
}

static void *work(void *data) {
    OwSketcher *sketcher = data;
    ow_thread_lower_priority();
    g_mutex_lock(&sketcher->lock);
    while (!sketcher->is_closing) {
        if (!sketcher->has_work) {
            g_cond_wait(&sketcher->call, &sketcher->lock);
        } else if (g_get_monotonic_time() < sketcher->not_before) {
            g_cond_wait_until(&sketcher->call, &sketcher->lock, sketcher->not_before);
        } else {
            serve(sketcher);
        }
    }
    g_mutex_unlock(&sketcher->lock);
    g_hash_table_unref(sketcher->sketches);
    clear_sketch(&sketcher->plotted);
    ow_device_close(sketcher->device);
    return NULL;
}

OwSketcher *ow_sketcher_new(OwStudio *studio, const OwDeviceOptions *device, void (*wake)(void)) {
    OwSketcher *sketcher = g_new(OwSketcher, 1);
    *sketcher = (OwSketcher){
        studio, *device, wake, .sketches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sketch),
        .thumbnails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cairo_surface_destroy)};
    g_mutex_init(&sketcher->lock);
    g_cond_init(&sketcher->call);
    sketcher->thread = g_thread_new("sketcher", work, sketcher);
    return sketcher;
}

void ow_sketcher_free(OwSketcher *sketcher) {
    g_mutex_lock(&sketcher->lock);
    sketcher->is_closing = true;
    g_cond_signal(&sketcher->call);
    g_mutex_unlock(&sketcher->lock);
    g_thread_join(sketcher->thread);
    ow_shared_release(sketcher->order.summary);
    ow_shared_release(sketcher->order.request);
    ow_shared_release(sketcher->curves);
    g_hash_table_unref(sketcher->thumbnails);
    g_cond_clear(&sketcher->call);
    g_mutex_clear(&sketcher->lock);
    g_free(sketcher);
}

static bool orders_agree(const OwSketchOrder *a, const OwSketchOrder *b) {
    return a->summary == b->summary && a->request == b->request && a->plot_start == b->plot_start &&
           a->plot_length == b->plot_length && a->side == b->side && a->count == b->count &&
           (!a->count || a->time == b->time) && !memcmp(a->nodes, b->nodes, sizeof *a->nodes * (size_t)a->count);
}

void ow_sketcher_order(OwSketcher *sketcher, const OwSketchOrder *order) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&sketcher->lock);
    if (orders_agree(order, &sketcher->order)) return;
    if (order->summary != sketcher->order.summary) sketcher->not_before = g_get_monotonic_time() + RELOAD_RESPITE;
    OW_SHARED_SET(sketcher->order.summary, order->summary);
    OW_SHARED_SET(sketcher->order.request, order->request);
    sketcher->order = *order;
    if (!sketcher->has_work) g_cond_signal(&sketcher->call);
    sketcher->has_work = true;
}

bool ow_sketcher_take_news(OwSketcher *sketcher) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&sketcher->lock);
    bool has_news = sketcher->has_news;
    sketcher->has_news = false;
    return has_news;
}

cairo_surface_t *ow_sketcher_thumbnail(OwSketcher *sketcher, const char *node) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&sketcher->lock);
    return cairo_surface_reference(g_hash_table_lookup(sketcher->thumbnails, node));
}

const OwCurves *ow_sketcher_curves(OwSketcher *sketcher) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&sketcher->lock);
    return ow_shared_hold(sketcher->curves);
}

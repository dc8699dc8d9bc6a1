#include "app/bake_frames.h"

#include "app/bake_facts.h"
#include "app/progress.h"

enum { BATCH_FRAMES = 32, BATCH_BYTES = 32 << 20, MOST_THREADS = 8 };

// A helper first opens a device and compiles shaders, which only this much work repays.
static const double SECONDS_FOR_EACH_HELPER = 0.25;

// Frames of one sequence that one thread draws in a row.
typedef struct {
    int sequence, first, count;
    bool is_done;
    uint8_t *cells; // for each frame, each layer
    OwFrameFacts *facts;
    cJSON *tag; // only in a sequence's first batch
} Batch;

// Any thread takes the next batch and draws it. The main thread also adds the finished ones to the sheet, in order.
typedef struct {
    const OwBakePlan *plan;
    size_t cell_size;
    GArray *batches;
    GPtrArray *helpers;
    GMutex lock;
    GCond changed;
    int taken, added, window; // of batches; no more than `window` are in memory
    GError *error;            // the first, which stops everyone
} Work;

bool ow_baker_start(OwBaker *baker, const OwBakePlan *plan, GError **error) {
    OwEffectOptions options = plan->options;
    baker->sequence = -1;
    baker->effects = g_ptr_array_new();
    for (int layer = 0; layer < plan->layers; layer++) {
        if (layer) options.node = plan->outputs[layer];
        if (!layer && !baker->run.effect && !ow_run_start(&baker->run, &options, error)) return false;
        options.share = baker->run.effect;
        OwEffect *effect = layer ? ow_load_effect(&options, error) : baker->run.effect;
        if (!effect) return false;
        g_ptr_array_add(baker->effects, effect);
        if (layer && !ow_effect_attach(effect, baker->run.device)) return ow_fail_effect(effect, error);
    }
    return true;
}

void ow_baker_clear(OwBaker *baker) {
    for (guint layer = 1; baker->effects && layer < baker->effects->len; layer++)
        ow_effect_free(baker->effects->pdata[layer]);
    g_clear_pointer(&baker->effects, g_ptr_array_unref);
    ow_run_clear(&baker->run);
}

static int frames_of(const OwBakePlan *plan, int sequence) {
    if (plan->is_still) return 1;
    return MAX(0, MIN(plan->last, plan->sweep->sequences.items[sequence].frames - 1) - plan->first + 1);
}

int ow_bake_count(const OwBakePlan *plan) {
    int count = 0;
    OW_EACH (i, plan->sweep->sequences) count += frames_of(plan, i);
    return count;
}

static double time_of(const OwBakePlan *plan, const Batch *batch, int frame) {
    return plan->is_still ? plan->seconds : (batch->first + frame) / plan->sweep->sequences.items[batch->sequence].fps;
}

static bool draw_layer(const Work *work, OwEffect *effect, int layer, Batch *batch, GError **error) {
    for (int drawn = 0, read = 0; read < batch->count;) {
        if (drawn < batch->count && drawn - read < OW_MAX_QUEUED_READS) {
            double seconds = time_of(work->plan, batch, drawn);
            if (!ow_effect_draw(effect, seconds) || !ow_effect_queue_read(effect)) return ow_fail_effect(effect, error);
            if (!layer && !ow_frame_facts(effect, seconds, &batch->facts[drawn], error)) return false;
            drawn++;
        } else {
            size_t cell = (size_t)read++ * (size_t)work->plan->layers + (size_t)layer;
            if (!ow_effect_read_next(effect, batch->cells + cell * work->cell_size))
                return ow_fail_effect(effect, error);
        }
    }
    return true;
}

static bool draw_batch(const Work *work, OwBaker *baker, Batch *batch, GError **error) {
    const OwBakePlan *plan = work->plan;
    batch->cells = g_try_malloc_n((size_t)batch->count * (size_t)plan->layers, work->cell_size);
    if (!batch->cells) return ow_fail(error, "there is not enough memory for cells of this size");
    batch->facts = g_new0(OwFrameFacts, (size_t)batch->count);
    for (int layer = 0; layer < plan->layers; layer++) {
        OwEffect *effect = baker->effects->pdata[layer];
        if (!ow_sweep_apply(plan->sweep, effect, baker->sequence, batch->sequence))
            return ow_fail_effect(effect, error);
        if (!draw_layer(work, effect, layer, batch, error)) return false;
    }
    baker->sequence = batch->sequence;
    if (batch->first > plan->first) return true;
    batch->tag = ow_tag_facts(baker->run.effect, plan->sweep, batch->sequence, error);
    return batch->tag != NULL;
}

static void clear_batch(void *data) {
    Batch *batch = data;
    for (int i = 0; batch->facts && i < batch->count; i++) cJSON_Delete(batch->facts[i].extras);
    g_clear_pointer(&batch->facts, g_free);
    g_clear_pointer(&batch->cells, g_free);
    g_clear_pointer(&batch->tag, cJSON_Delete);
}

// Takes back the lock after a step, and tells the others.
static void finish_step(Work *work, GError *error) {
    g_mutex_lock(&work->lock);
    if (error && !work->error) work->error = g_steal_pointer(&error);
    g_clear_error(&error);
    g_cond_broadcast(&work->changed);
}

// Called with the lock held. Draws the next batch, or waits for a change when none may be taken.
static void draw_or_wait(Work *work, OwBaker *baker) {
    if (work->taken == MIN((int)work->batches->len, work->added + work->window)) {
        g_cond_wait(&work->changed, &work->lock);
        return;
    }
    Batch *batch = &g_array_index(work->batches, Batch, work->taken++);
    g_mutex_unlock(&work->lock);
    GError *error = NULL;
    draw_batch(work, baker, batch, &error);
    finish_step(work, error);
    batch->is_done = true;
}

static void *help(void *data) {
    Work *work = data;
    g_auto(OwBaker) baker = {0};
    // The others finish the work without a helper that gets no device.
    if (!ow_baker_start(&baker, work->plan, NULL)) return NULL;
    g_mutex_lock(&work->lock);
    while (!work->error && work->taken < (int)work->batches->len) draw_or_wait(work, &baker);
    g_mutex_unlock(&work->lock);
    return NULL;
}

// Small cells leave the device idle while this thread paints and waits. Large ones keep it busy, and fill memory.
static void hire_helpers(Work *work, double seconds_left) {
    bool is_small = work->cell_size * (size_t)work->plan->layers * BATCH_FRAMES <= BATCH_BYTES / 2;
    int most = is_small ? MIN((int)g_get_num_processors(), MOST_THREADS) - 1 : 0;
    while ((int)work->helpers->len < most && seconds_left > SECONDS_FOR_EACH_HELPER * (work->helpers->len + 1)) {
        g_ptr_array_add(work->helpers, g_thread_new("baker", help, work));
        work->window += 4;
    }
}

static bool add_batch(const Work *work, Batch *batch, OwSheet *sheet, bool *is_clipped, GError **error) {
    const OwSweepSequence *sequence = &work->plan->sweep->sequences.items[batch->sequence];
    if (batch->tag) ow_sheet_begin(sheet, sequence->name, g_steal_pointer(&batch->tag), sequence->loop);
    for (int i = 0; i < batch->count; i++) {
        OwFrameFacts *facts = &batch->facts[i];
        const uint8_t *cells = batch->cells + (size_t)i * (size_t)work->plan->layers * work->cell_size;
        *is_clipped |= facts->is_clipped;
        if (!ow_sheet_add(sheet, cells, 1 / sequence->fps, facts->anchor, g_steal_pointer(&facts->extras), error))
            return false;
    }
    clear_batch(batch);
    return true;
}

static GArray *cut_batches(const OwBakePlan *plan, size_t cell_size) {
    GArray *batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    g_array_set_clear_func(batches, clear_batch);
    int most = (int)CLAMP(BATCH_BYTES / (cell_size * (size_t)plan->layers), 1, BATCH_FRAMES);
    OW_EACH (sequence, plan->sweep->sequences) {
        for (int done = 0, count = frames_of(plan, sequence); done < count; done += most) {
            Batch batch = {sequence, plan->first + done, .count = MIN(most, count - done)};
            g_array_append_val(batches, batch);
        }
    }
    return batches;
}

static void lead(Work *work, OwBaker *baker, OwSheet *sheet, bool *is_clipped) {
    int total = ow_bake_count(work->plan), first_count = 0;
    g_auto(OwProgress) progress = ow_progress_start(total);
    g_autoptr(GTimer) timer = g_timer_new();
    g_mutex_lock(&work->lock);
    while (!work->error && work->added < (int)work->batches->len) {
        Batch *next = &g_array_index(work->batches, Batch, work->added);
        if (!next->is_done) {
            draw_or_wait(work, baker);
            continue;
        }
        g_mutex_unlock(&work->lock);
        GError *error = NULL;
        add_batch(work, next, sheet, is_clipped, &error);
        ow_progress_update(&progress, sheet->frames.count);
        finish_step(work, error);
        // The first batch compiles the shaders, so it says nothing of the pace.
        int done = sheet->frames.count;
        if (work->added++) {
            hire_helpers(work, g_timer_elapsed(timer, NULL) * (total - done) / MAX(done - first_count, 1));
        } else {
            first_count = done;
            g_timer_start(timer);
        }
    }
    g_mutex_unlock(&work->lock);
}

bool ow_bake_frames(OwBaker *baker, const OwBakePlan *plan, OwSheet *sheet, bool *is_clipped, GError **error) {
    size_t cell_size = (size_t)sheet->options.width * (size_t)sheet->options.height * 4;
    g_autoptr(GArray) batches = cut_batches(plan, cell_size);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    Work work = {plan, cell_size, batches, helpers, .window = 1};
    g_mutex_init(&work.lock);
    g_cond_init(&work.changed);
    lead(&work, baker, sheet, is_clipped);
    for (guint i = 0; i < helpers->len; i++) g_thread_join(helpers->pdata[i]);
    g_cond_clear(&work.changed);
    g_mutex_clear(&work.lock);
    if (work.error) g_propagate_error(error, work.error);
    return !work.error;
}

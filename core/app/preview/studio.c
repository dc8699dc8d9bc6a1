#include "app/preview/studio.h"

#include "base/cpu_time.h"

#include <math.h>
#include <stdio.h>

// In microseconds.
enum {
    POLL_INTERVAL = 10000,
    BURST_INTERVAL = 1000, // just after a load, since a half-written file or "save all" brings more
    BURST_LENGTH = 50000,
    PLAYER_REST = 3, // times as long as a frame took, during a load: drawing may need the cores that the compiler does
    LONGEST_REST = 80000,
    POLL_REST = 100,   // times as long as the last look took, so that a graph with many files idles too
    QUIET_TIME = 5000, // longer than the tick of a file's change time, within which two saves can look like one
    MOST_WAITS = 20,   // for quiet, so that a stream of saves still shows
};

typedef struct {
    OwStudio *studio;
    GThread *thread;
    OwDevice *device;
    OwShow *show; // while it is the player
} Worker;

// One try at loading.
typedef struct {
    unsigned number;
    gint64 start;
} Attempt;

struct OwStudio {
    OwDeviceOptions device_options;
    bool is_verbose;
    void (*wake)(void);
    Worker workers[2];
    OwWatch *watch; // only the loader touches it

    GMutex lock; // guards the rest
    GCond player_call, loader_call;
    Worker *player;
    OwCue cue;
    bool has_new_cue, is_building, is_closing;
    unsigned tried_build, attempts;
    gint64 loaded_at, rested_at;
    char *fingerprint; // of what the player has drawn
    OwShow *handed;    // to the player
    Attempt handed_attempt;
    const OwFrame *frame;
    char *load_error, *draw_error;
};

// The functions from here to `work` are called with the lock, and give it up for whatever is slow.

static void set_error(char **slot, const GError *error) {
    g_free(*slot);
    *slot = error ? g_strchomp(g_strdup(error->message)) : NULL;
}

static OwFrame *draw(Worker *worker, OwShow *show, GError **error) {
    OwStudio *studio = worker->studio;
    OwCue cue = studio->cue;
    ow_shared_hold(cue.request);
    g_mutex_unlock(&studio->lock);
    OwFrame *frame = ow_show_draw(show, worker->device, cue.request, cue.time, cue.times_passes, error);
    ow_shared_release(cue.request);
    g_mutex_lock(&studio->lock);
    return frame;
}

static void discard(OwStudio *studio, OwShow *show) {
    g_mutex_unlock(&studio->lock);
    ow_show_free(show);
    g_mutex_lock(&studio->lock);
}

// Takes the frame, if there is one.
static void publish(OwStudio *studio, const OwFrame *frame) {
    if (frame) OW_SHARED_SET(studio->frame, frame);
    ow_shared_release(frame);
    studio->wake();
}

static void finish_attempt(Worker *worker, Attempt attempt, const char *outcome, const GError *error) {
    OwStudio *studio = worker->studio;
    if (attempt.number == studio->attempts) {
        set_error(&studio->load_error, error);
        studio->is_building = false;
    }
    studio->wake();
    if (!studio->is_verbose) return;
    double milliseconds = (double)(g_get_monotonic_time() - attempt.start) / 1000;
    printf("load %u: %s, %.1f ms, %d GL objects on device %d\n", attempt.number, error ? "failed" : outcome,
           milliseconds, ow_device_count_objects(worker->device), (int)(worker - studio->workers) + 1);
    (void)fflush(stdout);
}

// Draws the first frame of a show, which then takes the place of the one that plays.
static void open_show(Worker *worker, OwShow *show, Attempt attempt, bool is_handed) {
    OwStudio *studio = worker->studio;
    g_autoptr(GError) error = NULL;
    OwFrame *frame = draw(worker, show, &error);
    if (!frame || (is_handed && studio->player != worker)) {
        ow_shared_release(frame);
        discard(studio, show);
    } else {
        OwShow *old = worker->show, *overtaken = is_handed ? NULL : g_steal_pointer(&studio->handed);
        worker->show = show;
        studio->player = worker;
        studio->has_new_cue |= !is_handed;
        g_free(studio->fingerprint);
        studio->fingerprint = g_strdup(ow_show_fingerprint(show));
        set_error(&studio->draw_error, NULL);
        publish(studio, frame);
        g_cond_broadcast(&studio->player_call);
        discard(studio, old);
        discard(studio, overtaken);
    }
    finish_attempt(worker, attempt, is_handed ? "same shaders" : "new shaders", error);
}

static void play(Worker *worker) {
    OwStudio *studio = worker->studio;
    if (studio->handed) {
        open_show(worker, g_steal_pointer(&studio->handed), studio->handed_attempt, true);
    } else if (studio->is_building && g_get_monotonic_time() < studio->rested_at) {
        g_cond_wait_until(&studio->player_call, &studio->lock, studio->rested_at);
    } else if (worker->show && studio->has_new_cue) {
        studio->has_new_cue = false;
        g_autoptr(GError) error = NULL;
        OwFrame *frame = draw(worker, worker->show, &error);
        if (frame)
            studio->rested_at =
                g_get_monotonic_time() + (gint64)fmin(frame->milliseconds * 1000 * PLAYER_REST, LONGEST_REST);
        // An error at some moment of the timeline stays up until the next load, so that it can be read.
        if (studio->player == worker && error && !studio->draw_error) set_error(&studio->draw_error, error);
        if (studio->player == worker) publish(studio, g_steal_pointer(&frame));
        ow_shared_release(frame);
    } else {
        g_cond_wait(&studio->player_call, &studio->lock);
    }
}

static void await_quiet(const OwWatch *files) {
    for (int i = 0; i < MOST_WAITS; i++) {
        g_autoptr(OwWatch) now = ow_watch_new();
        for (int k = 0; k < ow_watch_count(files); k++) ow_watch_add(now, ow_watch_path(files, k));
        g_usleep(QUIET_TIME);
        if (!ow_watch_changed(now)) return;
    }
}

static void load(Worker *worker, bool files_changed) {
    OwStudio *studio = worker->studio;
    Attempt attempt = {++studio->attempts, g_get_monotonic_time()};
    const OwRequest *request = ow_shared_hold(studio->cue.request);
    studio->tried_build = request->build;
    studio->is_building = true;
    g_mutex_unlock(&studio->lock);
    if (files_changed) await_quiet(studio->watch);
    ow_watch_free(studio->watch);
    studio->watch = ow_watch_new();
    g_autoptr(GError) error = NULL;
    OwShow *show = ow_show_load(request, studio->watch, &error);
    ow_shared_release(request);
    g_mutex_lock(&studio->lock);
    studio->loaded_at = g_get_monotonic_time();

    if (!show) {
        finish_attempt(worker, attempt, NULL, error);
    } else if (g_strcmp0(ow_show_fingerprint(show), studio->fingerprint) != 0) {
        studio->wake();
        open_show(worker, show, attempt, false);
    } else {
        OwShow *overtaken = studio->handed;
        studio->handed = show;
        studio->handed_attempt = attempt;
        g_cond_broadcast(&studio->player_call);
        discard(studio, overtaken);
    }
}

static void stand_by(Worker *worker) {
    OwStudio *studio = worker->studio;
    gint64 start = g_get_monotonic_time();
    g_mutex_unlock(&studio->lock);
    g_clear_pointer(&worker->show, ow_show_free);
    double cpu_before = ow_cpu_time();
    bool files_changed = ow_watch_changed(studio->watch);
    gint64 rest = (gint64)((ow_cpu_time() - cpu_before) * G_USEC_PER_SEC * POLL_REST);
    g_mutex_lock(&studio->lock);
    if (studio->is_closing) return;
    if (files_changed || studio->tried_build != studio->cue.request->build) {
        load(worker, files_changed);
    } else {
        gint64 least = start - studio->loaded_at < BURST_LENGTH ? BURST_INTERVAL : POLL_INTERVAL;
        g_cond_wait_until(&studio->loader_call, &studio->lock, start + CLAMP(rest, least, G_USEC_PER_SEC / 4));
    }
}

static void *work(void *data) {
    Worker *worker = data;
    OwStudio *studio = worker->studio;
    worker->device = ow_device_open(&studio->device_options);
    g_mutex_lock(&studio->lock);
    while (!studio->is_closing) (studio->player == worker ? play : stand_by)(worker);
    g_mutex_unlock(&studio->lock);
    ow_show_free(worker->show);
    ow_device_close(worker->device);
    return NULL;
}

OwStudio *ow_studio_new(OwCue cue, const OwDeviceOptions *device, bool is_verbose, void (*wake)(void)) {
    OwStudio *studio = g_new(OwStudio, 1);
    *studio = (OwStudio){*device,
                         is_verbose,
                         wake,
                         .watch = ow_watch_new(),
                         .player = studio->workers,
                         .cue = cue,
                         .is_building = true,
                         .tried_build = cue.request->build - 1};
    ow_shared_hold(cue.request);
    g_mutex_init(&studio->lock);
    g_cond_init(&studio->player_call);
    g_cond_init(&studio->loader_call);
    for (size_t i = 0; i < G_N_ELEMENTS(studio->workers); i++) {
        studio->workers[i].studio = studio;
        studio->workers[i].thread = g_thread_new("studio", work, &studio->workers[i]);
    }
    return studio;
}

void ow_studio_free(OwStudio *studio) {
    g_mutex_lock(&studio->lock);
    studio->is_closing = true;
    g_cond_broadcast(&studio->player_call);
    g_cond_broadcast(&studio->loader_call);
    g_mutex_unlock(&studio->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(studio->workers); i++) g_thread_join(studio->workers[i].thread);
    ow_show_free(studio->handed);
    ow_shared_release(studio->cue.request);
    ow_shared_release(studio->frame);
    ow_watch_free(studio->watch);
    g_free(studio->fingerprint);
    g_free(studio->load_error);
    g_free(studio->draw_error);
    g_cond_clear(&studio->player_call);
    g_cond_clear(&studio->loader_call);
    g_mutex_clear(&studio->lock);
    g_free(studio);
}

void ow_studio_cue(OwStudio *studio, OwCue cue) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&studio->lock);
    OwCue *old = &studio->cue;
    if (cue.request == old->request && cue.time == old->time && cue.times_passes == old->times_passes) return;
    if (cue.request->build != old->request->build) g_cond_broadcast(&studio->loader_call);
    ow_shared_hold(cue.request);
    ow_shared_release(old->request);
    *old = cue;
    studio->has_new_cue = true;
    g_cond_broadcast(&studio->player_call);
}

OwStudioNews ow_studio_news(OwStudio *studio) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&studio->lock);
    return (OwStudioNews){ow_shared_hold(studio->frame),
                          g_strdup(studio->load_error ? studio->load_error : studio->draw_error), studio->is_building};
}

bool ow_studio_is_building(OwStudio *studio) {
    g_autoptr(GMutexLocker) G_GNUC_UNUSED locker = g_mutex_locker_new(&studio->lock);
    return studio->is_building;
}

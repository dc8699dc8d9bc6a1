#include "app/progress.h"

#include "base/process.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_DELAY = G_USEC_PER_SEC / 2, REDRAW_DELAY = G_USEC_PER_SEC / 10, WIDEST_BAR = 40 };

OwProgress ow_progress_start(int total_frames) {
    return (OwProgress){.total = total_frames, .next_time = g_get_monotonic_time() + FIRST_DELAY};
}

static char *describe(const OwProgress *progress, int done, gint64 now) {
    // The first frames also compile shaders, so the pace is taken from after them.
    double pace = (double)(now - progress->first_time) / G_USEC_PER_SEC / (done - progress->first_done);
    long left = lround(ceil(pace * (progress->total - done)));
    if (left < 3600) return g_strdup_printf("%d/%d  %ld:%02ld left", done, progress->total, left / 60, left % 60);
    return g_strdup_printf("%d/%d  %ld:%02ld:%02ld left", done, progress->total, left / 3600, left / 60 % 60,
                           left % 60);
}

void ow_progress_update(OwProgress *progress, int done) {
    gint64 now = g_get_monotonic_time();
    if (!progress->first_done) {
        progress->first_done = done;
        progress->first_time = now;
    }
    if (now < progress->next_time || done <= progress->first_done) return;
    progress->next_time = now + REDRAW_DELAY;
    int columns = ow_terminal_width(OW_STANDARD_ERROR);
    if (!columns) return;

    g_autofree char *words = describe(progress, done, now);
    int width = CLAMP(columns - WIDEST_BAR, 0, WIDEST_BAR);
    g_autofree char *bar = g_strnfill((gsize)((gint64)width * MIN(done, progress->total) / progress->total), '#');
    (void)fprintf(stderr, "\r[%-*s] %s\033[K", width, bar, words);
    progress->is_shown = true;
}

void ow_progress_clear(OwProgress *progress) {
    if (progress->is_shown) (void)fputs("\r\033[K", stderr);
    progress->is_shown = false;
}

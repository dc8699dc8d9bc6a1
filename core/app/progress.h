// A progress bar with the time left, on standard error. It shows only on a terminal, and only once a run is long.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int total, first_done;
    gint64 first_time, next_time; // microseconds
    bool is_shown;
} OwProgress;

OwProgress ow_progress_start(int total_frames);
// Cheap enough to call for every frame.
void ow_progress_update(OwProgress *progress, int done);
// Erases the bar.
void ow_progress_clear(OwProgress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwProgress, ow_progress_clear)

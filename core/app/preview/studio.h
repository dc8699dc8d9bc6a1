// Watches a graph's files, loads them and draws frames, all away from the window's thread.
//
// Two workers each have a device. One plays; the other watches and loads. A new show whose shaders the player already
// has is handed to it. Any other is compiled by the loader, which draws the first frame and then takes over as the
// player. So the last good picture keeps moving through every compile and every error.
#pragma once

#include "app/preview/show.h"

typedef struct OwStudio OwStudio;

// What the window wants drawn.
typedef struct {
    const OwRequest *request;
    double time;
    bool times_passes;
} OwCue;

typedef struct {
    const OwFrame *frame; // the latest; NULL before the first
    char *error;          // NULL when all is well
    bool is_building;
} OwStudioNews;

// `wake` is called on any thread when there is news.
OwStudio *ow_studio_new(OwCue cue, const OwDeviceOptions *device, bool is_verbose, void (*wake)(void));
void ow_studio_free(OwStudio *studio);
void ow_studio_cue(OwStudio *studio, OwCue cue);
// The caller releases the frame and frees the error.
OwStudioNews ow_studio_news(OwStudio *studio);
bool ow_studio_is_building(OwStudio *studio);

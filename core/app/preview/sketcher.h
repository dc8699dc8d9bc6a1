// Draws node thumbnails and samples curves, on a thread of low priority that stands back while the studio loads.
#pragma once

#include "app/preview/studio.h"

#include <cairo.h>

enum { OW_PLOT_SAMPLES = 384, OW_MOST_THUMBNAILS = 128 };

typedef struct OwSketcher OwSketcher;

// What is on screen.
typedef struct {
    const OwSummary *summary;
    const OwRequest *request;
    double time;
    double plot_start, plot_length; // a length of 0 asks for no curves
    int side;                       // the longer of a thumbnail, in pixels
    int count;
    int nodes[OW_MOST_THUMBNAILS];
} OwSketchOrder;

// OW_PLOT_SAMPLES of each animated input, from the order's start to just before its end. Shared.
typedef struct {
    OwArena *arena;
    OwPlots plots;
} OwCurves;

OwSketcher *ow_sketcher_new(OwStudio *studio, const OwDeviceOptions *device, void (*wake)(void));
void ow_sketcher_free(OwSketcher *sketcher);
void ow_sketcher_order(OwSketcher *sketcher, const OwSketchOrder *order);
// Whether anything was drawn since the last call.
bool ow_sketcher_take_news(OwSketcher *sketcher);
// The latest of each, or NULL. The caller lets go of it.
cairo_surface_t *ow_sketcher_thumbnail(OwSketcher *sketcher, const char *node);
const OwCurves *ow_sketcher_curves(OwSketcher *sketcher);

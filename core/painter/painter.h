// The few nodes that need C behind their header. A painter draws a picture in memory, which graphs read like a texture.
#pragma once

#include "asset/assets.h"
#include "asset/palette.h"

#include <cJSON.h>

// One input of the node. Numbers may differ at each call; text (files, choices, strings) is the same as at `open`.
typedef struct {
    const char *name;
    double numbers[4];
    const char *text; // NULL for a number, or for a file that was not given
} OwPainterInput;

typedef struct {
    const OwPainterInput *inputs; // in the header's order
    int input_count;
    int width, height;                // of the canvas: the output's size, times the factor of any `supersample`
    double graph_width, graph_height; // the same area in the graph's px
} OwPainterCall;

// Premultiplied RGBA8, top row first. It starts transparent, and keeps the last painting.
typedef struct {
    uint8_t *pixels;
    int left, top, right, bottom; // all that is not transparent lies in here; right and bottom are excluded
} OwCanvas;

typedef struct {
    const char *name;  // as a header's "painter" gives it
    bool is_pixelated; // read with the nearest filter rather than the linear one
    // Returns the state that the other calls get. Cheap when `assets` already has what it needs.
    void *(*open)(const OwPainterCall *call, OwAssets *assets, GError **error);
    void (*close)(void *state);
    // Paints onto a cleared canvas and sets its box. The same call must give the same picture.
    bool (*paint)(void *state, const OwPainterCall *call, OwCanvas *canvas, GError **error);
    // Optional: what a wire from this node to a palette input yields.
    const OwPalette *(*palette)(void *state);
    // Optional: adds to `facts` what sweeps and sheets may want to know, such as a model's clips or its pivot.
    void (*describe)(void *state, const OwPainterCall *call, cJSON *facts);
} OwPainter;

// NULL when there is none of that name.
const OwPainter *ow_painter_find(const char *name);
// The header must have an input of that name.
const OwPainterInput *ow_painter_input(const OwPainterCall *call, const char *name);

// Packs frames onto the pages of a sprite sheet as they arrive, so that only about a page of them is ever in memory.
#pragma once

#include "asset/image.h"
#include "base/arena.h"

#include <cJSON.h>
#include <stdint.h>

typedef struct {
    int x, y, width, height;
} OwSheetBox;

typedef struct {
    int width, height; // of a cell
    int layers;        // pictures of each frame that share one layout, such as colour and normals
    int max_size;      // of a page's sides
    int columns;       // of a grid; 0 chooses
    int padding;       // transparent pixels on each side of each frame
    bool trim;         // cuts frames to what shows, stores equal ones once and packs them; else an even grid
    bool bleed;        // gives transparent pixels the colour of the nearest edge, so that filtering makes no halo
} OwSheetOptions;

// One animation. Its frames follow one another, and share a page unless they are too many for one.
typedef struct {
    const char *name;
    const cJSON *extras; // optional: an object of more keys for its tag
    bool loop;
    int first, count; // in the sheet's frames
    double seconds;
} OwSheetSequence;

typedef struct {
    int sequence, page;
    int milliseconds;    // rounded so that a sequence's frames add up to its length
    OwSheetBox source;   // the part of the cell that is stored
    int x, y;            // where that part lies on the page
    double anchor[2];    // in 0..1 of the cell
    const cJSON *extras; // optional: an object of more keys for its JSON
} OwSheetFrame;

typedef struct {
    int width, height;
    int first, count; // in the sheet's frames
} OwSheetPage;

// Takes a finished picture, which lives only for the call.
typedef bool (*OwPageWriter)(void *context, int page, int layer, const OwImage *picture, GError **error);

// Read it once it is finished.
typedef struct {
    OwSheetOptions options;
    OW_LIST(OwSheetSequence) sequences;
    OW_LIST(OwSheetFrame) frames;
    OW_LIST(OwSheetPage) pages;
    struct OwSheetWork *work;
} OwSheet;

// NULL when a cell, or a row of `columns` cells, is larger than a page.
OwSheet *ow_sheet_new(const OwSheetOptions *options, OwPageWriter write, void *context, GError **error);
void ow_sheet_free(OwSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSheet, ow_sheet_free)

// Starts a sequence. It copies the name and takes `extras`.
void ow_sheet_begin(OwSheet *sheet, const char *name, cJSON *extras, bool loop);
// Adds a frame to it: one RGBA8 cell for each layer, one after another. It takes `extras`.
bool ow_sheet_add(OwSheet *sheet, const uint8_t *cells, double seconds, const double anchor[2], cJSON *extras,
                  GError **error);
// Writes the pages that remain.
bool ow_sheet_finish(OwSheet *sheet, GError **error);

// The files of a sheet, as its descriptions name them: relative to the folder that they all share.
typedef struct {
    const char *const *layers;       // a name for each layer; used only where there are several
    const char *const *pictures;     // for each page, one for each layer
    const char *const *descriptions; // for each page
} OwSheetNames;

// A page in Aseprite's hash form, with PixiJS's additions. Each page stands alone. The caller frees it with g_free.
char *ow_sheet_json(const OwSheet *sheet, int page, const OwSheetNames *names);
// All pages as one Godot SpriteFrames resource. The caller frees it with g_free.
char *ow_sheet_godot(const OwSheet *sheet, const OwSheetNames *names);

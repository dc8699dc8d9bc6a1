#include "output/sheet.h"

#include "base/limits.h"
#include "output/sheet_layout.h"
#include "output/sheet_pixels.h"

#include <math.h>
#include <string.h>

// The kept part of a frame's cells, layer after layer. Equal frames of a trimmed sheet share one.
typedef struct {
    OwSheetBox box;
    guint hash;
    int slot; // its box in the latest layout
    size_t size;
    uint8_t pixels[];
} Sprite;

struct OwSheetWork {
    OwArena *arena;
    OwPageWriter write;
    void *context;
    GPtrArray *waiting;   // a sprite for each frame that has no page yet
    GHashTable *distinct; // those sprites, when trimming
    double waiting_area;
};

// The first `frames` waiting frames on one page.
typedef struct {
    int frames;
    OwSheetBox page;
    GPtrArray *sprites;
    OwSheetBox *slots; // for each sprite, padding included
} Layout;

static guint sprite_hash(const void *sprite) {
    return ((const Sprite *)sprite)->hash;
}

static gboolean sprites_equal(const void *first, const void *second) {
    const Sprite *a = first, *b = second;
    return a->box.width == b->box.width && a->size == b->size && !memcmp(a->pixels, b->pixels, a->size);
}

OwSheet *ow_sheet_new(const OwSheetOptions *options, OwPageWriter write, void *context, GError **error) {
    int width = options->width + 2 * options->padding, height = options->height + 2 * options->padding;
    if (MAX(width, height) > options->max_size) {
        ow_fail(error, "a cell of %dx%d does not fit a page of at most %d pixels a side", width, height,
                options->max_size);
        return NULL;
    }
    if (options->columns > options->max_size / width) {
        ow_fail(error, "%d columns of %d pixels do not fit a page of at most %d pixels a side", options->columns, width,
                options->max_size);
        return NULL;
    }
    OwArena *arena = ow_arena_new();
    OwSheet *sheet = OW_NEW(arena, OwSheet);
    sheet->options = *options;
    sheet->work = OW_NEW(arena, struct OwSheetWork);
    *sheet->work = (struct OwSheetWork){.arena = arena, .write = write, .context = context};
    sheet->work->waiting =
        ow_arena_defer(arena, g_ptr_array_new_with_free_func(g_rc_box_release), (GDestroyNotify)g_ptr_array_unref);
    sheet->work->distinct = ow_arena_table(arena, sprite_hash, sprites_equal);
    return sheet;
}

void ow_sheet_free(OwSheet *sheet) {
    if (sheet) ow_arena_free(sheet->work->arena);
}

static const cJSON *keep(const OwSheet *sheet, cJSON *json) {
    return json ? ow_arena_defer(sheet->work->arena, json, (GDestroyNotify)cJSON_Delete) : NULL;
}

void ow_sheet_begin(OwSheet *sheet, const char *name, cJSON *extras, bool loop) {
    OwArena *arena = sheet->work->arena;
    OwSheetSequence sequence = {ow_arena_string(arena, name, strlen(name)), keep(sheet, extras), loop,
                                .first = sheet->frames.count};
    OW_PUSH(arena, sheet->sequences, sequence);
}

static void copy_rows(uint8_t *to, int to_width, const uint8_t *from, int from_width, OwSheetBox size) {
    for (size_t y = 0; y < (size_t)size.height; y++)
        memcpy(to + y * (size_t)to_width * 4, from + y * (size_t)from_width * 4, (size_t)size.width * 4);
}

// Colour that nobody sees must not tell two sprites apart.
static void clear_hidden_and_hash(Sprite *sprite) {
    sprite->hash = 0;
    for (uint8_t *pixel = sprite->pixels; pixel < sprite->pixels + sprite->size; pixel += 4) {
        if (!pixel[3]) memset(pixel, 0, 4);
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        sprite->hash = (sprite->hash ^ word ^ sprite->hash >> 15) * 16777619u;
    }
}

static Sprite *cut_sprite(const OwSheetOptions *options, const uint8_t *cells) {
    OwSheetBox box = {0, 0, options->width, options->height};
    if (options->trim || options->bleed) box = ow_visible_box(cells, box.width, box.height, options->layers);
    size_t layer_size = (size_t)box.width * (size_t)box.height * 4, size = layer_size * (size_t)options->layers;
    Sprite *sprite = g_rc_box_alloc(sizeof *sprite + size);
    sprite->box = box;
    sprite->size = size;
    for (size_t layer = 0; layer < (size_t)options->layers; layer++) {
        size_t corner = (layer * (size_t)options->height + (size_t)box.y) * (size_t)options->width + (size_t)box.x;
        copy_rows(sprite->pixels + layer * layer_size, box.width, cells + corner * 4, options->width, box);
    }
    if (options->trim) clear_hidden_and_hash(sprite);
    return sprite;
}

static OwSheetBox slot_for(const OwSheetOptions *options, const Sprite *sprite) {
    int margin = 2 * options->padding;
    if (options->trim) return (OwSheetBox){0, 0, sprite->box.width + margin, sprite->box.height + margin};
    return (OwSheetBox){0, 0, options->width + margin, options->height + margin};
}

static void note_waiting(OwSheet *sheet, Sprite *sprite) {
    if (sheet->options.trim && !g_hash_table_add(sheet->work->distinct, sprite)) return;
    OwSheetBox slot = slot_for(&sheet->options, sprite);
    sheet->work->waiting_area += (double)slot.width * slot.height;
}

static int first_waiting(const OwSheet *sheet) {
    return sheet->frames.count - (int)sheet->work->waiting->len;
}

// The length that the sequences of these frames share, or 1.
static int common_run(const OwSheet *sheet, int first, int count) {
    const OwSheetSequence *sequences = sheet->sequences.items;
    int start = sheet->frames.items[first].sequence, run = sequences[start].count;
    for (int i = start; i <= sheet->frames.items[first + count - 1].sequence; i++)
        if (sequences[i].count != run) return 1;
    return sequences[start].first == first ? run : 1;
}

static bool lay_out(const OwSheet *sheet, Layout *layout, int frames) {
    const OwSheetOptions *options = &sheet->options;
    Sprite **waiting = (Sprite **)sheet->work->waiting->pdata;
    layout->frames = frames;
    g_ptr_array_set_size(layout->sprites, 0);
    for (int i = 0; i < frames; i++) waiting[i]->slot = -1;
    for (int i = 0; i < frames; i++) {
        if (waiting[i]->slot >= 0) continue;
        waiting[i]->slot = (int)layout->sprites->len;
        layout->slots[waiting[i]->slot] = slot_for(options, waiting[i]);
        g_ptr_array_add(layout->sprites, waiting[i]);
    }
    int count = (int)layout->sprites->len;
    bool fits = options->trim ? ow_layout_packed(layout->slots, count, options->max_size, &layout->page)
                              : ow_layout_grid(layout->slots, count, common_run(sheet, first_waiting(sheet), frames),
                                               options->columns, options->max_size, &layout->page);
    return fits && layout->page.width * layout->page.height <= OW_MAX_PICTURE_PIXELS;
}

// As many frames as fit, less those of a sequence that would be cut although it could start the next page.
static void lay_out_most(const OwSheet *sheet, Layout *layout) {
    int fitting = 1, too_many = (int)sheet->work->waiting->len;
    if (lay_out(sheet, layout, too_many)) return;
    while (too_many - fitting > 1) {
        int middle = (fitting + too_many) / 2;
        *(lay_out(sheet, layout, middle) ? &fitting : &too_many) = middle;
    }
    int first = first_waiting(sheet);
    int whole = sheet->sequences.items[sheet->frames.items[first + fitting].sequence].first - first;
    if (whole <= 0 || !lay_out(sheet, layout, whole)) lay_out(sheet, layout, fitting);
}

static bool write_layer(const OwSheet *sheet, const Layout *layout, int layer, GError **error) {
    const OwSheetOptions *options = &sheet->options;
    g_autoptr(OwImage) picture = ow_image_new(layout->page.width, layout->page.height, OW_SAMPLE_U8, error);
    if (!picture) return false;
    for (guint i = 0; i < layout->sprites->len; i++) {
        const Sprite *sprite = layout->sprites->pdata[i];
        int x = layout->slots[i].x + options->padding + (options->trim ? 0 : sprite->box.x);
        int y = layout->slots[i].y + options->padding + (options->trim ? 0 : sprite->box.y);
        copy_rows((uint8_t *)picture->pixels + ((size_t)y * (size_t)picture->width + (size_t)x) * 4, picture->width,
                  sprite->pixels + sprite->size / (size_t)options->layers * (size_t)layer, sprite->box.width,
                  sprite->box);
        if (options->bleed) ow_bleed(picture, layout->slots[i]);
    }
    return sheet->work->write(sheet->work->context, sheet->pages.count, layer, picture, error);
}

static void record_page(OwSheet *sheet, const Layout *layout) {
    struct OwSheetWork *work = sheet->work;
    OwSheetPage page = {layout->page.width, layout->page.height, first_waiting(sheet), layout->frames};
    for (int i = 0; i < page.count; i++) {
        OwSheetBox slot = layout->slots[((const Sprite *)work->waiting->pdata[i])->slot];
        OwSheetFrame *frame = &sheet->frames.items[page.first + i];
        frame->page = sheet->pages.count;
        frame->x = slot.x + sheet->options.padding;
        frame->y = slot.y + sheet->options.padding;
    }
    OW_PUSH(work->arena, sheet->pages, page);

    g_hash_table_remove_all(work->distinct);
    g_ptr_array_remove_range(work->waiting, 0, (guint)page.count);
    work->waiting_area = 0;
    for (guint i = 0; i < work->waiting->len; i++) note_waiting(sheet, work->waiting->pdata[i]);
}

static bool write_page(OwSheet *sheet, GError **error) {
    g_autoptr(GPtrArray) sprites = g_ptr_array_new();
    g_autofree OwSheetBox *slots = g_new(OwSheetBox, sheet->work->waiting->len);
    Layout layout = {.sprites = sprites, .slots = slots};
    lay_out_most(sheet, &layout);
    for (int layer = 0; layer < sheet->options.layers; layer++)
        if (!write_layer(sheet, &layout, layer, error)) return false;
    record_page(sheet, &layout);
    return true;
}

bool ow_sheet_add(OwSheet *sheet, const uint8_t *cells, double seconds, const double anchor[2], cJSON *extras,
                  GError **error) {
    const OwSheetOptions *options = &sheet->options;
    struct OwSheetWork *work = sheet->work;
    Sprite *sprite = cut_sprite(options, cells);
    OwSheetFrame frame = {
        .sequence = sheet->sequences.count - 1, .anchor = {anchor[0], anchor[1]}, .extras = keep(sheet, extras)};
    frame.source = options->trim ? sprite->box : (OwSheetBox){0, 0, options->width, options->height};
    OwSheetSequence *sequence = &sheet->sequences.items[frame.sequence];
    double milliseconds = round((sequence->seconds + seconds) * 1000) - round(sequence->seconds * 1000);
    frame.milliseconds = (int)CLAMP(milliseconds, 1, G_MAXINT);
    sequence->seconds += seconds;
    sequence->count++;
    OW_PUSH(work->arena, sheet->frames, frame);

    Sprite *twin = options->trim ? g_hash_table_lookup(work->distinct, sprite) : NULL;
    if (twin) {
        g_rc_box_release(sprite);
        sprite = g_rc_box_acquire(twin);
    }
    g_ptr_array_add(work->waiting, sprite);
    note_waiting(sheet, sprite);
    return work->waiting_area <= MIN(options->max_size * options->max_size, OW_MAX_PICTURE_PIXELS) ||
           write_page(sheet, error);
}

bool ow_sheet_finish(OwSheet *sheet, GError **error) {
    while (sheet->work->waiting->len)
        if (!write_page(sheet, error)) return false;
    return true;
}

#include "output/dither.h"
#include "output/histogram.h"
#include "output/writer.h"

#include <cgif.h>
#include <math.h>
#include <string.h>

enum { SHORTEST_DELAY = 2 }; // centiseconds; browsers slow anything shorter to 10

// A frame takes a palette of its own when the shared one misses it by more than this, against the studied frames.
static const double TOLERATED_RATIO = 4, TOLERATED_SQUARED_MISS = 36;

typedef struct {
    CGIF *file;
    OwDraft *draft;
    GError *error;
    OwHistogram *histogram;
    OwDither *shared; // one palette for all frames, so that nothing flickers; NULL for a still
    double usual_miss;
    bool has_holes, last_had_holes;
} Gif;

// What comes before a frame's indices. With holes, index 0 is the transparent one.
typedef struct {
    OwColorTable table;
    bool has_holes;
} FrameHeader;

// When a frame appears, in centiseconds. Above 50 fps several share a moment, and only the last of them is shown.
static double start_of(const OwClip *clip, int index) {
    double end = MAX(round(clip->count * 100.0 / clip->fps), SHORTEST_DELAY), exact = index * 100.0 / clip->fps;
    double start =
        clip->fps * SHORTEST_DELAY <= 100 ? round(exact) : SHORTEST_DELAY * ceil(exact / SHORTEST_DELAY - 1e-9);
    return index == clip->count || start > end - SHORTEST_DELAY ? end : start;
}

static int delay_of(const OwClip *clip, int index) {
    return (int)MIN(start_of(clip, index + 1) - start_of(clip, index), UINT16_MAX);
}

static bool wants(const OwClip *clip, int index) {
    return delay_of(clip, index) > 0;
}

// Makes each pixel opaque or all zeros, and tells whether any is the latter.
static bool harden_alpha(OwImage *frame) {
    const uint32_t opaque = GUINT32_TO_LE(0xff000000), half = GUINT32_TO_LE(0x80000000);
    uint32_t *pixels = frame->pixels, common = half;
    for (size_t i = 0, count = ow_image_pixel_count(frame); i < count; i++) {
        common &= pixels[i];
        pixels[i] = pixels[i] & half ? pixels[i] | opaque : 0;
    }
    return !common;
}

static bool begin(OwRecording *recording, G_GNUC_UNUSED GError **error) {
    recording->state = g_memdup2(&(Gif){.draft = recording->draft}, sizeof(Gif));
    return true;
}

// One entry is left over: for holes, or for libcgif to mark the pixels that did not change.
static OwDither *choose_palette(const OwHistogram *histogram, double *squared_miss) {
    OwColorTable palette;
    *squared_miss = ow_histogram_reduce(histogram, OW_TABLE_SIZE - 1, &palette);
    return ow_dither_new(&palette);
}

static void study(OwRecording *recording, OwImage *frame) {
    Gif *gif = recording->state;
    if (!frame) {
        gif->shared = choose_palette(gif->histogram, &gif->usual_miss);
        g_clear_pointer(&gif->histogram, ow_histogram_free);
        return;
    }
    if (!gif->histogram) gif->histogram = ow_histogram_new();
    gif->has_holes |= harden_alpha(frame);
    ow_histogram_add(gif->histogram, frame);
}

static void quantize(const Gif *gif, const OwImage *frame, FrameHeader *header, uint8_t *indices) {
    header->table = (OwColorTable){.count = header->has_holes};
    double tolerated = TOLERATED_RATIO * gif->usual_miss + TOLERATED_SQUARED_MISS, miss;
    if (gif->shared && ow_dither_apply(gif->shared, frame, &header->table, indices) <= tolerated) return;
    g_autoptr(OwHistogram) histogram = ow_histogram_new();
    ow_histogram_add(histogram, frame);
    g_autoptr(OwDither) own = choose_palette(histogram, &miss);
    header->table.count = header->has_holes;
    ow_dither_apply(own, frame, &header->table, indices);
}

static bool encode(const OwRecording *recording, OwImage *frame, G_GNUC_UNUSED const OwEncoding *encoding, GString *out,
                   G_GNUC_UNUSED GError **error) {
    const Gif *gif = recording->state;
    FrameHeader header = {.has_holes = harden_alpha(frame) || gif->has_holes};
    header.table.count = header.has_holes;
    g_string_set_size(out, sizeof header + ow_image_pixel_count(frame));
    uint8_t *indices = (uint8_t *)out->str + sizeof header;
    if (!ow_index_exactly(frame, &header.table, indices)) quantize(gif, frame, &header, indices);
    memcpy(out->str, &header, sizeof header);
    return true;
}

// It never tells libcgif of a failure, after which that leaks.
static int write_bytes(void *context, const uint8_t *bytes, const size_t size) {
    Gif *gif = context;
    if (gif->draft && !gif->error) ow_draft_write(gif->draft, bytes, size, &gif->error);
    return 0;
}

static CGIF *open_file(Gif *gif, const OwClip *clip) {
    CGIF_Config config = {.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE |
                                       (gif->has_holes ? CGIF_ATTR_HAS_TRANSPARENCY : 0) |
                                       (clip->plays_once ? CGIF_ATTR_NO_LOOP : 0),
                          .width = (uint16_t)clip->width,
                          .height = (uint16_t)clip->height,
                          .pWriteFn = write_bytes,
                          .pContext = gif};
#ifdef CGIF_GEN_KEEP_IDENT_FRAMES
    config.genFlags = CGIF_GEN_KEEP_IDENT_FRAMES;
#endif
    return cgif_newgif(&config);
}

static bool check(OwRecording *recording, int status, GError **error) {
    const Gif *gif = recording->state;
    if (gif->error) return ow_fail(error, "%s", gif->error->message);
    return status == CGIF_OK || ow_fail(error, "%s: libcgif failed (its error %d)", recording->clip->path, status);
}

static bool append(OwRecording *recording, int index, const char *bytes, G_GNUC_UNUSED size_t size, GError **error) {
    Gif *gif = recording->state;
    FrameHeader header;
    memcpy(&header, bytes, sizeof header);
    uint8_t palette[OW_TABLE_SIZE][3];
    for (int i = 0; i < header.table.count; i++) memcpy(palette[i], header.table.colors[i], 3);
    bool has_own_holes = header.has_holes && !gif->has_holes; // libcgif takes them from the file or the frame, not both
    CGIF_FrameConfig config = {
        .pLocalPalette = (uint8_t *)palette,
        .numLocalPaletteEntries = (uint16_t)header.table.count,
        .pImageData = (uint8_t *)bytes + sizeof header,
        .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE | (has_own_holes ? CGIF_FRAME_ATTR_HAS_ALPHA : 0),
        // libcgif would take a hole in the last frame for black that needs no drawing.
        .genFlags = gif->last_had_holes ? 0 : CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
        .delay = (uint16_t)delay_of(recording->clip, index)};
    gif->last_had_holes = header.has_holes;
    if (!gif->file) gif->file = open_file(gif, recording->clip);
    return check(recording, gif->file ? cgif_addframe(gif->file, &config) : CGIF_EALLOC, error);
}

static bool end(OwRecording *recording, GError **error) {
    Gif *gif = recording->state;
    return check(recording, cgif_close(g_steal_pointer(&gif->file)), error);
}

static void clear(OwRecording *recording) {
    g_autofree Gif *gif = recording->state;
    if (!gif) return;
    gif->draft = NULL;
    if (gif->file) cgif_close(gif->file);
    g_clear_error(&gif->error);
    ow_histogram_free(gif->histogram);
    ow_dither_free(gif->shared);
}

const OwWriter ow_gif_writer = {
    .begin = begin, .wants = wants, .study = study, .encode = encode, .append = append, .end = end, .clear = clear};

#include "output/png.h"
#include "output/writer.h"

#include <math.h>

// The fraction of two 16-bit numbers that is nearest to 1 / fps, as the file holds it.
static uint32_t delay_fraction(double fps) {
    uint32_t best = fps > 1 ? 1 << 16 | UINT16_MAX : (uint32_t)UINT16_MAX << 16 | 1;
    double least = INFINITY;
    for (uint32_t above = 1; above <= UINT16_MAX && above * fps <= UINT16_MAX && least > 1e-9; above++) {
        double below = round(above * fps), miss = fabs(below / above - fps);
        if (below < 1 || miss >= least) continue;
        least = miss;
        best = above << 16 | (uint32_t)below;
    }
    return best;
}

static bool begin(OwRecording *recording, GError **error) {
    const OwClip *clip = recording->clip;
    g_autoptr(GString) out = g_string_new("");
    ow_png_put_rgba_header(out, &(OwImage){clip->width, clip->height, clip->type, NULL});
    size_t chunk = ow_png_begin_chunk(out, "acTL");
    ow_put_big_endian(out, (uint64_t)clip->count, 4);
    ow_put_big_endian(out, clip->plays_once, 4);
    ow_png_end_chunk(out, chunk);
    return ow_draft_write(recording->draft, out->str, out->len, error);
}

static bool encode(G_GNUC_UNUSED const OwRecording *recording, OwImage *frame, const OwEncoding *encoding, GString *out,
                   G_GNUC_UNUSED GError **error) {
    ow_png_put_rgba_pixels(out, frame, encoding);
    return true;
}

static bool append(OwRecording *recording, int index, const char *bytes, size_t size, GError **error) {
    const OwClip *clip = recording->clip;
    g_autoptr(GString) out = g_string_new("");
    size_t chunk = ow_png_begin_chunk(out, "fcTL");
    ow_put_big_endian(out, index ? 2 * (uint64_t)index - 1 : 0, 4);
    ow_put_big_endian(out, (uint64_t)clip->width, 4);
    ow_put_big_endian(out, (uint64_t)clip->height, 4);
    ow_put_big_endian(out, 0, 8); // at the top left
    ow_put_big_endian(out, delay_fraction(clip->fps), 4);
    ow_put_big_endian(out, 0, 2); // it stays, and replaces what was there
    ow_png_end_chunk(out, chunk);

    chunk = ow_png_begin_chunk(out, index ? "fdAT" : "IDAT");
    if (index) ow_put_big_endian(out, 2 * (uint64_t)index, 4);
    g_string_append_len(out, bytes, (gssize)size);
    ow_png_end_chunk(out, chunk);
    if (index == clip->count - 1) ow_png_end_chunk(out, ow_png_begin_chunk(out, "IEND"));
    return ow_draft_write(recording->draft, out->str, out->len, error);
}

const OwWriter ow_apng_writer = {.begin = begin, .encode = encode, .append = append};

// Run-length BMP, which stb_image refuses. Pixels that the file skips are transparent.
#include "asset/decode/decode.h"

#include <string.h>

typedef struct {
    OwFrames *picture;
    uint8_t colors[256][4];
    bool has_nibbles;
    int64_t x, y; // from the bottom left
} Pen;

// `step` is 0 to repeat one byte, and 1 to walk along them.
static void draw(Pen *pen, const uint8_t *bytes, int count, size_t step) {
    for (int i = 0; i < count; i++, pen->x++) {
        int index = bytes[step * (size_t)(i >> pen->has_nibbles)];
        if (pen->has_nibbles) index = i % 2 ? index & 15 : index >> 4;
        if (pen->x >= pen->picture->width || pen->y >= pen->picture->height) return;
        memcpy(ow_frames_at(pen->picture, 0, (int)pen->x, pen->picture->height - 1 - (int)pen->y), pen->colors[index],
               4);
    }
}

static bool draw_runs(Pen *pen, const uint8_t *next, const uint8_t *end, GError **error) {
    enum { END_OF_ROW, END_OF_PICTURE, MOVE };
    while (end - next >= 2) {
        int count = next[0], code = next[1];
        next += 2;
        if (count) {
            draw(pen, next - 1, count, 0);
        } else if (code == END_OF_PICTURE) {
            return true;
        } else if (code == END_OF_ROW) {
            pen->x = 0;
            pen->y++;
        } else {
            int size = code == MOVE ? 2 : pen->has_nibbles ? (code + 3) / 4 * 2 : (code + 1) / 2 * 2;
            if (end - next < size) break;
            if (code == MOVE) {
                pen->x += next[0];
                pen->y += next[1];
            } else {
                draw(pen, next, code, 1);
            }
            next += size;
        }
    }
    return pen->y >= pen->picture->height || ow_fail_cut_short(error);
}

bool ow_decode_bmp_runs(OwDecoding *job, int64_t width, int64_t height, bool has_nibbles, GError **error) {
    uint64_t palette = 14 + (uint64_t)ow_little_endian(job->bytes + 14, 4), runs = ow_little_endian(job->bytes + 10, 4);
    if (runs > job->size) return ow_fail_cut_short(error);
    if (palette + 4 > runs) return ow_fail_damaged(error, "it has no palette");
    Pen pen = {job->frames, .has_nibbles = has_nibbles};
    for (size_t i = 0; i < MIN((runs - palette) / 4, 256); i++) {
        const uint8_t *bgr = job->bytes + palette + 4 * i;
        memcpy(pen.colors[i], (uint8_t[]){bgr[2], bgr[1], bgr[0], UINT8_MAX}, 4);
    }
    return ow_frames_allocate(job->frames, width, height, 1, OW_SAMPLE_U8, error) &&
           draw_runs(&pen, job->bytes + runs, job->bytes + job->size, error);
}

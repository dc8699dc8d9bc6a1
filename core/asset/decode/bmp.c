// BMP. Files with a palette are read here: stb_image refuses run lengths, and misreads short and OS/2 palettes.
#include "asset/decode/decode.h"

#include <string.h>

enum { FILE_HEADER_SIZE = 14, OS2_INFO_SIZE = 12, WINDOWS_INFO_SIZE = 40 };
enum { UNCOMPRESSED, RUNS_OF_8_BITS, RUNS_OF_4_BITS };

typedef struct {
    OwFrames *picture;
    uint8_t colors[256][4];
    int depth;
    bool is_top_down;
    int64_t x, y; // in the file's order of rows
} Pen;

// `step` is 0 to repeat one byte, and 1 to walk along them.
static void draw(Pen *pen, const uint8_t *bytes, int count, size_t step) {
    const OwFrames *picture = pen->picture;
    if (pen->x >= picture->width || pen->y >= picture->height) return;
    uint8_t *row = ow_frames_at(picture, 0, 0, (int)(pen->is_top_down ? pen->y : picture->height - 1 - pen->y));
    for (int bit = 0; count-- && pen->x < picture->width; bit += pen->depth, pen->x++) {
        int index = bytes[step * (size_t)(bit / 8)] >> (8 - pen->depth - bit % 8) & ((1 << pen->depth) - 1);
        memcpy(row + 4 * pen->x, pen->colors[index], 4);
    }
}

// Pixels that the runs skip stay transparent.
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
            int size = code == MOVE ? 2 : (code * pen->depth + 15) / 16 * 2;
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

static bool draw_rows(Pen *pen, const uint8_t *next, const uint8_t *end, GError **error) {
    ptrdiff_t bits = pen->picture->width * pen->depth, stride = (bits + 31) / 32 * 4;
    if (end - next < stride * (pen->picture->height - 1) + (bits + 7) / 8) return ow_fail_cut_short(error);
    for (; pen->y < pen->picture->height; pen->y++, pen->x = 0)
        draw(pen, next + stride * pen->y, pen->picture->width, 1);
    return true;
}

// An index past the palette is black.
static void read_palette(Pen *pen, const uint8_t *bgr, size_t count, size_t entry_size) {
    for (size_t i = 0; i < 256; i++) {
        for (size_t j = 0; j < 3 && i < count; j++) pen->colors[i][j] = bgr[i * entry_size + 2 - j];
        pen->colors[i][3] = UINT8_MAX;
    }
}

bool ow_decode_bmp(OwDecoding *job, GError **error) {
    const uint8_t *file = job->bytes;
    if (job->size < FILE_HEADER_SIZE + OS2_INFO_SIZE) return ow_fail_cut_short(error);
    uint64_t pixels = ow_little_endian(file + 10, 4), info_size = ow_little_endian(file + 14, 4);
    bool is_os2 = info_size == OS2_INFO_SIZE;
    if (!is_os2 && info_size < WINDOWS_INFO_SIZE) return ow_fail_damaged(error, "its header is of no known kind");
    if (pixels < FILE_HEADER_SIZE + info_size) return ow_fail_damaged(error, "its pixels start inside its header");
    if (pixels > job->size) return ow_fail_cut_short(error);

    int field = is_os2 ? 2 : 4, depth = (int)ow_little_endian(file + 20 + 2 * field, 2);
    int64_t width = (int32_t)ow_little_endian(file + 18, field),
            height = (int32_t)ow_little_endian(file + 18 + field, field);
    if (depth > 8) return ow_stb_load(job, width, ABS(height), OW_SAMPLE_U8, error);
    uint32_t compression = is_os2 ? UNCOMPRESSED : ow_little_endian(file + 30, 4);
    if (!depth || 8 % depth || compression > RUNS_OF_4_BITS)
        return ow_fail_damaged(error, "its header names no known kind of pixel");

    size_t entry_size = is_os2 ? 3 : 4, color_count = (pixels - FILE_HEADER_SIZE - info_size) / entry_size;
    if (!color_count) return ow_fail_damaged(error, "it has no palette");
    Pen pen = {job->frames, .depth = depth, .is_top_down = height < 0};
    read_palette(&pen, file + FILE_HEADER_SIZE + info_size, color_count, entry_size);
    return ow_frames_allocate(job->frames, width, ABS(height), 1, OW_SAMPLE_U8, error) &&
           (compression == UNCOMPRESSED ? draw_rows : draw_runs)(&pen, file + pixels, file + job->size, error);
}

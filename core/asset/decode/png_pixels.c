// A 1080p PNG is on the critical path of a short run. Inflating in one call and unfiltering whole pixels at a time is
// over twice as fast as stb_image, libpng or libspng, none of which can be given another inflater.
#include "asset/decode/png.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>

typedef enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } Filter;

// The bytes of one pixel. Loads take all eight, so a row needs that much memory after it.
enum { LANE_COUNT = 8 };
typedef int16_t Lanes __attribute__((vector_size(2 * LANE_COUNT)));
typedef uint8_t LaneBytes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes load_lanes(const uint8_t *bytes) {
    LaneBytes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, Lanes);
}

static inline Lanes choose(Lanes mask, Lanes yes, Lanes no) {
    return (mask & yes) | (~mask & no);
}

// The specification's predictor, rearranged so that few steps wait for `left`.
static inline Lanes paeth(Lanes left, Lanes up, Lanes corner) {
    Lanes threshold = corner + corner + corner - up - left;
    Lanes low = left, high = left;
    for (int i = 0; i < LANE_COUNT; i++) low[i] = MIN(left[i], up[i]);
    for (int i = 0; i < LANE_COUNT; i++) high[i] = MAX(left[i], up[i]);
    return choose(threshold > low, choose(high > threshold, corner, low), high);
}

static inline void store_lanes(uint8_t *bytes, Lanes lanes, size_t count) {
    LaneBytes narrow = __builtin_convertvector(lanes, LaneBytes);
    memcpy(bytes, &narrow, count);
}

G_ALWAYS_INLINE static inline void unfilter_pixels(Filter filter, uint8_t *row, const uint8_t *above, size_t size,
                                                   size_t step) {
    Lanes left = {0}, corner = {0};
    for (size_t i = 0; i < size && filter == FILTER_PAETH; i += step) {
        Lanes up = load_lanes(above + i);
        left = (load_lanes(row + i) + paeth(left, up, corner)) & UINT8_MAX;
        corner = up;
        store_lanes(row + i, left, step);
    }
    for (size_t i = 0; i < size && filter != FILTER_PAETH; i += step) {
        left = (load_lanes(row + i) + (filter == FILTER_SUB ? left : (left + load_lanes(above + i)) >> 1)) & UINT8_MAX;
        store_lanes(row + i, left, step);
    }
}

static void unfilter(Filter filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size, size_t step) {
    if (filter == FILTER_NONE) return;
    if (filter == FILTER_UP) {
        for (size_t i = 0; i < size; i++) row[i] += above[i];
        return;
    }
    switch (step) { // a copy of the loop for each constant
    case 1: unfilter_pixels(filter, row, above, size, 1); break;
    case 2: unfilter_pixels(filter, row, above, size, 2); break;
    case 3: unfilter_pixels(filter, row, above, size, 3); break;
    case 4: unfilter_pixels(filter, row, above, size, 4); break;
    case 6: unfilter_pixels(filter, row, above, size, 6); break;
    default: unfilter_pixels(filter, row, above, size, 8);
    }
}

static inline uint32_t sample_at(const uint8_t *row, size_t index, int depth) {
    if (depth == 8) return row[index];
    if (depth == 16) return ow_big_endian(row + 2 * index, 2);
    size_t bit = index * (size_t)depth;
    return row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
}

static void widen_samples(const OwPngFormat *format, const uint8_t *row, size_t count, size_t step, uint8_t *out) {
    int depth = format->depth;
    size_t channels = (size_t)format->channels, next = channels > 2;
    for (size_t x = 0; x < count; x++) {
        uint32_t color[3];
        for (size_t i = 0; i < 3; i++) color[i] = sample_at(row, x * channels + i * next, depth);
        bool is_keyed = format->has_transparency && !memcmp(color, format->key, sizeof color);
        uint32_t alpha = channels % 2 == 0 ? sample_at(row, (x + 1) * channels - 1, depth) : is_keyed ? 0 : UINT16_MAX;
        if (depth == 16)
            memcpy(out + 8 * x * step, (uint16_t[]){color[0], color[1], color[2], alpha}, 8);
        else
            memcpy(out + 4 * x * step, (uint8_t[]){color[0], color[1], color[2], (uint8_t)alpha}, 4);
    }
}

// Writes `count` RGBA pixels, `step` pixels apart.
static void widen(const OwPngFormat *format, const uint8_t *row, size_t count, size_t step, uint8_t *restrict out) {
    int depth = format->depth;
    if (format->channels == 1 && depth <= 8) {
        for (size_t x = 0; x < count; x++) memcpy(out + 4 * x * step, format->palette[sample_at(row, x, depth)], 4);
    } else if (format->color == OW_PNG_RGBA && depth == 8 && step == 1) {
        memcpy(out, row, 4 * count);
    } else if (format->color == OW_PNG_RGB && depth == 8 && !format->has_transparency) {
        for (size_t x = 0; x < count; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + 3 * x, 4);
            pixel |= GUINT32_TO_BE(UINT8_MAX);
            memcpy(out + 4 * x * step, &pixel, 4);
        }
    } else {
        widen_samples(format, row, count, step, out);
    }
}

// The pixels of one of Adam7's passes, or of the whole picture.
typedef struct {
    int left, top, step_x, step_y;
    size_t columns, rows, row_size; // a row also has a filter byte before it
} Pass;

static int plan_passes(const OwPngFormat *format, const OwFrames *picture, Pass passes[7]) {
    static const int GRIDS[8][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                    {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    int count = 0;
    for (int i = format->is_interlaced; i < (format->is_interlaced ? 8 : 1); i++) {
        const int *grid = GRIDS[i];
        size_t columns = (size_t)(picture->width - grid[0] + grid[2] - 1) / grid[2];
        size_t rows = (size_t)(picture->height - grid[1] + grid[3] - 1) / grid[3];
        size_t row_size = (columns * format->channels * format->depth + 7) / 8;
        if (columns && rows) passes[count++] = (Pass){grid[0], grid[1], grid[2], grid[3], columns, rows, row_size};
    }
    return count;
}

static bool unpack_pass(const OwPngFormat *format, const Pass *pass, uint8_t *data, OwFrames *picture, GError **error) {
    g_autofree uint8_t *zeros = g_malloc0(pass->row_size + LANE_COUNT);
    const uint8_t *above = zeros;
    for (int y = pass->top; y < picture->height; y += pass->step_y, data += pass->row_size + 1) {
        if (data[0] > FILTER_PAETH) return ow_fail_damaged(error, "a row has an unknown filter");
        unfilter(data[0], data + 1, above, pass->row_size, (size_t)(format->channels * format->depth + 7) / 8);
        widen(format, data + 1, pass->columns, (size_t)pass->step_x, ow_frames_at(picture, 0, pass->left, y));
        above = data + 1;
    }
    return true;
}

// Some writers leave a little data after the last row, which `room` has to allow for.
static bool inflate(const GByteArray *stream, uint8_t *data, size_t size, size_t room, GError **error) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t length = 0;
    bool is_sound = inflater && !libdeflate_zlib_decompress(inflater, stream->data, stream->len, data, room, &length);
    libdeflate_free_decompressor(inflater);
    return (is_sound && length >= size) || ow_fail_damaged(error, "its pixels do not decompress");
}

bool ow_png_unpack(const OwPngFormat *format, uint32_t width, uint32_t height, const GByteArray *stream,
                   OwFrames *picture, GError **error) {
    if (!ow_frames_check(width, height, 1, error)) return false;
    *picture = (OwFrames){(int)width, (int)height, 1, format->depth == 16 ? OW_SAMPLE_U16 : OW_SAMPLE_U8,
                          .is_opaque = format->channels % 2 && !format->has_transparency};
    Pass passes[7] = {0};
    int pass_count = plan_passes(format, picture, passes);
    size_t data_size = 0;
    for (int i = 0; i < pass_count; i++) data_size += passes[i].rows * (passes[i].row_size + 1);

    // Fresh memory costs as much as inflating, so the data shares the picture's, just far enough ahead that no row is
    // overwritten before the next has used it.
    size_t row_size = width * ow_pixel_size(picture->type), size = height * row_size;
    size_t start = format->is_interlaced ? size : size - (height - 1) * MIN(passes[0].row_size + 1, row_size);
    size_t room = data_size + 2 * row_size + LANE_COUNT;
    picture->pixels = ow_memory_will_fill(g_try_malloc(start + room), start + room);
    if (!picture->pixels) return ow_fail(error, "there is not enough memory for its pixels");

    uint8_t *data = picture->pixels + start;
    if (!inflate(stream, data, data_size, room, error)) return false;
    for (int i = 0; i < pass_count; i++) {
        if (!unpack_pass(format, &passes[i], data, picture, error)) return false;
        data += passes[i].rows * (passes[i].row_size + 1);
    }
    if (format->is_interlaced) picture->pixels = g_realloc(picture->pixels, size);
    return true;
}

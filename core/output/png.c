#include "output/png.h"

#include "output/indexed.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

typedef enum { RGB = 2, INDEXED = 3, RGBA = 6 } ColorType;
enum { FILTER_NONE = 0, FILTER_PAETH = 4 };
enum {
    STRIP_BYTES = 256 << 10, // stays in a core's cache from filtering to compression
    WIDEST_PIXEL = 8,
    OPENING_BYTES = 8,
    FAST_LEVEL = 1,
    SMALL_LEVEL = 9,
    ADLER_MODULUS = 65521,
};

// The rows are compressed in strips that stand alone, so that threads can share them.
typedef struct {
    const OwImage *image;
    ColorType type;
    const uint8_t *indices;
    size_t pixel_bytes, row_bytes; // in the file, without the filter's byte
    int strip_rows, strips;
    uint32_t *checksums; // each strip's Adler-32
} Layout;

static int sample_bytes(const OwImage *image) {
    return image->type == OW_SAMPLE_U8 ? 1 : 2;
}

static Layout layout_of(const OwImage *image, ColorType type, const uint8_t *indices) {
    Layout layout = {.image = image, .type = type, .indices = indices};
    layout.pixel_bytes = type == INDEXED ? 1 : (size_t)sample_bytes(image) * (type == RGB ? 3 : 4);
    layout.row_bytes = layout.pixel_bytes * (size_t)image->width;
    layout.strip_rows = (int)(STRIP_BYTES / (layout.row_bytes + 1) + 1);
    layout.strips = (image->height + layout.strip_rows - 1) / layout.strip_rows;
    return layout;
}

static bool is_opaque(const OwImage *image) {
    for (size_t y = 0, width = (size_t)image->width; y < (size_t)image->height; y++) {
        bool all = true;
        if (image->type == OW_SAMPLE_U8) {
            uint32_t common = UINT32_MAX;
            for (size_t x = 0; x < width; x++) common &= ((const uint32_t *)image->pixels)[y * width + x];
            all = GUINT32_FROM_LE(common) >> 24 == UINT8_MAX;
        } else {
            for (size_t x = 0; x < width; x++)
                all &= ((const uint16_t *)image->pixels)[4 * (y * width + x) + 3] == UINT16_MAX;
        }
        if (!all) return false;
    }
    return true;
}

// Row `y` as the file holds it. Each pixel is written with its alpha, which in RGB the next one covers.
static void pack_row(const Layout *layout, int y, uint8_t *restrict row) {
    const OwImage image = *layout->image;
    size_t width = (size_t)image.width, first = 4 * width * (size_t)y, step = layout->pixel_bytes;
    const uint8_t *narrow = (const uint8_t *)image.pixels + first;
    if (y < 0) {
        memset(row, 0, layout->row_bytes);
    } else if (image.type != OW_SAMPLE_U8) {
        const uint16_t *wide = (const uint16_t *)image.pixels + first;
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < 4; c++)
                memcpy(row + step * x + 2 * c, &(uint16_t){GUINT16_TO_BE(wide[4 * x + c])}, 2);
    } else if (layout->type == RGB) {
#pragma GCC unroll 8
        for (size_t x = 0; x < width; x++) memcpy(row + 3 * x, narrow + 4 * x, 4);
    } else {
        memcpy(row, narrow, layout->row_bytes);
    }
}

static uint8_t gap(uint8_t a, uint8_t b) {
    return MAX(a, b) - MIN(a, b);
}

// The Paeth predictor in bytes alone, so that compilers filter 16 or more at once. When the corner lies between its
// neighbours, the guess is as far from it as their two gaps differ; otherwise the corner cannot win.
static uint8_t predict(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t from_left = gap(up, corner), from_up = gap(left, corner);
    uint8_t from_corner = (up >= corner) == (left >= corner) ? UINT8_MAX : gap(from_left, from_up);
    uint8_t nearer = from_left <= from_up ? left : up;
    return MIN(from_left, from_up) <= from_corner ? nearer : corner;
}

static void filter_row(const uint8_t *row, const uint8_t *above, size_t step, size_t size, uint8_t *restrict out) {
    const uint8_t *left = row - step, *corner = above - step;
    for (size_t i = 0; i < size; i++) out[i] = row[i] - predict(left[i], above[i], corner[i]);
}

static void filter_rows(const Layout *layout, int first, int end, uint8_t *out) {
    size_t size = layout->row_bytes, padded = WIDEST_PIXEL + size + WIDEST_PIXEL;
    if (layout->indices) {
        for (int y = first; y < end; y++, out += 1 + size) {
            *out = FILTER_NONE;
            memcpy(out + 1, layout->indices + size * (size_t)y, size);
        }
        return;
    }
    g_autofree uint8_t *memory = g_malloc0(2 * padded);
    uint8_t *rows[] = {memory + WIDEST_PIXEL, memory + padded + WIDEST_PIXEL};
    pack_row(layout, first - 1, rows[!(first % 2)]);
    for (int y = first; y < end; y++, out += 1 + size) {
        pack_row(layout, y, rows[y % 2]);
        *out = FILTER_PAETH;
        filter_row(rows[y % 2], rows[!(y % 2)], layout->pixel_bytes, size, out + 1);
    }
}

static size_t strip_size(const Layout *layout, int strip) {
    return (1 + layout->row_bytes) *
           (size_t)MIN(layout->strip_rows, layout->image->height - strip * layout->strip_rows);
}

// Raw deflate blocks that end on a whole byte and refer to nothing before them.
static void put_blocks(GString *out, uint8_t *bytes, size_t size, bool is_last, uint8_t *tables) {
    size_t start = out->len, room = 2 * size + 4 * ISAL_DEF_MAX_HDR_SIZE;
    g_string_set_size(out, start + room);
    struct isal_zstream stream;
    isal_deflate_init(&stream);
    stream.level = FAST_LEVEL;
    stream.level_buf = tables;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.flush = SYNC_FLUSH;
    stream.next_in = bytes;
    stream.next_out = (uint8_t *)out->str + start;
    stream.avail_out = (uint32_t)room;
    // The first few bytes go alone. If ISA-L's main loop starts a stream it hashes the stream's address, and then about
    // one run in 8,000 gives other bytes.
    size_t opening = MIN(size, OPENING_BYTES);
    stream.avail_in = (uint32_t)opening;
    isal_deflate(&stream);
    stream.avail_in = (uint32_t)(size - opening);
    stream.end_of_stream = is_last;
    int status = isal_deflate(&stream);
    g_assert(status == COMP_OK && !stream.avail_in && stream.avail_out); // there is room even for noise
    g_string_truncate(out, start + stream.total_out);
}

static void compress_strip(void *context, int strip, OwScratch *scratch, GString *out) {
    const Layout *layout = context;
    size_t size = strip_size(layout, strip);
    uint8_t *tables = ow_scratch_reserve(scratch, ISAL_DEF_LVL1_DEFAULT + size), *rows = tables + ISAL_DEF_LVL1_DEFAULT;
    int first = strip * layout->strip_rows;
    filter_rows(layout, first, MIN(first + layout->strip_rows, layout->image->height), rows);
    layout->checksums[strip] = libdeflate_adler32(1, rows, size);
    put_blocks(out, rows, size, strip == layout->strips - 1, tables);
}

// The Adler-32 of all the strips, from each one's own.
static uint32_t joint_checksum(const Layout *layout) {
    uint64_t sum = 1, sum_of_sums = 0;
    for (int i = 0; i < layout->strips; i++) {
        uint64_t head_start = sum + ADLER_MODULUS - 1;
        sum_of_sums = (sum_of_sums + (layout->checksums[i] >> 16) + head_start * strip_size(layout, i)) % ADLER_MODULUS;
        sum = (head_start + (layout->checksums[i] & 0xffff)) % ADLER_MODULUS;
    }
    return (uint32_t)(sum_of_sums << 16 | sum);
}

static void put_pixels(GString *out, Layout layout, const OwEncoding *encoding) {
    if (encoding->compression == OW_COMPRESS_SMALL) {
        size_t size = (1 + layout.row_bytes) * (size_t)layout.image->height;
        g_autofree uint8_t *rows = g_malloc(size);
        filter_rows(&layout, 0, layout.image->height, rows);
        ow_put_zlib(out, rows, size, SMALL_LEVEL);
        return;
    }
    g_autofree uint32_t *checksums = g_new0(uint32_t, layout.strips);
    layout.checksums = checksums;
    g_string_append(out, "\x78\x01"); // zlib, with a 32 KB window
    ow_encode_parts(layout.strips, encoding->threads, compress_strip, &layout, out);
    ow_put_big_endian(out, joint_checksum(&layout), 4);
}

size_t ow_png_begin_chunk(GString *out, const char *name) {
    ow_put_big_endian(out, 0, 4);
    g_string_append(out, name);
    return out->len;
}

void ow_png_end_chunk(GString *out, size_t start) {
    size_t size = out->len - start;
    memcpy(out->str + start - 8, &(uint32_t){GUINT32_TO_BE((uint32_t)size)}, 4);
    ow_put_big_endian(out, libdeflate_crc32(0, out->str + start - 4, size + 4), 4);
}

static void put_header(GString *out, const OwImage *image, ColorType type) {
    g_string_append(out, "\x89PNG\r\n\x1a\n");
    size_t chunk = ow_png_begin_chunk(out, "IHDR");
    ow_put_big_endian(out, (uint64_t)image->width, 4);
    ow_put_big_endian(out, (uint64_t)image->height, 4);
    g_string_append_len(out, (char[]){(char)(8 * sample_bytes(image)), (char)type, 0, 0, 0}, 5);
    ow_png_end_chunk(out, chunk);
}

static void put_table(GString *out, const OwColorTable *table) {
    int alphas = 0;
    size_t chunk = ow_png_begin_chunk(out, "PLTE");
    for (int i = 0; i < table->count; i++) {
        g_string_append_len(out, (const char *)table->colors[i], 3);
        if (table->colors[i][3] != UINT8_MAX) alphas = i + 1;
    }
    ow_png_end_chunk(out, chunk);
    if (!alphas) return;
    chunk = ow_png_begin_chunk(out, "tRNS");
    for (int i = 0; i < alphas; i++) g_string_append_c(out, (char)table->colors[i][3]);
    ow_png_end_chunk(out, chunk);
}

static void encode_integers(const OwImage *image, const OwEncoding *encoding, GString *out) {
    g_auto(OwScratch) own = {0};
    OwColorTable table = {0};
    uint8_t *indices = ow_scratch_reserve(encoding->scratch ? encoding->scratch : &own, ow_image_pixel_count(image));
    if (image->type != OW_SAMPLE_U8 || !ow_index_exactly(image, &table, indices)) indices = NULL;
    ColorType type = indices ? INDEXED : is_opaque(image) ? RGB : RGBA;

    put_header(out, image, type);
    if (indices) put_table(out, &table);
    size_t chunk = ow_png_begin_chunk(out, "IDAT");
    put_pixels(out, layout_of(image, type, indices), encoding);
    ow_png_end_chunk(out, chunk);
    ow_png_end_chunk(out, ow_png_begin_chunk(out, "IEND"));
}

void ow_png_encode(const OwImage *image, const OwEncoding *encoding, GString *out) {
    g_autofree uint16_t *rounded = NULL;
    if (image->type == OW_SAMPLE_F32) {
        rounded = g_new(uint16_t, 4 * ow_image_pixel_count(image));
        ow_pixels_store(OW_SAMPLE_U16, rounded, ow_image_pixel_count(image), image->pixels);
    }
    encode_integers(rounded ? &(OwImage){image->width, image->height, OW_SAMPLE_U16, rounded} : image, encoding, out);
}

void ow_png_put_rgba_header(GString *out, const OwImage *image) {
    put_header(out, image, RGBA);
}

void ow_png_put_rgba_pixels(GString *out, const OwImage *image, const OwEncoding *encoding) {
    put_pixels(out, layout_of(image, RGBA, NULL), encoding);
}

#include "output/exr.h"

#include <math.h>
#include <string.h>

enum { MAGIC = 20000630, VERSION = 2, FLOAT_SAMPLES = 2, ZIP = 3, ZIP_BLOCK_ROWS = 16 };
enum { FAST_LEVEL = 1, SMALL_LEVEL = 9 };

typedef struct {
    const OwImage *image;
    int level;
    bool is_data;
    size_t *block_sizes;
} Blocks;

static uint32_t bits_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void begin_attribute(GString *out, const char *name, const char *type, int size) {
    g_string_append_len(out, name, (gssize)strlen(name) + 1);
    g_string_append_len(out, type, (gssize)strlen(type) + 1);
    ow_put_little_endian(out, (uint64_t)size, 4);
}

static void put_attribute(GString *out, const char *name, const char *type, uint64_t value, int size) {
    begin_attribute(out, name, type, size);
    ow_put_little_endian(out, value, size);
}

static void put_window(GString *out, const char *name, const OwImage *image) {
    const int corners[] = {0, 0, image->width - 1, image->height - 1};
    begin_attribute(out, name, "box2i", sizeof corners);
    for (int i = 0; i < 4; i++) ow_put_little_endian(out, (uint64_t)corners[i], 4);
}

static void put_header(GString *out, const OwImage *image) {
    ow_put_little_endian(out, MAGIC, 4);
    ow_put_little_endian(out, VERSION, 4);
    const int channel[] = {FLOAT_SAMPLES, 0, 1, 1}; // the type, reserved bytes, and a sample at every x and y
    begin_attribute(out, "channels", "chlist", 4 * (2 + sizeof channel) + 1);
    for (const char *name = "ABGR"; *name; name++) {
        ow_put_little_endian(out, (uint64_t)*name, 2);
        for (int i = 0; i < 4; i++) ow_put_little_endian(out, (uint64_t)channel[i], 4);
    }
    g_string_append_c(out, 0);
    put_attribute(out, "compression", "compression", ZIP, 1);
    put_window(out, "dataWindow", image);
    put_window(out, "displayWindow", image);
    put_attribute(out, "lineOrder", "lineOrder", 0, 1);
    put_attribute(out, "pixelAspectRatio", "float", bits_of(1), 4);
    put_attribute(out, "screenWindowCenter", "v2f", 0, 8);
    put_attribute(out, "screenWindowWidth", "float", bits_of(1), 4);
    g_string_append_c(out, 0);
}

// sRGB's curve, carried on above 1 and mirrored below 0.
static float to_linear(float encoded) {
    float size = fabsf(encoded);
    return copysignf(size <= 0.04045F ? size / 12.92F : powf((size + 0.055F) / 1.055F, 2.4F), encoded);
}

// A row holds its channels one after another, in alphabetical order.
static void pack_row(const Blocks *blocks, int y, float *floats, uint32_t *row) {
    const OwImage *image = blocks->image;
    size_t width = (size_t)image->width;
    ow_pixels_load(image->type, ow_image_pixel(image, width * (size_t)y), width, floats);
    if (blocks->is_data) {
        for (size_t i = 0; i < 4 * width; i++) row[(3 - i % 4) * width + i / 4] = GUINT32_TO_LE(bits_of(floats[i]));
        return;
    }
    for (size_t x = 0; x < width; x++) {
        float alpha = ow_saturate(floats[4 * x + 3]);
        row[x] = GUINT32_TO_LE(bits_of(alpha));
        for (size_t c = 0; c < 3; c++)
            row[(3 - c) * width + x] = GUINT32_TO_LE(bits_of(alpha > 0 ? alpha * to_linear(floats[4 * x + c]) : 0));
    }
}

// The even bytes and then the odd ones, each as a step from the one before.
static void prepare_for_zip(const uint8_t *plain, size_t size, uint8_t *restrict steps) {
    size_t half = size / 2;
    steps[0] = plain[0];
    steps[half] = plain[1] - plain[size - 2] + 128;
    for (size_t i = 1; i < half; i++) {
        steps[i] = plain[2 * i] - plain[2 * i - 2] + 128;
        steps[half + i] = plain[2 * i + 1] - plain[2 * i - 1] + 128;
    }
}

static void encode_block(void *context, int block, OwScratch *scratch, GString *out) {
    const Blocks *blocks = context;
    int first = block * ZIP_BLOCK_ROWS, rows = MIN(ZIP_BLOCK_ROWS, blocks->image->height - first);
    size_t row_samples = 4 * (size_t)blocks->image->width, size = row_samples * sizeof(float) * (size_t)rows;
    uint32_t *samples = ow_scratch_reserve(scratch, 2 * size);
    uint8_t *plain = (uint8_t *)samples, *steps = plain + size;
    for (int i = 0; i < rows; i++) pack_row(blocks, first + i, (float *)steps, samples + row_samples * (size_t)i);
    prepare_for_zip(plain, size, steps);

    ow_put_little_endian(out, (uint64_t)first, 8); // its upper half is room for the size
    size_t start = out->len;
    ow_put_zlib(out, steps, size, blocks->level);
    if (out->len - start >= size) g_string_append_len(g_string_truncate(out, start), (char *)plain, (gssize)size);
    memcpy(out->str + start - 4, &(uint32_t){GUINT32_TO_LE((uint32_t)(out->len - start))}, 4);
    blocks->block_sizes[block] = 8 + out->len - start;
}

void ow_exr_encode(const OwImage *image, const OwEncoding *encoding, GString *out) {
    int count = (image->height + ZIP_BLOCK_ROWS - 1) / ZIP_BLOCK_ROWS;
    g_autofree size_t *sizes = g_new0(size_t, count);
    Blocks blocks = {image, encoding->compression == OW_COMPRESS_SMALL ? SMALL_LEVEL : FAST_LEVEL, encoding->is_data,
                     sizes};
    size_t start = out->len;
    put_header(out, image);
    size_t table = out->len;
    g_string_set_size(out, table + sizeof(uint64_t) * (size_t)count);
    uint64_t offset = out->len - start;
    ow_encode_parts(count, encoding->threads, encode_block, &blocks, out);
    for (int i = 0; i < count; offset += sizes[i++])
        memcpy(out->str + table + sizeof offset * (size_t)i, &(uint64_t){GUINT64_TO_LE(offset)}, sizeof offset);
}

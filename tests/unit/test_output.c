// The encoders, read back by stb_image.
#include "output/dither.h"
#include "output/histogram.h"
#include "output/png.h"
#include "output/writer.h"

#include <libdeflate.h>
#include <setjmp.h>
#include <stb_image.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { COLOR_TYPE_OFFSET = 25, RGB = 2, INDEXED = 3, RGBA = 6 };

// Noise from `colors` random colours, or from all when that is 0.
static OwImage *noise(GRand *random, int width, int height, OwSampleType type, int colors, bool is_opaque) {
    OwImage *image = ow_image_new(width, height, type, NULL);
    size_t size = ow_pixel_size(type);
    for (size_t i = 0; i < ow_image_pixel_count(image); i++) {
        uint8_t *pixel = ow_image_pixel(image, i);
        for (size_t b = 0; b < size; b++) pixel[b] = is_opaque && b >= size * 3 / 4 ? 255 : (uint8_t)g_rand_int(random);
        if (colors && i >= (size_t)colors)
            memcpy(pixel, ow_image_pixel(image, (size_t)g_rand_int_range(random, 0, colors)), size);
    }
    return image;
}

static GString *png_of(const OwImage *image, OwCompression compression, int threads) {
    GString *file = g_string_new("");
    ow_png_encode(image, &(OwEncoding){.compression = compression, .threads = threads}, file);
    return file;
}

static void assert_decodes_to(const GString *file, const OwImage *image) {
    int width, height, channels;
    const stbi_uc *bytes = (const stbi_uc *)file->str;
    void *pixels = image->type == OW_SAMPLE_U8
                       ? (void *)stbi_load_from_memory(bytes, (int)file->len, &width, &height, &channels, 4)
                       : (void *)stbi_load_16_from_memory(bytes, (int)file->len, &width, &height, &channels, 4);
    assert_non_null(pixels);
    assert_int_equal(width, image->width);
    assert_int_equal(height, image->height);
    assert_true(!memcmp(pixels, image->pixels, ow_image_pixel_count(image) * ow_pixel_size(image->type)));
    stbi_image_free(pixels);
}

static void any_png_is_exact(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const int color_counts[] = {0, 1, 2, 255, 256, 257};
    for (int i = 0; i < 96; i++) {
        g_autoptr(OwImage) image = noise(random, g_rand_int_range(random, 1, 70), g_rand_int_range(random, 1, 70),
                                         i & 1 ? OW_SAMPLE_U16 : OW_SAMPLE_U8, color_counts[i / 8 % 6], i & 2);
        g_autoptr(GString) file = png_of(image, i & 4 ? OW_COMPRESS_SMALL : OW_COMPRESS_FAST, 1);
        assert_decodes_to(file, image);
    }
}

static void a_png_is_of_the_smallest_exact_kind(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const int cases[][3] = {{256, false, INDEXED}, {256, true, INDEXED}, {257, true, RGB}, {257, false, RGBA}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(OwImage) image = noise(random, 40, 30, OW_SAMPLE_U8, cases[i][0], cases[i][1]);
        g_autoptr(GString) file = png_of(image, OW_COMPRESS_FAST, 1);
        assert_int_equal(file->str[COLOR_TYPE_OFFSET], cases[i][2]);
    }
}

static void strips_give_the_same_bytes_on_any_number_of_threads(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int colors = 0; colors <= 600; colors += 200) {
        g_autoptr(OwImage) image = noise(random, 801, 703, OW_SAMPLE_U8, colors, colors == 400);
        g_autoptr(GString) alone = png_of(image, OW_COMPRESS_FAST, 1);
        assert_decodes_to(alone, image);
        for (int threads = 2; threads <= 16; threads *= 2) {
            g_autoptr(GString) shared = png_of(image, OW_COMPRESS_FAST, threads);
            assert_true(g_string_equal(alone, shared));
        }
    }
}

// stb_image skips the checksum, and libdeflate does not.
static void joined_strips_are_one_valid_zlib_stream(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(OwImage) image = noise(random, 500, 600, OW_SAMPLE_U8, 0, false);
    g_autoptr(GString) stream = g_string_new("");
    ow_png_put_rgba_pixels(stream, image, &(OwEncoding){.threads = 3});
    size_t size = (size_t)600 * (1 + 4 * 500);
    g_autofree char *rows = g_malloc(size);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(reader, stream->str, stream->len, rows, size, NULL),
                     LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(reader);
}

static void floats_are_clamped_into_a_16_bit_png(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) file = png_of(&(OwImage){1, 1, OW_SAMPLE_F32, (float[]){-1, 0.25F, 7, 1}}, OW_COMPRESS_FAST, 1);
    assert_decodes_to(file, &(OwImage){1, 1, OW_SAMPLE_U16, (uint16_t[]){0, 16384, 65535, 65535}});
}

static void a_frame_number_goes_only_where_it_is_asked_for(G_GNUC_UNUSED void **state) {
    const char *cases[][2] = {{"out/%04d.png", "out/0007.png"},
                              {"%d.png", "7.png"},
                              {"%s%n/a%02db.png", "%s%n/a07b.png"},
                              {"100%done.png", "100%done.png"},
                              {"my%20dir/%d.png", "my%20dir/7.png"},
                              {"%0999999999d.png", "%0999999999d.png"},
                              {"%", "%"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = ow_path_with_number(cases[i][0], 7);
        assert_string_equal(path, cases[i][1]);
        assert_int_equal(ow_path_count_numbers(cases[i][0]), !g_str_equal(cases[i][0], cases[i][1]));
    }
}

static void a_gif_keeps_its_first_frame_and_up_to_50_fps_all(G_GNUC_UNUSED void **state) {
    const double rates[] = {0.5, 12, 23.976, 30, 49.9, 50, 50.1, 60, 144, 1000};
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++) {
        for (OwClip clip = {.fps = rates[r], .count = 1}; clip.count < 130; clip.count++) {
            int kept = 0;
            for (int i = 0; i < clip.count; i++) kept += ow_gif_writer.wants(&clip, i);
            assert_true(ow_gif_writer.wants(&clip, 0));
            if (clip.fps <= 50) assert_int_equal(kept, clip.count);
            if (clip.fps > 50) assert_in_range(kept, (int)(clip.count * 50 / clip.fps), clip.count * 50 / clip.fps + 1);
        }
    }
}

static void dithering_keeps_the_mean_of_a_colour_between_two(G_GNUC_UNUSED void **state) {
    g_autoptr(OwDither) dither = ow_dither_new(&(OwColorTable){2, {{100, 100, 100, 255}, {116, 116, 116, 255}}});
    for (int grey = 102; grey <= 114; grey += 2) {
        uint8_t pixels[64][4], indices[64];
        memset(pixels, grey, sizeof pixels);
        OwColorTable table = {0};
        ow_dither_apply(dither, &(OwImage){8, 8, OW_SAMPLE_U8, pixels}, &table, indices);
        int sum = 0;
        for (int i = 0; i < 64; i++) sum += table.colors[indices[i]][0];
        assert_int_equal(sum, 64 * grey);
    }
}

static void a_palette_finds_well_parted_colours_exactly(G_GNUC_UNUSED void **state) {
    uint8_t pixels[216][4];
    for (int i = 0; i < 216; i++) memcpy(pixels[i], (uint8_t[]){i / 36 * 51, i / 6 % 6 * 51, i % 6 * 51, 255}, 4);
    g_autoptr(OwHistogram) histogram = ow_histogram_new();
    ow_histogram_add(histogram, &(OwImage){216, 1, OW_SAMPLE_U8, pixels});
    OwColorTable palette;
    assert_true(ow_histogram_reduce(histogram, 255, &palette) == 0);
    assert_int_equal(palette.count, 216);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_png_is_exact),
        cmocka_unit_test(a_png_is_of_the_smallest_exact_kind),
        cmocka_unit_test(strips_give_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(joined_strips_are_one_valid_zlib_stream),
        cmocka_unit_test(floats_are_clamped_into_a_16_bit_png),
        cmocka_unit_test(a_frame_number_goes_only_where_it_is_asked_for),
        cmocka_unit_test(a_gif_keeps_its_first_frame_and_up_to_50_fps_all),
        cmocka_unit_test(dithering_keeps_the_mean_of_a_colour_between_two),
        cmocka_unit_test(a_palette_finds_well_parted_colours_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "asset_fixture.h"

#include "asset/texture.h"

#include <math.h>

static const OwTexture *get(Fixture *f, OwTextureRequest request) {
    return ow_texture_get(f->assets, &request, &f->error);
}

static const OwTexture *get_flipbook(Fixture *f, const char *name) {
    return get(f, (OwTextureRequest){path_of(f, name), .is_flipbook = true});
}

static float sample(OwSampleType type, const void *pixels, int index, int channel) {
    float rgba[4];
    ow_pixels_load(type, (const uint8_t *)pixels + ow_pixel_size(type) * index, 1, rgba);
    return rgba[channel];
}

static void hard_edged_pictures_stay_in_bytes(void **state) {
    Fixture *f = *state;
    const OwTexture *opaque = get(f, (OwTextureRequest){.path = write_png(f, "a.png", 1, 1, "abc\xff")});
    assert_true(opaque->is_opaque && opaque->type == OW_SAMPLE_U8 && opaque->layers == 1);
    const char *path = write_png(f, "b.png", 2, 1, "abc\xffxyz\0");
    const OwTexture *cut = get(f, (OwTextureRequest){.path = path}),
                    *data = get(f, (OwTextureRequest){path, .alpha_is_data = true});
    assert_true(!cut->is_opaque && cut->type == OW_SAMPLE_U8);
    assert_memory_equal(cut->pixels, "abc\xff\0\0\0\0", 8);
    assert_memory_equal(data->pixels, "abc\xffxyz\0", 8);
    assert_string_not_equal(cut->key, data->key);
    assert_ptr_equal(cut, get(f, (OwTextureRequest){.path = path}));
}

static void every_translucent_byte_comes_back(void **state) {
    Fixture *f = *state;
    uint8_t(*rgba)[4] = ow_arena_alloc(f->arena, 4 << 16);
    for (int i = 0; i < 1 << 16; i++) memcpy(rgba[i], (uint8_t[]){i, ~i, 255, i >> 8}, 4);
    const OwTexture *texture = get(f, (OwTextureRequest){.path = write_png(f, "a.png", 256, 256, rgba)});
    assert_int_equal(texture->type, OW_SAMPLE_U16);
    for (int i = 0; i < 1 << 16; i++) {
        float alpha = sample(texture->type, texture->pixels, i, 3);
        assert_int_equal(lroundf(255 * alpha), rgba[i][3]);
        for (int j = 0; j < 3; j++) {
            float color = sample(texture->type, texture->pixels, i, j);
            assert_true(alpha > 0 ? lroundf(255 * color / alpha) == rgba[i][j] : color == 0);
        }
    }
}

static double overlap(int pixel, int half_pixel, int side, int half) {
    double span = (double)side / half;
    return fmax(0, fmin(pixel + 1, (half_pixel + 1) * span) - fmax(pixel, half_pixel * span)) / span;
}

static void check_level(const OwTexture *texture, const OwMips *mips, int level) {
    int width = MAX(1, texture->width >> (level - 1)), height = MAX(1, texture->height >> (level - 1));
    int half_width = MAX(1, width / 2), half_height = MAX(1, height / 2), half_area = half_width * half_height;
    for (int i = 0; i < 4 * half_area * texture->layers; i++) {
        int layer = i / 4 / half_area, at = i / 4 % half_area;
        double mean = 0;
        for (int j = 0; j < width * height; j++)
            mean += overlap(j % width, at % half_width, width, half_width) *
                    overlap(j / width, at / half_width, height, half_height) *
                    sample(texture->type, mips->levels[level - 1], layer * width * height + j, i % 4);
        assert_true(fabs(sample(texture->type, mips->levels[level], i / 4, i % 4) - mean) <
                    0.52 / (texture->type == OW_SAMPLE_U8 ? 255 : 65535));
    }
}

static void mips_are_means_by_area(void **state) {
    Fixture *f = *state;
    for (int round = 0; round < 60; round++) {
        int width = g_rand_int_range(f->random, 1, 20), height = g_rand_int_range(f->random, 1, 20);
        const char *path = write_png(f, ow_arena_printf(f->arena, "%d.png", round), 2 * width, height,
                                     random_bytes(f, (size_t)8 * width * height));
        const OwTexture *texture =
            get(f, (OwTextureRequest){path, .alpha_is_data = round % 2, .is_flipbook = true, .columns = 2});
        const OwMips *mips = ow_texture_mips(f->assets, texture, NULL);
        assert_int_equal(mips->count, 1 + (int)log2(MAX(width, height)));
        for (int level = 1; level < mips->count; level++) check_level(texture, mips, level);
    }
}

// Each pixel's red is its cell's number, and a pixel that straddles two cells is white.
static const char *write_grid(Fixture *f, const char *name, int width, int height, int columns, int rows) {
    uint8_t(*rgba)[4] = ow_arena_alloc(f->arena, (size_t)4 * width * height);
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width, column = x * columns / width, row = y * rows / height;
        bool straddles = (x + 1) * columns > (column + 1) * width || (y + 1) * rows > (row + 1) * height;
        memcpy(rgba[i], (uint8_t[]){straddles ? 255 : row * columns + column, 4 * x, 4 * y, 255}, 4);
    }
    return write_png(f, name, width, height, rgba);
}

static void cells_never_bleed_and_keep_their_places(void **state) {
    Fixture *f = *state;
    for (int round = 0; round < 100; round++) {
        int columns = g_rand_int_range(f->random, 1, 8), rows = g_rand_int_range(f->random, 1, 6);
        int width = round % 5 ? g_rand_int_range(f->random, 2 * columns, 64) : 8 * columns;
        int height = round % 5 ? g_rand_int_range(f->random, 2 * rows, 64) : 6 * rows;
        const char *path = write_grid(f, ow_arena_printf(f->arena, "%d.png", round), width, height, columns, rows);
        bool is_nearest = round % 2;
        const OwTexture *cells = get(f, (OwTextureRequest){path, false, true, columns, rows, is_nearest});
        assert_int_equal(cells->layers, columns * rows);
        const uint8_t(*rgba)[4] = cells->pixels;
        for (int i = 0; i < cells->width * cells->height * cells->layers; i++) {
            int x = i % cells->width, y = i / cells->width % cells->height, layer = i / cells->width / cells->height,
                row = layer / columns;
            assert_int_equal(rgba[i][0], layer);
            if (is_nearest) assert_int_equal(rgba[i][1] % 4, 0);
            if (x < 2 || y < 2 || x >= cells->width - 2 || y >= cells->height - 2) continue;
            double across = (layer % columns + (x + 0.5) / cells->width) * width / columns - 0.5;
            double down = (row + (y + 0.5) / cells->height) * height / rows - 0.5;
            assert_true(fmax(fabs(rgba[i][1] - 4 * across), fabs(rgba[i][2] - 4 * down)) <= (is_nearest ? 2.01 : 0.51));
        }
    }
    assert_refused(f, get(f, (OwTextureRequest){path_of(f, "0.png"), false, true, G_MAXINT, 1, false}),
                   "0.png: a picture of");
    assert_refused(f, get(f, (OwTextureRequest){"tests/fuzz/seeds/image/animated.gif", false, true, 2, 1, false}),
                   "3 frames of its own");
}

static void write_shade(Fixture *f, const char *name, char shade) {
    write_png(f, name, 1, 1, (uint8_t[]){shade, 0, 0, 255});
}

// "." stands for a transparent pixel.
static void assert_reds(const OwTexture *texture, const char *reds) {
    assert_non_null(texture);
    assert_int_equal(texture->width * texture->height * texture->layers, strlen(reds));
    for (int i = 0; reds[i]; i++)
        assert_int_equal(lroundf(255 * sample(texture->type, texture->pixels, i, 0)), reds[i] == '.' ? 0 : reds[i]);
}

static void sequences_start_at_their_lowest_number(void **state) {
    Fixture *f = *state;
    const char *const names[] = {"%s%n 098.png", "%s%n 099.png", "%s%n 100.png", "%s%n 97.png",
                                 "x8.png",       "x10.png",      "x12.png",      "100%dry.png"};
    for (int i = 0; i < 8; i++) write_shade(f, names[i], (char)('a' + i));
    assert_reds(get_flipbook(f, "%s%n %03d.png"), "abc");
    assert_reds(get_flipbook(f, "x%d.png"), "efg");
    assert_reds(get_flipbook(f, "100%dry.png"), "h");
    assert_false(ow_watch_changed(ow_assets_watch(f->assets)));
    write_shade(f, "x14.png", 'i');
    assert_true(ow_watch_changed(ow_assets_watch(f->assets)));
}

static void a_sequence_takes_its_widest_type(void **state) {
    Fixture *f = *state;
    write_shade(f, "1.pic", 'a');
    assert_true(stbi_write_hdr(path_of(f, "2.pic"), 1, 1, 3, (float[]){8, 8, 8}));
    const OwTexture *texture = get_flipbook(f, "%d.pic");
    assert_float_equal(sample(texture->type, texture->pixels, 0, 0), 'a' / 255.0F, 1e-6);
    assert_float_equal(sample(texture->type, texture->pixels, 1, 0), 2.454227F, 1e-5);
}

static void broken_sequences_name_the_file(void **state) {
    Fixture *f = *state;
    assert_refused(f, get_flipbook(f, "%02d.png"), "no file matches");
    write_shade(f, "01.png", 'a');
    write_shade(f, "02.png", 'b');
    write_shade(f, "04.png", 'c');
    assert_refused(f, get_flipbook(f, "%02d.png"), "03.png is missing");
    write_png(f, "03.png", 2, 1, "abcdefgh");
    assert_refused(f, get_flipbook(f, "%02d.png"), "03.png: this frame is 2x1, but the first is 1x1");
}

// The atlas is abc / def. The JSON is written with single quotes.
static const OwTexture *get_sheet(Fixture *f, const char *frames) {
    uint8_t rgba[6][4];
    for (int i = 0; i < 6; i++) memcpy(rgba[i], (uint8_t[]){'a' + i, 0, 0, 255}, 4);
    write_png(f, "atlas.png", 3, 2, rgba);
    const char *name = ow_arena_printf(f->arena, "%u.JSON", g_str_hash(frames));
    write_text(
        f, name,
        g_strdelimit(ow_arena_printf(f->arena, "{'frames': %s, 'meta': {'image': 'atlas.png'}}", frames), "'", '"'));
    return get_flipbook(f, name);
}

#define CELL(x) "'frame': {'x': " #x ", 'y': 0, 'w': 1, 'h': 1}"

static void sheets_are_untrimmed_and_turned_back(void **state) {
    Fixture *f = *state;
    assert_reds(get_sheet(f, "[{'frame': {'x': 1, 'y': 1, 'w': 2, 'h': 1}, 'spriteSourceSize': {'x': 1, 'y': 0}, "
                             "'sourceSize': {'w': 3, 'h': 2}}]"),
                ".ef...");
    assert_reds(get_sheet(f, "[{'frame': {'x': 0, 'y': 0, 'w': 2, 'h': 3}, 'rotated': true}]"), "cfbead");
    assert_reds(get_sheet(f, "[{'frame': {'x': 0, 'y': 1, 'w': 3, 'h': 1}}, {" CELL(0) "}]"), "def.a.");
}

static void sheets_keep_their_order_unless_only_numbers_give_it(void **state) {
    Fixture *f = *state;
    const OwTexture *timed =
        get_sheet(f, "{'run 1': {" CELL(0) ", 'duration': 250}, 'run 0': {" CELL(1) ", 'duration': 50}}");
    assert_reds(timed, "ab");
    assert_true(timed->durations[0] == 0.25 && timed->durations[1] == 0.05);
    assert_reds(get_sheet(f, "{'run1.png': {" CELL(0) "}, 'run10.png': {" CELL(1) "}, 'run2.png': {" CELL(2) "}}"),
                "acb");
    assert_reds(get_sheet(f, "[{'filename': 'run2', " CELL(0) "}, {'filename': 'jump1', " CELL(1) "}]"), "ab");
}

static void a_sheet_may_have_several_pages(void **state) {
    Fixture *f = *state;
    for (int i = 0; i < 2; i++) {
        write_shade(f, ow_arena_printf(f->arena, "%d.png", i), (char)('a' + i));
        char *json = ow_arena_printf(
            f->arena,
            "{'frames': {'run%d': {" CELL(0) "}}, 'meta': {'image': '%d.png', 'related_multi_packs': ['%d.json']}}", i,
            i, 1 - i);
        write_text(f, ow_arena_printf(f->arena, "%d.json", i), g_strdelimit(json, "'", '"'));
    }
    assert_reds(get_flipbook(f, "0.json"), "ab");
    assert_reds(get_flipbook(f, "1.json"), "ab");
}

static void broken_sheets_name_the_place(void **state) {
    Fixture *f = *state;
    assert_refused(f, get_sheet(f, "[{" CELL(3) "}]"), ".JSON:1:23: this frame lies outside the picture, which is 3x2");
    assert_refused(f, get_sheet(f, "[{" CELL(0.5) "}]"), "whole number");
    assert_refused(f, get_sheet(f, "[{" CELL(0) ", 'sourceSize': {'w': 0, 'h': 1}}]"), "does not fit");
    assert_refused(f, get_sheet(f, "[{" CELL(0) ", 'sourceSize': {'w': 16384, 'h': 16384}}]"), "over the limit");
    assert_refused(f, get_sheet(f, "[{" CELL(0) ", 'duration': -1}]"), "above 0");
    assert_refused(f, get_sheet(f, "[{}]"), "\"frame\" is missing");
    assert_refused(f, get_sheet(f, "[]"), "a list of \"frames\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(hard_edged_pictures_stay_in_bytes),
        FIXTURE_TEST(every_translucent_byte_comes_back),
        FIXTURE_TEST(mips_are_means_by_area),
        FIXTURE_TEST(cells_never_bleed_and_keep_their_places),
        FIXTURE_TEST(sequences_start_at_their_lowest_number),
        FIXTURE_TEST(a_sequence_takes_its_widest_type),
        FIXTURE_TEST(broken_sequences_name_the_file),
        FIXTURE_TEST(sheets_are_untrimmed_and_turned_back),
        FIXTURE_TEST(sheets_keep_their_order_unless_only_numbers_give_it),
        FIXTURE_TEST(a_sheet_may_have_several_pages),
        FIXTURE_TEST(broken_sheets_name_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

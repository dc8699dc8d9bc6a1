#include "asset_fixture.h"

#include "asset/lut.h"

static const OwLut *parse(Fixture *f, const char *text) {
    return ow_lut_get(f->assets, write_text(f, ow_arena_printf(f->arena, "%u.cube", g_str_hash(text)), text),
                      &f->error);
}

static void red_runs_fastest_and_nothing_is_clamped(void **state) {
    g_autoptr(GString) text = g_string_new(
        "\xef\xbb\xbfTITLE \"1 2 3\"\r\nlut_3d_size\t3\r\nDOMAIN_MIN -1 0 0.5\r\nDOMAIN_MAX 1 2 3 # wide\r\n");
    for (int i = 0; i < 27; i++)
        g_string_append_printf(text, " %d.0 -%d\t%de1\r\n# note\r\n\r\n", i % 3, i / 3 % 3, i / 9);
    const OwLut *lut = parse(*state, text->str);
    assert_true(lut->texture.width == 3 && lut->texture.height == 3 && lut->texture.layers == 3);
    assert_true(lut->texture.type == OW_SAMPLE_F32 && lut->texture.is_opaque);
    assert_memory_equal(lut->domain_min, ((double[]){-1, 0, 0.5}), sizeof lut->domain_min);
    assert_memory_equal(lut->domain_max, ((double[]){1, 2, 3}), sizeof lut->domain_max);
    const float(*table)[3][3][4] = lut->texture.pixels;
    assert_memory_equal(table[1][2][0], ((float[]){0, -2, 10, 1}), sizeof(float[4]));
    assert_memory_equal(table[2][1][2], ((float[]){2, -1, 20, 1}), sizeof(float[4]));
}

static void a_long_curve_is_resampled(void **state) {
    g_autoptr(GString) text = g_string_new("LUT_1D_SIZE 10001\nLUT_1D_INPUT_RANGE -2 4\nLUT_OUT_VIDEO_RANGE\n");
    for (int i = 0; i <= 10000; i++) g_string_append_printf(text, "%de-4 %de-8 1\n", i, i * i);
    const OwLut *lut = parse(*state, text->str);
    assert_true(lut->texture.width == 4096 && lut->texture.height == 1 && lut->texture.layers == 1);
    assert_true(lut->domain_min[2] == -2 && lut->domain_max[1] == 4);
    const float(*table)[4] = lut->texture.pixels;
    for (int i = 0; i < 4096; i++) {
        float x = (float)i / 4095;
        assert_float_equal(table[i][0], x, 1e-6);
        assert_float_equal(table[i][1], x * x, 1e-6);
    }
}

static void faults_have_a_place(void **state) {
    Fixture *f = *state;
    static const char *const cases[][2] = {
        {"", "no LUT_3D_SIZE"},
        {"0 0 0", ":1:1: expected LUT_3D_SIZE"},
        {"LUT_3D_SIZE 257", ":1:13: expected a size from 2 to 256"},
        {"LUT_3D_SIZE 256\n0 0 0", "1 of its 16777216 entries"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", ":4:1: the table has more"},
        {"LUT_1D_SIZE 2\n0 0,5 0", ":2:3: expected a number, with a point"},
        {"LUT_1D_SIZE 2\n0 0\n0", ":2:4: expected a number"},
        {"LUT_1D_SIZE 2\n0 0 0 0", ":2:7: expected the end"},
        {"LUT_1D_SIZE 2\n0 nan 0", ":2:3: expected a number"},
        {"LUT_1D_SIZE 2\n0 1e39 0", ":2:3: expected a number"},
        {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2", "no shaper"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAXI 1 1 1", ":2:1: expected a .cube keyword"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1", "minimum must be below"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) assert_refused(f, parse(f, cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(red_runs_fastest_and_nothing_is_clamped),
        FIXTURE_TEST(a_long_curve_is_resampled),
        FIXTURE_TEST(faults_have_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

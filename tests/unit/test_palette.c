#include "asset_fixture.h"

#include "asset/palette.h"
#include "base/limits.h"

static const uint8_t COLORS[2][4] = {{255, 136, 0, 255}, {1, 2, 171, 255}};

static void assert_colors(const OwPalette *palette, int count, const void *colors) {
    assert_non_null(palette);
    assert_int_equal(palette->count, count);
    assert_memory_equal(palette->colors, colors, 4 * (size_t)count);
}

static const OwPalette *parse(Fixture *f, const char *name, const char *text) {
    OwPalette *palette = ow_palette_decode(name, text, strlen(text), &f->error);
    return ow_arena_defer(f->arena, palette, (GDestroyNotify)ow_palette_free);
}

static void every_text_form_however_it_is_saved(void **state) {
    Fixture *f = *state;
    static const char *const files[][2] = {
        {"a.gpl",
         "GIMP Palette\nName: 1 2 3\nColumns: 4\n#Colors: 2\n255 136   0\t16 flame é\n\n  1   2 171\n255 136 0 again"},
        {"a.GPL", "GIMP Palette\nChannels: RGBA\n9 9 9 0 hidden\n255 136 0 255 a\n1 2 171 255 b\n"},
        {"a.pal", "JASC-PAL\n0100\n2\n255 136 0\n1 2 171 255\n"},
        {"a.hex", "ff8800\n0102AB\n"},
        {"a.HEX", "# warm\n#F80, 0x0102abFF // cold\n12345600\n"},
        {"a.txt", "; Paint.NET\nFFFF8800\n00123456\nff0102ab ; cold\n"},
        {"a.txt", "#ff8800ff #0102ab"},
    };
    static const char *const endings[] = {"\n", "\r\n", "\r", " \t\xc2\xa0\n\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        for (size_t j = 0; j < 2 * G_N_ELEMENTS(endings); j++) {
            g_autoptr(GString) text = g_string_new(files[i][1]);
            g_string_replace(text, "\n", endings[j / 2], 0);
            if (j % 2) g_string_prepend(text, "\xef\xbb\xbf");
            assert_colors(parse(f, files[i][0], text->str), 2, COLORS);
        }
    }
}

static void the_ending_tells_where_alpha_is(void **state) {
    Fixture *f = *state;
    assert_colors(parse(f, "a.hex", "01020304"), 1, "\1\2\3\4");
    assert_colors(parse(f, "a.txt", "01020304"), 1, "\2\3\4\1");
    assert_refused(f, parse(f, "a.pal", "01020304"), "RRGGBBAA or AARRGGBB");
}

static void riff_skips_other_chunks(void **state) {
    Fixture *f = *state;
    static const char riff[] = "RIFF\x22\0\0\0PAL note\1\0\0\0x\0data\x0c\0\0\0\0\3\2\0\xff\x88\0\0\1\2\xab\4";
    assert_colors(ow_palette_get(f->assets, write_bytes(f, "a.pal", riff, sizeof riff - 1), NULL), 2, COLORS);
    for (size_t size = 12; size < sizeof riff - 1; size++)
        assert_refused(f, ow_palette_decode("a.pal", riff, size, &f->error), "cut short");
}

static void a_scaled_strip_gives_each_swatch_once(void **state) {
    Fixture *f = *state;
    uint8_t strip[4][12][4] = {0};
    for (int y = 0; y < 4; y++)
        for (int x = 4; x < 12; x++) memcpy(strip[y][x], COLORS[x / 8], 4);
    assert_colors(ow_palette_get(f->assets, write_png(f, "a.png", 12, 4, strip), NULL), 2, COLORS);
    const char *photo =
        write_png(f, "b.png", OW_MAX_PALETTE_COLORS, 2, random_bytes(f, (size_t)8 * OW_MAX_PALETTE_COLORS));
    assert_refused(f, ow_palette_get(f->assets, photo, &f->error), "limit of 4096");
}

static void faults_have_a_place(void **state) {
    Fixture *f = *state;
    assert_refused(f, parse(f, "a.gpl", "GIMP Palette\r\n1 2 3\r\n1 256 3"), "a.gpl:3:3: expected green");
    assert_refused(f, parse(f, "a.gpl", "GIMP Palette\n1 2\n3"), "a.gpl:2:4: expected blue");
    assert_refused(f, parse(f, "a.gpl", "GIMP Palette\n0.5 1 1"), "a.gpl:2:1: expected red");
    assert_refused(f, parse(f, "a.pal", "JASC-PAL\n0100\n3\n1 2 3"), "1 of its 3 colours");
    assert_refused(f, parse(f, "a.hex", "ff8800\n#ff88zz"), "a.hex:2:1: expected a colour");
    assert_refused(f, parse(f, "a.txt", "255 128 100"), "a.txt:1:1: expected a colour");
    assert_refused(f, parse(f, "a.txt", "; caf\xe9\nff8800"), "not UTF-8");
    assert_refused(f, parse(f, "a.txt", "; nothing\n"), "no colours");
    assert_refused(f, parse(f, "a.txt", ""), "no colours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_text_form_however_it_is_saved),
        FIXTURE_TEST(the_ending_tells_where_alpha_is),
        FIXTURE_TEST(riff_skips_other_chunks),
        FIXTURE_TEST(a_scaled_strip_gives_each_swatch_once),
        FIXTURE_TEST(faults_have_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

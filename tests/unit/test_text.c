// Expected lengths are DejaVu Sans's own, in its 2048 units to the em.
#include "asset_fixture.h"

#include "asset/font.h"
#include "painter/painter.h"

#include <math.h>

enum { ASCENT = 1901, DESCENT = 483, I_ADVANCE = 604, I_LEFT = 201, I_RIGHT = 403, I_HEIGHT = 1493 };
enum { SIDE = 256, UNITS_PER_PX = 32 }; // at size 64

typedef struct {
    const char *text, *font, *align, *anchor;
    double x, scale_x, scale_y;
} Setting;

static const OwCanvas *paint(Fixture *f, Setting setting) {
    const OwPainterInput inputs[] = {
        {"text", .text = setting.text},
        {"font", .text = setting.font},
        {"align", .text = setting.align},
        {"vertical_align", .text = setting.anchor},
        {"size", {64}, NULL},
        {"color", {1, 0.5, -1, 1}, NULL},
        {"position", {0.5 + setting.x / SIDE, 0.5}, NULL},
        {"line_spacing", {1}, NULL},
    };
    OwPainterCall call = {inputs,
                          G_N_ELEMENTS(inputs),
                          (int)(SIDE * fmax(1, setting.scale_x)),
                          (int)(SIDE * fmax(1, setting.scale_y)),
                          SIDE,
                          SIDE};
    const OwPainter *painter = ow_painter_find("text");
    void *state = painter->open(&call, f->assets, &f->error);
    if (!state) return NULL;
    OwCanvas *canvas = OW_NEW(f->arena, OwCanvas);
    canvas->pixels = ow_arena_alloc(f->arena, (size_t)4 * call.width * call.height);
    assert_true(painter->paint(state, &call, canvas, NULL));
    painter->close(state);
    return canvas;
}

// In the font's units from the middle of the canvas.
static void assert_box(const OwCanvas *canvas, double left, double top, double right, double bottom) {
    assert_int_equal(canvas->left, floor(SIDE / 2.0 + left / UNITS_PER_PX));
    assert_int_equal(canvas->top, floor(SIDE / 2.0 + top / UNITS_PER_PX));
    assert_int_equal(canvas->right, ceil(SIDE / 2.0 + right / UNITS_PER_PX));
    assert_int_equal(canvas->bottom, ceil(SIDE / 2.0 + bottom / UNITS_PER_PX));
}

static void lines_are_aligned_and_anchored(void **state) {
    Fixture *f = *state;
    assert_box(paint(f, (Setting){"I", .align = "left", .anchor = "baseline"}), I_LEFT, -I_HEIGHT, I_RIGHT, 0);
    assert_box(paint(f, (Setting){"I", .align = "left", .anchor = "top"}), I_LEFT, ASCENT - I_HEIGHT, I_RIGHT, ASCENT);
    assert_box(paint(f, (Setting){"I", .align = "right", .anchor = "bottom"}), I_LEFT - I_ADVANCE, -DESCENT - I_HEIGHT,
               I_RIGHT - I_ADVANCE, -DESCENT);
    assert_box(paint(f, (Setting){.text = "I\r\nII"}), I_LEFT - I_ADVANCE, -DESCENT - I_HEIGHT, I_RIGHT, ASCENT);
}

static void ink_follows_the_canvas_and_fractions_of_a_pixel(void **state) {
    for (int step = 0; step < 8; step++) {
        Setting setting = {"I", .x = step / 8.0, .scale_x = 1 + step % 2, .scale_y = 1 + step % 3};
        const uint8_t *pixel = paint(*state, setting)->pixels;
        double area = 0, moment = 0;
        for (int i = 0, width = (int)(SIDE * setting.scale_x); i < width * SIDE * setting.scale_y; i++, pixel += 4) {
            assert_memory_equal(pixel, ((uint8_t[]){pixel[3], (pixel[3] + 1) / 2, 0}), 3);
            area += pixel[3] / 255.0;
            moment += pixel[3] / 255.0 * (i % width + 0.5);
        }
        double expected =
            (I_RIGHT - I_LEFT) * I_HEIGHT * setting.scale_x * setting.scale_y / UNITS_PER_PX / UNITS_PER_PX;
        assert_true(fabs(area / expected - 1) < 0.01);
        assert_true(fabs(moment / area / setting.scale_x - SIDE / 2.0 - setting.x) < 0.03);
    }
}

static double width_of(OwFont *font, const char *text, double letter_spacing) {
    double width, height;
    ow_font_measure(font, &(OwLettering){text, 2048, .letter_spacing = letter_spacing}, &width, &height);
    return width;
}

static void letters_are_kerned_spaced_and_accented(void **state) {
    Fixture *f = *state;
    g_autoptr(OwFont) font = ow_font_open(f->assets, NULL, NULL);
    assert_true(width_of(font, "AV", 0) < width_of(font, "A", 0) + width_of(font, "V", 0) - 100);
    assert_true(width_of(font, "I\nIII", 0.25) == 3 * I_ADVANCE + 2 * 512);
    assert_true(width_of(font, "\t", 0) == width_of(font, "    ", 0));
    assert_memory_equal(paint(f, (Setting){.text = "é"})->pixels, paint(f, (Setting){.text = "e\xcc\x81"})->pixels,
                        (size_t)4 * SIDE * SIDE);
}

static void text_is_cut_to_the_canvas(void **state) {
    Fixture *f = *state;
    const OwCanvas *wide = paint(f, (Setting){.text = "████████\n████████\n████████\n████████\n████████"});
    assert_true(wide->left == 0 && wide->top == 0 && wide->right == SIDE && wide->bottom == SIDE);
    assert_int_equal(paint(f, (Setting){"far", .x = 1e30})->right, 0);
    assert_int_equal(paint(f, (Setting){"lost", .x = NAN})->right, 0);
    assert_int_equal(paint(f, (Setting){.text = ""})->right, 0);
}

static void faults_are_named(void **state) {
    Fixture *f = *state;
    assert_refused(f, paint(f, (Setting){"a", .font = path_of(f, "gone.ttf")}), "gone.ttf: ");
    assert_refused(f, paint(f, (Setting){"a", .font = write_text(f, "a.ttf", "OTTO and no more")}),
                   "a.ttf: this is not a whole");
    assert_refused(f, paint(f, (Setting){.text = "fire\n火"}), "no \"火\" (U+706B)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(lines_are_aligned_and_anchored),
        FIXTURE_TEST(ink_follows_the_canvas_and_fractions_of_a_pixel),
        FIXTURE_TEST(letters_are_kerned_spaced_and_accented),
        FIXTURE_TEST(text_is_cut_to_the_canvas),
        FIXTURE_TEST(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

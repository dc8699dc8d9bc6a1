// The eases and the curve library, against their formulas.
#include "script_fixture.h"

#define EXPECT_F(f, expected, ...) expect(f, ow_arena_printf((f)->arena, __VA_ARGS__), expected)

// In the usual published form, which is not the one that ease.c uses.
TEST(eases_match_their_formulas) {
    static const char *const formulas[][2] = {
        {"linear", "x"},
        {"out_sine", "math.sin(x * math.pi / 2)"},
        {"in_out_sine", "(1 - math.cos(x * math.pi)) / 2"},
        {"in_quad", "x^2"},
        {"out_cubic", "1 - (1 - x)^3"},
        {"in_out_quart", "x < 0.5 and 8 * x^4 or 1 - (2 - 2 * x)^4 / 2"},
        {"in_quint", "x^5"},
        {"out_expo", "1 - 2^(-10 * x)"},
        {"out_circ", "math.sqrt(1 - (x - 1)^2)"},
        {"in_back", "2.70158 * x^3 - 1.70158 * x^2"},
        {"in_out_back",
         "x < 0.5 and 2 * x^2 * (7.189819 * x - 2.5949095) or 1 + 2 * (x - 1)^2 * (7.189819 * (x - 1) + 2.5949095)"},
        {"in_elastic", "-2^(10 * x - 10) * math.sin((10 * x - 10.75) * 2 * math.pi / 3)"},
        {"out_elastic", "2^(-10 * x) * math.sin((10 * x - 0.75) * 2 * math.pi / 3) + 1"},
        {"in_out_elastic", "(x < 0.5 and 0 or 1) + (x < 0.5 and -1 or 1) * 2^-math.abs(20 * x - 10) * math.sin((20 * x "
                           "- 11.125) * 2 * math.pi / 4.5) / 2"},
        {"out_bounce", "x < 4 / 11 and 7.5625 * x^2 or x < 8 / 11 and 7.5625 * (x - 6 / 11)^2 + 0.75 or x < 10 / 11 "
                       "and 7.5625 * (x - 9 / 11)^2 + 0.9375 or 7.5625 * (x - 21 / 22)^2 + 0.984375"},
    };
    g_autoptr(Fixture) f = fixture_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++)
        for (int step = 1; step < 40; step++)
            EXPECT_F(f, ow_ease_find(formulas[i][0])(step / 40.0), "local x = %d / 40 return %s", step, formulas[i][1]);
}

TEST(eases_are_clamped_and_shared_with_lua) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    int count = 0;
    for (const char *name; (name = ow_ease_name(count)); count++) {
        OwEase ease = ow_ease_find(name);
        assert_true(ease(-1) == 0 && ease(0) == 0 && ease(1) == 1 && ease(2) == 1);
        EXPECT_F(f, ease(0.3), "ease.%s(0.3)", name);
    }
    assert_int_equal(count, 31);
    assert_null(ow_ease_find("in_linear"));
}

TEST(simple_curves) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    expect_list(f, "{clamp(2), clamp(-1), clamp(5, 2, 3), smoothstep(0, 2, 0.5)}", 4, (double[]){1, 0, 3, 0.15625});
    expect_list(f, "{remap(3, 2, 6, 10, 50), remap(9, 2, 6), remap(1, 4, 0), remap(1, 1, 1)}", 4,
                (double[]){20, 1, 0.75, 1});
    expect_list(f, "{pulse(0), pulse(0.5), pulse(-1, 4), pulse(1, 4, 3)}", 4, (double[]){0, 1, 0.5, 0.125});
    expect_list(f, "{ping_pong(0.25), ping_pong(3, 4), ping_pong(-0.1), ping_pong(1e9)}", 4,
                (double[]){0.5, 0.5, 0.2, 0});
    const double steps[][2] = {{-1, 2}, {0.5, 3}, {1.5, 4}, {3, 3}, {4, 9}, {50, 9}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        f->frame.time = steps[i][0];
        expect(f, "sequence(t, 2, {1, 4}, {1}, {2, 0, ease.in_quad}, {0, 9})", steps[i][1]);
    }
}

TEST(colours) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    expect_list(f, "mix({0, 10}, 2, 0.25)", 2, (double[]){0.5, 8});
    expect_list(f, "mix('#f00', {0, 0, 1}, 0.25)", 4, (double[]){0.75, 0, 0.25, 1});
    expect_list(f, "mix_color('#f00', '#0f00', 0.5)", 4, (double[]){1, 0, 0, 0.5});
    expect_list(f, "rgba(0.5)", 4, (double[]){0.5, 0.5, 0.5, 1});
    expect_list(f, "hsv(1 / 12)", 4, (double[]){1, 0.5, 0, 1});
    expect_list(f, "hsv(-1 / 3, 0.5, 0.8, 0.1)", 4, (double[]){0.4, 0.4, 0.8, 0.1});
    expect_error(f, "mix({1, 2}, {1, 2, 3}, 0)", "*mix: the lists have 2 and 3 items*");
}

static double cubic(double s, double first, double second) {
    return 3 * (1 - s) * (1 - s) * s * first + 3 * (1 - s) * s * s * second + s * s * s;
}

TEST(bezier_passes_through_its_points) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    for (int i = 0; i <= 50; i++) {
        f->frame.time = cubic(i / 50.0, 0.68, 0.27);
        expect(f, "bezier(t, 0.68, -0.55, 0.27, 1.55)", cubic(i / 50.0, -0.55, 1.55));
    }
}

TEST(spring_solves_its_equation) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    for (int tenths = 0; tenths <= 20; tenths += 5) {
        const double step = 1e-6, rate = 2 * G_PI * 1.5;
        double position = 0, speed = 0;
        for (int i = 0; i < 400000; i++) {
            speed += step * (rate * rate * (1 - position) - 0.2 * tenths * rate * speed);
            position += step * speed;
        }
        EXPECT_F(f, 1, "math.abs(spring(0.4, 1.5, %d / 10) - %ld / 1e6) < 1e-4", tenths, lround(position * 1e6));
    }
    expect(f, "spring(-1)", 0);
}

TEST(noise_is_bounded_smooth_and_loops) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    double lowest = 0, highest = 0;
    for (int i = -300; i < 300; i++) {
        f->frame.time = i * 0.125;
        expect(f, "noise(t, 7.5, 2) - noise(t + 7.5, 7.5, 2)", 0);
        expect(f, "wiggle(t, 1.3, 5, 4) - wiggle(t - 4, 1.3, 5, 4)", 0);
        expect(f, "math.abs(wiggle(t, 1.3, 5, 4) - wiggle(t - 1e-4, 1.3, 5, 4)) < 0.01", 1);
        expect(f, "math.abs(wiggle(t, 2, 5)) <= 5 and noise(t) ~= noise(t, nil, 1)", 1);
        lowest = fmin(lowest, number(f, "noise(t)"));
        highest = fmax(highest, number(f, "noise(t)"));
    }
    assert_true(lowest >= -1 && lowest < -0.8 && highest > 0.8 && highest <= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eases_match_their_formulas),
        cmocka_unit_test(eases_are_clamped_and_shared_with_lua),
        cmocka_unit_test(simple_curves),
        cmocka_unit_test(colours),
        cmocka_unit_test(bezier_passes_through_its_points),
        cmocka_unit_test(spring_solves_its_equation),
        cmocka_unit_test(noise_is_bounded_smooth_and_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

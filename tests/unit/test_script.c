// What expressions see and give, and that they leave nothing behind.
#include "script_fixture.h"

// Makes the heap large enough for expressions to be watched rather than undone.
#define BALLAST "ballast = {} for i = 1, 100000 do ballast[i] = i end "

TEST(results) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    f->frame = (OwLuaFrame){1.5, 45, PARAMS};
    expect(f, "t * 2 + frame + params.fill", 48.25);
    expect(f, "t > 1", 1);
    expect(f, "params.lit", 0);
    expect(f, "params.mode == 'add' and tostring(frame) == '45'", 1);
    expect(f, "math.modf(t); ", 1);
    expect(f, "t -- a comment", 1.5);
    expect(f, "local x = t * t; return x + 1", 3.25);
    expect(f, "local n = 0 for _ in pairs(params) do n = n + 1 end return n", 4);
    expect_list(f, "{t, 2}", 2, (double[]){1.5, 2});
    expect_list(f, "params.tint", 4, PARAMS[TINT].numbers);
    expect_list(f, "'#FF000033'", 4, (double[]){1, 0, 0, 0.2});
}

TEST(reads_are_exact) {
    g_autoptr(Fixture) f = fixture_new("local p = params; start = params.tint[1] + math.random()\n"
                                       "function pick(on) if on then return t end return p.fill end");
    assert_true(f->read[TINT] && !f->read[FILL] && !f->reads.time);
    number(f, "pick(false)");
    assert_true(f->read[FILL] && !f->read[TINT] && !f->reads.time);
    const char *timed[] = {"pick(true)", "frame", "math.random()", "_G.t"};
    for (size_t i = 0; i < G_N_ELEMENTS(timed); i++) {
        number(f, timed[i]);
        assert_true(f->reads.time && !f->read[FILL]);
    }
    number(f, "math.randomseed(3) return math.random() + start + pulse(1)");
    assert_false(f->reads.time);
}

#define STATEFUL                                                                                                       \
    "count, list, sorted = 0, {1}, {3, 1, 2}; local hidden = 0; step = pairs({5, 6}); words = ('7 8'):gmatch('%d')\n"  \
    "function bump() count = count + 1 return count end\n"                                                             \
    "function up() hidden = hidden + 1 return hidden end\n"                                                            \
    "function tail() return up() end\n"                                                                                \
    "function at(k) list[k] = list[k] + 1 return list[k] end\n"                                                        \
    "function first() list[1] = list[1] + 1 return list[1] end\n"                                                      \
    "lazy = setmetatable({}, {__index = function() return up() end})\n"

TEST(nothing_lasts) {
    static const struct {
        const char *code;
        double value;
    } cases[] = {
        {"bump() + bump()", 3},
        {"up()", 1},
        {"tail()", 1},
        {"lazy.x", 1},
        {"select(2, pcall(up))", 1},
        {"at(1)", 2},
        {"first()", 2},
        {"select(2, step())", 5},
        {"tonumber(words())", 7},
        {"math.pi = math.pi + 1 return math.pi", G_PI + 1},
        {"table.insert(list, 4) return #list", 2},
        {"table.remove(list)", 1},
        {"local was = sorted[1] table.sort(sorted) return was", 3},
        {"#table.move(list, 1, #list, 2)", 2},
        {"#table.move({1}, 1, 1, #list + 1, list)", 2},
        {"rawset(list, 1, list[1] + 1)[1]", 2},
        {"local was = getmetatable(list) setmetatable(list, {}) return was == nil", 1},
        {"sequence(0.5, 0, {1, 1, bump})", 1},
    };
    for (int large = 0; large < 2; large++) {
        g_autoptr(Fixture) f = fixture_new(large ? BALLAST STATEFUL : STATEFUL);
        for (size_t i = 0; i < 3 * G_N_ELEMENTS(cases); i++) expect(f, cases[i / 3].code, cases[i / 3].value);
        expect_error(f, "bump() + nil", "*arithmetic*");
        expect(f, "count", 0);
    }
}

TEST(scripts_are_apart_and_may_shadow_the_library) {
    g_autoptr(Fixture) f = fixture_new("function pulse() return 7 end clamp = nil math.floor = nil");
    expect(f, "pulse(t) + remap(5, 0, 1)", 8);
    f->script = load_script(f, NULL);
    expect(f, "pulse(0.5) + math.floor(1.5)", 2);
}

static void step(Fixture *f, int count) {
    for (int i = 0; i < count; i++) assert_true(ow_script_update(f->script, &f->frame, 0.5, f->errors));
}

#define UPDATE                                                                                                         \
    "trail = {} function update(dt) trail[#trail + 1] = {dt} params.fill = params.fill + dt params.tint = 0.5 end\n"   \
    "function spoil() trail = nil return 0 end"

TEST(update_lasts_until_a_rewind) {
    for (int large = 0; large < 2; large++) {
        g_autoptr(Fixture) f = fixture_new(large ? BALLAST UPDATE : UPDATE);
        assert_true(ow_script_has_update(f->script));
        for (int round = 0; round < 2; round++) {
            expect(f, "#trail + params.fill", 0.25);
            assert_true(f->reads.time);
            for (int steps = 3000; steps <= 9000; steps += 3000) {
                step(f, 3000);
                expect(f, "spoil()", 0);
                expect_list(f, "{#trail, params.fill}", 2, (double[]){steps, 0.25 + 0.5 * steps});
            }
            expect_list(f, "params.tint", 4, (double[]){0.5, 0.5, 0.5, 1});
            ow_lua_rewind(f->lua);
        }
    }
}

TEST(random_is_a_function_of_time_and_expression) {
    g_autoptr(Fixture) a = fixture_new("fixed = math.random()");
    g_autoptr(Fixture) b = fixture_new("fixed = math.random()");
    g_autoptr(Fixture) seeded = fixture_new("math.randomseed(5) fixed = math.random()");
    double at_start = number(a, "math.random()");
    assert_true(number(b, "math.random() + 0") != at_start);
    assert_true(number(b, "math.random()") == at_start);
    assert_true(number(seeded, "math.random()") != at_start);
    assert_true(number(a, "fixed") == number(b, "fixed"));
    expect(a, "math.randomseed(5) return math.random()", number(seeded, "fixed"));
    expect(a, "math.random() ~= math.random()", 1);
    int faces[7] = {0};
    for (int i = 0; i < 6000; i++) {
        a->frame.time = i / 30.0;
        int face = (int)number(a, "math.random(6)");
        assert_in_range(face, 1, 6);
        faces[face]++;
    }
    for (int face = 1; face <= 6; face++) assert_in_range(faces[face], 880, 1120); // four standard deviations
}

TEST(order_is_fixed) {
    g_autoptr(Fixture) f = fixture_new(
        BALLAST
        "local p, q = {}, {}\n"
        "mixed = {'a', 'b', [9] = 'c', [-1] = 'd', [0.5] = 'e', y = 'g', x = 'f', [true] = 'h', [q] = 'j', [p] = 'i'}\n"
        "function walk(...) local s = '' for _, v in ... do s = s .. v end return s end");
    expect(f, "walk(pairs(mixed)) == 'abcdefghij'", 1);
    expect(f, "walk(next, mixed) == 'abcdefghij'", 1);
    expect(f, "for k in pairs(mixed) do mixed[k] = nil end return next(mixed) == nil", 1);
    const char *identity = "tonumber(string.format('%s', {}):match('^table: (%d+)$'))";
    double first = number(f, identity);
    number(f, "#{{}, {}, {}}");
    expect(f, identity, first);
}

TEST(sort_is_stable) {
    g_autoptr(Fixture) f = fixture_new(NULL);
    expect(f,
           "for n = 0, 200, 7 do local list, plain = {}, {}\n"
           "  for i = 1, n do list[i] = {math.random(9), i}; plain[i] = list[i][1] end\n"
           "  table.sort(list, function(a, b) return a[1] < b[1] end) table.sort(plain)\n"
           "  for i = 2, n do local a, b = list[i - 1], list[i]\n"
           "    assert(a[1] * 1000 + a[2] < b[1] * 1000 + b[2] and plain[i] == b[1]) end\n"
           "end return 1",
           1);
}

TEST(many_scripts_and_a_large_table) {
    g_autoptr(Fixture) f = fixture_new("big = {} for i = 1, 700000 do big[i] = i * 2 end");
    for (int i = 1; i <= 3000; i++) expect(f, ow_arena_printf(f->arena, "big[%d]", i * 200), i * 400);
    for (int i = 0; i < 500; i++) {
        f->script = load_script(f, ow_arena_printf(f->arena, "function own() sloppy = %d return sloppy end", i));
        expect(f, "own()", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results),
        cmocka_unit_test(reads_are_exact),
        cmocka_unit_test(nothing_lasts),
        cmocka_unit_test(scripts_are_apart_and_may_shadow_the_library),
        cmocka_unit_test(update_lasts_until_a_rewind),
        cmocka_unit_test(random_is_a_function_of_time_and_expression),
        cmocka_unit_test(order_is_fixed),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(many_scripts_and_a_large_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

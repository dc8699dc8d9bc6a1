// JSON, errors and their places, spelling, encodings, paths and colours.
#include "base/color.h"
#include "base/files.h"
#include "base/json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const OwJson *parse(OwArena *arena, const char *source, OwErrors *errors) {
    const OwText *text = ow_text_new(arena, "a.json", source, strlen(source), NULL);
    return text ? ow_json_parse(arena, text, 0, text->length, errors) : NULL;
}

static void assert_place(OwPlace place, int line, int column) {
    int found_line, found_column;
    ow_place_locate(place, &found_line, &found_column);
    assert_int_equal(found_line, line);
    assert_int_equal(found_column, column);
}

static void json_as_people_type_it(void **state G_GNUC_UNUSED) {
    g_autoptr(OwArena) arena = ow_arena_new();
    g_autoptr(OwErrors) errors = ow_errors_new();
    const OwJson *json = parse(arena,
                               "\xef\xbb\xbf{ // \"note\r\n"
                               "\t\"é\": [1.5e1, /* , */ true, null, /**/ ],\r\n"
                               "  \"path\": \"C:\\\\//\\u00e9\\\\\",\r\n}// end",
                               errors);
    assert_string_equal(ow_errors_text(errors), "");
    const OwJson *list = ow_json_get(json, "é");
    assert_int_equal(list->count, 3);
    assert_true(list->items[0].number == 15 && list->items[1].number == 1 && list->items[2].kind == OW_JSON_NULL);
    assert_place(list->key_place, 2, 2);
    assert_place(list->items[1].place, 2, 23);
    assert_place((OwPlace){list->place.text, list->end}, 2, 41);
    assert_string_equal(ow_json_get(json, "path")->string, "C:\\//é\\");
    assert_null(ow_json_get(json, "Path"));
}

static void json_errors_name_the_place_and_cause(void **state G_GNUC_UNUSED) {
    g_autofree char *deep = g_strnfill(100000, '[');
    const char *const cases[][2] = {
        {"", "1:1: the file is empty"},
        {"{\"a\": 1\n \"b\": 2}", "2:2: expected a comma or }"},
        {"[1 2]", "1:4: expected a comma or ]"},
        {"[1,,2]", "1:4: expected a value"},
        {"[,]", "1:2: expected a value"},
        {"[.5]", "1:2: expected a value"},
        {"[True]", "1:2: expected a value"},
        {"[1.5.2]", "1:2: expected a value"},
        {"[1-2]", "1:2: expected a value"},
        {"[1e]", "1:2: expected a value"},
        {"[truest]", "1:2: expected a value"},
        {"{\"a\":}", "1:6: expected a value"},
        {"{a: 1}", "1:2: expected a key"},
        {"{\"a\" 1}", "1:6: expected a colon"},
        {"{'a': 1}", "1:2: JSON takes only straight double quotes"},
        {"[“a”]", "1:2: JSON takes only straight double quotes"},
        {"[\xc2\xa0]", "1:2: this is a no-break space"},
        {"[\"art\\sky.png\"]", "1:6: a backslash starts an escape"},
        {"[\"a\n\"]", "1:2: this string has no closing quote"},
        {"[1 /* ]", "1:4: this comment has no closing"},
        {"{\"a\": [1", "1:7: this bracket is never closed"},
        {"{} x", "1:4: expected nothing more"},
        {"{\"a\": 1, \"a\": 2}", "1:10: the key \"a\" stands here twice"},
        {"[1e999]", "1:2: this number is too large"},
        {deep, "1:65: brackets nest deeper"},
    };
    int wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(OwArena) arena = ow_arena_new();
        g_autoptr(OwErrors) errors = ow_errors_new();
        assert_null(parse(arena, cases[i][0], errors));
        if (g_str_has_prefix(ow_errors_text(errors), ow_arena_printf(arena, "a.json:%s", cases[i][1]))) continue;
        print_error("expected %s\nbut got %s", cases[i][1], ow_errors_text(errors));
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

// Each value's own stretch of the text must read as the same value.
static void assert_spans(OwArena *arena, const OwJson *json, OwErrors *errors) {
    const OwJson *alone = ow_json_parse(arena, json->place.text, json->place.offset, json->end, errors);
    assert_true(alone && alone->kind == json->kind && alone->count == json->count && alone->number == json->number);
    OW_JSON_EACH (item, json) assert_spans(arena, item, errors);
}

static void damaged_json_is_read_or_refused(void **state G_GNUC_UNUSED) {
    static const char letters[] = "{}[],:\"\\/* \n0.e-tu";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        char source[] = "{\"a\": [1.5, -20e1, true, {\"b\\n\": null},], /* c */ \"d\": \"e\" // f\n}";
        for (int k = 0; k <= i % 3; k++)
            source[g_rand_int(random) % (sizeof source - 1)] = letters[g_rand_int(random) % sizeof letters];
        g_autoptr(OwArena) arena = ow_arena_new();
        g_autoptr(OwErrors) errors = ow_errors_new();
        const OwJson *json = parse(arena, source, errors);
        assert_int_equal(json == NULL, ow_errors_count(errors) > 0);
        if (json) assert_spans(arena, json, errors);
    }
}

static void errors_show_a_caret_once(void **state G_GNUC_UNUSED) {
    const OwText text = {"a", "one\r\n\té = \x1bx\r\n", 14};
    g_autoptr(OwErrors) errors = ow_errors_new();
    for (int i = 0; i < 2; i++) ow_error(errors, (OwPlace){&text, 9}, "bad \x1b");
    assert_string_equal(ow_errors_text(errors), "a:2:4: bad ?\n    \té = ?x\n    \t  ^\n");
    assert_int_equal(ow_errors_count(errors), 2);
    ow_error(errors, (OwPlace){0}, "no node x");
    ow_error(errors, (OwPlace){0}, "node x");
    assert_true(g_str_has_suffix(ow_errors_text(errors), "\nno node x\nnode x\n"));
    for (int i = 0; i < 1000; i++) ow_error(errors, (OwPlace){0}, "fault %d", i);
    assert_true(g_str_has_suffix(ow_errors_text(errors), "fault 16\nMore errors follow these.\n"));
    assert_place(ow_place_of_line(&text, 2), 2, 2);
}

static void spelling_finds_the_nearest_name(void **state G_GNUC_UNUSED) {
    static const char *const names[] = {"source", "speed", "scale", "uv-scroll", "alpha_gain", NULL};
    static const char *const cases[][2] = {{"soruce", "source"},    {"sped", "speed"},       {"UV_Scroll", "uv-scroll"},
                                           {"scroll", "uv-scroll"}, {"alpha", "alpha_gain"}, {"colour", "none"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        OwSpelling spelling = {.typed = cases[i][0]};
        for (const char *const *name = names; *name; name++) ow_spelling_offer(&spelling, *name);
        assert_string_equal(spelling.best ? spelling.best : "none", cases[i][1]);
    }
}

static void other_encodings_are_named(void **state G_GNUC_UNUSED) {
    const OwText texts[] = {{"a:2:4: ", "\ncaf\xe9", 5}, {"a:1:1: ", "\xff\xfe{\0}\0", 6}, {"a:1:2: ", "{\0}\0", 4}};
    g_autoptr(OwArena) arena = ow_arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(ow_text_new(arena, "a", texts[i].bytes, texts[i].length, &error));
        assert_true(g_str_has_prefix(error->message, texts[i].path) && strstr(error->message, "UTF-8"));
    }
}

static void paths_and_colours(void **state G_GNUC_UNUSED) {
    g_autoptr(OwArena) arena = ow_arena_new();
    assert_string_equal(ow_path_resolve(arena, "my fx/a.json", "art\\é.png"), "my fx/art/é.png");
    assert_string_equal(ow_path_resolve(arena, "fx/a.json", "/b.png"), "/b.png");
    assert_string_equal(ow_path_resolve(arena, "a.json", "b.png"), "b.png");
    assert_true(ow_path_ends_in("A.PNG", ".png") && !ow_path_ends_in("png", ".png"));
    double rgba[4];
    assert_true(ow_color_parse("#F30", rgba) && rgba[0] == 1 && rgba[1] == 0.2 && rgba[2] == 0 && rgba[3] == 1);
    assert_true(ow_color_parse("#00ff0033", rgba) && rgba[1] == 1 && rgba[3] == 0.2);
    for (const char *const *bad = (const char *[]){"", "#", "#12", "#12345", "#1234567", "#ggg", "fff", NULL}; *bad;
         bad++)
        assert_false(ow_color_parse(*bad, rgba));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_as_people_type_it),
        cmocka_unit_test(json_errors_name_the_place_and_cause),
        cmocka_unit_test(damaged_json_is_read_or_refused),
        cmocka_unit_test(errors_show_a_caret_once),
        cmocka_unit_test(spelling_finds_the_nearest_name),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(paths_and_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

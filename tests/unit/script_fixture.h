// One script with a few params, for the tests of core/script.
#pragma once

#include "base/files.h"
#include "script/script.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { FILL, TINT, LIT, MODE, SKY, PARAM_COUNT };
static const char *const PARAM_NAMES[] = {"fill", "tint", "lit", "mode", "sky"};
static const OwLuaValue PARAMS[] = {{OW_LUA_NUMBERS, 1, {0.25}, NULL},
                                    {OW_LUA_NUMBERS, 4, {1, 0.5, 0, 1}, NULL},
                                    {OW_LUA_BOOL, 1, {0}, NULL},
                                    {OW_LUA_TEXT, 0, {0}, "add"},
                                    {OW_LUA_PICTURE, 0, {0}, NULL}};
static const OwText GRAPH = {"graph.json", "{\n  \"lua\": 0\n}", 14};

typedef struct {
    OwArena *arena;
    OwErrors *errors;
    OwLua *lua;
    OwScript *script;
    OwLuaFrame frame;
    bool read[PARAM_COUNT];
    OwLuaReads reads;
} Fixture;

static inline void fixture_free(Fixture *fixture) {
    ow_lua_free(fixture->lua);
    ow_errors_free(fixture->errors);
    ow_arena_free(fixture->arena);
    g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static inline OwScript *load_script(Fixture *f, const char *source) {
    const OwText *text = source ? ow_text_new(f->arena, "script.lua", source, strlen(source), NULL) : NULL;
    return ow_script_load(f->lua, text, PARAM_NAMES, PARAM_COUNT, &f->frame, &f->reads, f->errors);
}

static inline Fixture *fixture_new(const char *source) {
    Fixture *f = g_new(Fixture, 1);
    *f = (Fixture){ow_arena_new(), ow_errors_new(), ow_lua_new(), .frame.params = PARAMS, .reads.params = f->read};
    f->script = load_script(f, source);
    return f;
}

static inline bool try_evaluate(Fixture *f, const char *code, OwLuaValue *result) {
    memset(f->read, 0, sizeof f->read);
    f->reads.time = false;
    if (!f->script) return false;
    OwExpression *expression = ow_expression_compile(f->script, code, (OwPlace){&GRAPH, 11}, "node \"a\"", f->errors);
    return expression && ow_expression_evaluate(expression, &f->frame, result, &f->reads, f->errors);
}

static inline OwLuaValue evaluate(Fixture *f, const char *code) {
    OwLuaValue result = {0};
    if (!try_evaluate(f, code, &result)) fail_msg("%s\n%s", code, ow_errors_text(f->errors));
    return result;
}

static inline double number(Fixture *f, const char *code) {
    OwLuaValue result = evaluate(f, code);
    assert_int_equal(result.count, 1);
    return result.numbers[0];
}

static inline void expect(Fixture *f, const char *code, double expected) {
    double found = number(f, code);
    if (!(fabs(found - expected) < 1e-6)) fail_msg("%s gave %.9g, not %.9g", code, found, expected);
}

static inline void expect_list(Fixture *f, const char *code, int count, const double *expected) {
    OwLuaValue found = evaluate(f, code);
    assert_int_equal(found.count, count);
    for (int i = 0; i < count; i++)
        if (!(fabs(found.numbers[i] - expected[i]) < 1e-9)) fail_msg("%s: item %d is %g", code, i, found.numbers[i]);
}

// `pattern` is a glob.
static inline void expect_reported(Fixture *f, const char *pattern) {
    if (!g_pattern_match_simple(pattern, ow_errors_text(f->errors)))
        fail_msg("expected %s\nbut got %s", pattern, ow_errors_text(f->errors));
    ow_errors_clear(f->errors);
}

static inline void expect_error(Fixture *f, const char *code, const char *pattern) {
    if (try_evaluate(f, code, &(OwLuaValue){0})) fail_msg("%s gave no error", code);
    expect_reported(f, pattern);
}

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

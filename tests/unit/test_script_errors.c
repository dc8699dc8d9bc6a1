// Where Lua's errors point, and the sandbox's limits.
#include "script_fixture.h"

TEST(mistakes_in_an_expression) {
    static const char *const cases[][2] = {
        {"params.fil", "graph.json:2:10: node \"a\": unknown param \"fil\"; did you mean \"fill\"?\n*"},
        {"plse(t)", "graph.json:2:10: node \"a\": unknown name \"plse\"; did you mean \"pulse\"?\n*"},
        {"fill", "*did you mean \"params.fill\"?*"},
        {"sin(time)", "*did you mean \"math.sin\"?*"},
        {"time", "*did you mean \"t\"?*"},
        {"ease.out_cubik(t)", "*did you mean \"out_cubic\"?*"},
        {"params.sky", "*\"sky\" is a picture*"},
        {"1 +", "graph.json:2:10: node \"a\": unexpected symbol near <eof>\n*"},
        {"[1, 2]", "*a list as {1, 2}*"},
        {"1, 2", "*a list as {1, 2}*"},
        {"t != 1", "*~=*"},
        {" ", "*empty*"},
        {"0 / 0", "*NaN*"},
        {"{1, 1e300}", "*too large*"},
        {"nil", "*not a nil value*"},
        {"{1, 2, 3, 4, 5}", "*5 items*"},
        {"{1, 'x'}", "*item 2*"},
        {"'red'", "*\"red\", not a colour*"},
        {"pulse()", "graph.json:2:10: node \"a\": pulse: *nil value (local 'time')*"},
        {"params.fill = 1 return 1", "*only update(dt) can set params.fill*"},
        {"t = 1 return t", "*cannot be set*"},
        {"error({})", "*table: *"},
    };
    g_autoptr(Fixture) f = fixture_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) expect_error(f, cases[i][0], cases[i][1]);
}

TEST(mistakes_in_a_script) {
    g_autoptr(Fixture) f = fixture_new("function a()\r\n\treturn wigle(t)\r\nend\r\n"
                                       "function b() return 1 + params.absent end\n"
                                       "function c()\n  return 2 * bezier(0.5, 2, 0, 1, 1)\nend\n"
                                       "function optional() return unset or 3 end\n"
                                       "function update()\n  params.fill = {1, 2}\nend");
    expect_error(f, "a()", "script.lua:2:2: node \"a\": *'wigle'); did you mean \"wiggle\"?\n*");
    expect_error(f, "b()", "script.lua:4:1: node \"a\": unknown param \"absent\"\n*");
    expect_error(f, "c()", "script.lua:6:3: node \"a\": bezier: x1 and x2 must be from 0 to 1\n*");
    expect(f, "optional()", 3);
    assert_false(ow_script_update(f->script, &f->frame, 1, f->errors));
    expect_reported(f, "script.lua:10:3: update: the param \"fill\" holds 1 number, not 2\n*");
    assert_null(load_script(f, "x = 1\n\n  y = = 2"));
    expect_reported(f, "script.lua:3:3: unexpected symbol near '='\n*");
    assert_null(load_script(f, "\nmath.randomseed(os.time())"));
    expect_reported(f, "script.lua:2:1: *sandboxed*");
    assert_null(load_script(f, "\x1bLua"));
    expect_reported(f, "script.lua:1:1: *binary chunk*");
}

TEST(ordinary_lua_works) {
    g_autoptr(Fixture) f = fixture_new("V = {__add = function(a, b) return vec(a[1] + b[1]) end}\n"
                                       "function vec(x) print(x) return setmetatable({x}, V) end");
    expect(f, "vec(1) + vec(2)", 3);
    expect(f, "('%5.2f%%p'):format(1.5) == ' 1.50%p'", 1);
    expect(f, "table.concat({1, 2}, '-'):rep(2):gsub('%-', '+') == '1+21+2'", 1);
    expect(f, "local n = 0 for w in ('1 2 3 '):rep(500):gmatch('%S+') do n = n + w end return n", 3000);
    expect(f, "select(2, pcall(error, 4))", 4);
}

TEST(what_is_refused) {
    static const char *const cases[][2] = {
        {"io", "*sandboxed*"},
        {"os", "*sandboxed*"},
        {"debug", "*sandboxed*"},
        {"require", "*sandboxed*"},
        {"load", "*sandboxed*"},
        {"loadfile", "*sandboxed*"},
        {"dofile", "*sandboxed*"},
        {"xpcall", "*sandboxed*"},
        {"string.dump(pulse)", "*nil value*"},
        {"setmetatable({}, {__gc = pulse})", "*__gc*"},
        {"setmetatable(_G, nil)", "*protected*"},
        {"('%p'):format('')", "*run to run*"},
        {"(''):rep(1e15)", "*too long*"},
        {"('a'):rep(99):find(('a*'):rep(30) .. 'b')", "*too long*"},
        {"('a'):rep(99):gsub(('a?'):rep(60) .. 'b', '')", "*too long*"},
        {"table.move({}, 1, 1e15, 2)", "*too long*"},
        {"table.insert(setmetatable({}, {__len = function() return 1e15 end}), 1, 0)", "*__len*"},
        {"local s = 'x' while true do s = s .. s end return 0", "*memory limit*"},
        {"local a, s = {}, ('x'):rep(1e6) for i = 1, 1e9 do pcall(function() a[i] = s .. i end) end return 0",
         "*memory limit*"},
        {"local function f() return 1 + f() end return f()", "*stack overflow*"},
    };
    g_autoptr(Fixture) f = fixture_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) expect_error(f, cases[i][0], cases[i][1]);
    expect(f, "1 + 1", 2);
}

TEST(an_endless_loop_is_stopped_once) {
    g_autoptr(Fixture) f = fixture_new("local function spin()\n  while true do end\nend\n"
                                       "function forever()\n"
                                       "  local _ <close> = setmetatable({}, {__close = spin})\n"
                                       "  while true do pcall(spin) end\n"
                                       "end");
    for (int i = 0; i < 100; i++) assert_false(try_evaluate(f, "forever()", &(OwLuaValue){0}));
    assert_int_equal(ow_errors_count(f->errors), 1);
    expect_reported(f, "script.lua:*: node \"a\": Lua was stopped at the time limit*");
    expect(f, "1 + 1", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_an_expression),
        cmocka_unit_test(mistakes_in_a_script),
        cmocka_unit_test(ordinary_lua_works),
        cmocka_unit_test(what_is_refused),
        cmocka_unit_test(an_endless_loop_is_stopped_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Lua's own libraries, less what reaches outside, and with a check before each function that no hook could stop.
#include "script/run.h"

#include "base/limits.h"

#include <lualib.h>
#include <string.h>

enum { LONGEST_LIST = 1 << 24, MOST_PATTERN_STEPS = 100000000 };

static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int guard_write(lua_State *L) {
    ow_run_check_write(L, 1);
    return call_original(L);
}

// A finaliser runs outside every limit, and a weak table would show when garbage is collected.
static int guard_setmetatable(lua_State *L) {
    for (const char *const *key = (const char *[]){"__gc", "__mode", NULL}; *key && lua_istable(L, 2); key++) {
        lua_pushstring(L, *key);
        if (lua_rawget(L, 2) != LUA_TNIL) return luaL_error(L, "a graph's Lua cannot use %s", *key);
        lua_pop(L, 1);
    }
    return guard_write(L);
}

// The length of a table with holes can be far more than it holds.
static int guard_shift(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_argcheck(L, luaL_getmetafield(L, 1, "__len") == LUA_TNIL, 1, "the table has its own __len");
    luaL_argcheck(L, lua_rawlen(L, 1) <= LONGEST_LIST, 1, "the list is too long");
    return guard_write(L);
}

static int guard_move(lua_State *L) {
    luaL_argcheck(L, luaL_checknumber(L, 3) - luaL_checknumber(L, 2) < LONGEST_LIST, 3, "the range is too long");
    ow_run_check_write(L, lua_isnoneornil(L, 5) ? 1 : 5);
    return call_original(L);
}

static int guard_rep(lua_State *L) {
    luaL_argcheck(L, luaL_checkinteger(L, 2) <= OW_MAX_LUA_STRING_BYTES, 2, "the string would be too long");
    return call_original(L);
}

// Bounds the backtracking by the number of ways to place the match's start and the end of each repeat in the text.
static int guard_pattern(lua_State *L) {
    size_t text_length, length;
    luaL_checklstring(L, 1, &text_length);
    const char *pattern = luaL_checklstring(L, 2, &length);
    double steps = (double)length * ((double)text_length + 1);
    for (size_t i = 0, repeats = 1; i < length && steps <= MOST_PATTERN_STEPS; i++) {
        bool is_repeat = pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-';
        if (pattern[i] == '?') steps *= 2;
        if (pattern[i] == '%' && ++i < length) is_repeat = pattern[i] == 'b' || g_ascii_isdigit(pattern[i]);
        if (is_repeat) steps *= 1 + (double)text_length / (double)++repeats;
    }
    luaL_argcheck(L, steps <= MOST_PATTERN_STEPS, 2, "this pattern could take too long on a text of this length");
    return call_original(L);
}

// Its upvalues are Lua's own iterator, and a table that tells its age: one that a script has kept is lasting state.
static int next_match(lua_State *L) {
    ow_run_check_write(L, lua_upvalueindex(2));
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_call(L, 0, LUA_MULTRET);
    return lua_gettop(L);
}

static int guard_gmatch(lua_State *L) {
    guard_pattern(L);
    lua_newtable(L);
    lua_pushcclosure(L, next_match, 2);
    return 1;
}

// Keeps addresses out of the text.
static int guard_format(lua_State *L) {
    size_t length;
    const char *format = luaL_checklstring(L, 1, &length);
    for (size_t i = 0; i < length; i++) {
        if (format[i] != '%') continue;
        i += 1 + strspn(format + i + 1, "-+ #.0123456789");
        luaL_argcheck(L, format[i] != 'p', 1, "%p would differ from run to run");
    }
    for (int i = 2; i <= lua_gettop(L); i++) {
        if (!lua_istable(L, i) && !lua_isfunction(L, i)) continue;
        ow_push_text(L, i);
        lua_replace(L, i);
    }
    return call_original(L);
}

// pcall, but for the errors by which a limit ends the run.
static int protected_call(lua_State *L) {
    luaL_checkany(L, 1);
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM) ow_run_of(L)->stop = OW_STOP_MEMORY;
    if (ow_run_of(L)->stop) return lua_error(L);
    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, 1);
    return lua_gettop(L);
}

static int do_nothing(lua_State *L G_GNUC_UNUSED) {
    return 0;
}

// Each guard replaces the function of its name and gets it as an upvalue; NULL removes the function.
static void open_guarded(lua_State *L, const char *name, lua_CFunction open, const luaL_Reg *guards) {
    luaL_requiref(L, name, open, true);
    for (; guards->name; guards++) {
        if (guards->func) {
            lua_getfield(L, -1, guards->name);
            lua_pushcclosure(L, guards->func, 1);
        } else {
            lua_pushnil(L);
        }
        lua_setfield(L, -2, guards->name);
    }
    lua_pop(L, 1);
}

void ow_open_standard(lua_State *L) {
    static const luaL_Reg base[] = {
        {"setmetatable", guard_setmetatable},
        {"rawset", guard_write},
        {"pcall", protected_call},
        {"print", do_nothing},
        {"collectgarbage", NULL},
        {"dofile", NULL},
        {"load", NULL},
        {"loadfile", NULL},
        {"warn", NULL},
        {"xpcall", NULL},
        {NULL, NULL},
    };
    static const luaL_Reg string[] = {
        {"find", guard_pattern},  {"gmatch", guard_gmatch}, {"gsub", guard_pattern}, {"match", guard_pattern},
        {"format", guard_format}, {"rep", guard_rep},       {"dump", NULL},          {NULL, NULL},
    };
    static const luaL_Reg table[] = {
        {"insert", guard_shift}, {"remove", guard_shift}, {"move", guard_move}, {NULL, NULL}};
    open_guarded(L, LUA_GNAME, luaopen_base, base);
    open_guarded(L, LUA_STRLIBNAME, luaopen_string, string);
    open_guarded(L, LUA_TABLIBNAME, luaopen_table, table);
    open_guarded(L, LUA_MATHLIBNAME, luaopen_math, (luaL_Reg[]){{NULL, NULL}});
}

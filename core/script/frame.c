// Values in and out: t, frame and params, which metamethods serve so that every read is seen, and results.
#include "script/run.h"

#include "base/color.h"

#include <math.h>

#define OVERRIDES lua_upvalueindex(1) // by name, the params that `update` has set

static double read_number(lua_State *L, int index, const char *what) {
    double number = lua_isboolean(L, index) ? lua_toboolean(L, index) : lua_tonumber(L, index);
    if (isnan(number)) luaL_error(L, "%s is not a number (NaN), as 0/0 gives", what);
    if (!isfinite((float)number)) luaL_error(L, "%s is infinite or too large", what);
    return number;
}

static void read_list(lua_State *L, int index, const char *what, OwLuaValue *value) {
    lua_Integer count = luaL_len(L, index);
    if (count < 1 || count > 4) luaL_error(L, "%s is a list of %I items, and must have 1 to 4", what, count);
    value->count = (int)count;
    for (int i = 0; i < value->count; i++) {
        int type = lua_geti(L, index, i + 1);
        if (type != LUA_TNUMBER && type != LUA_TBOOLEAN)
            luaL_error(L, "item %d of %s must be a number, not a %s value", i + 1, what, lua_typename(L, type));
        value->numbers[i] = read_number(L, -1, what);
        lua_pop(L, 1);
    }
}

void ow_read_numbers(lua_State *L, int index, const char *what, OwLuaValue *value) {
    *value = (OwLuaValue){.kind = OW_LUA_NUMBERS, .count = 1};
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
    case LUA_TNUMBER: value->numbers[0] = read_number(L, index, what); break;
    case LUA_TTABLE: read_list(L, index, what, value); break;
    case LUA_TSTRING:
        value->count = 4;
        if (!ow_color_parse(lua_tostring(L, index), value->numbers))
            luaL_error(L, "%s is the text \"%s\", not a colour such as \"#ff8000\"", what, lua_tostring(L, index));
        break;
    default:
        luaL_error(L, "%s must be a number, a list of numbers or a colour, not a %s value", what,
                   luaL_typename(L, index));
    }
}

// A whole number goes in as an integer, which prints without ".0".
static void push_frame_number(lua_State *L, double number) {
    lua_Integer whole;
    if (number == floor(number) && lua_numbertointeger(number, &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, number);
}

static void push_list(lua_State *L, const double *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_value(lua_State *L, const OwLuaValue *value) {
    if (value->kind == OW_LUA_BOOL)
        lua_pushboolean(L, value->numbers[0] != 0);
    else if (value->kind == OW_LUA_TEXT)
        lua_pushstring(L, value->text);
    else if (value->count > 1)
        push_list(L, value->numbers, value->count);
    else
        lua_pushnumber(L, value->numbers[0]);
}

static int find_param(lua_State *L, const char *name) {
    const OwParamNames *params = ow_run_of(L)->params;
    int position = GPOINTER_TO_INT(g_hash_table_lookup(params->positions, name));
    if (position) return position - 1;
    OwSpelling spelling = {.typed = name};
    for (int i = 0; i < params->count; i++) ow_spelling_offer(&spelling, params->names[i]);
    return luaL_error(L, "unknown param \"%s\"%s", name, ow_spelling_hint(&spelling));
}

static void push_param(lua_State *L, int index) {
    const OwRun *run = ow_run_of(L);
    const char *name = run->params->names[index];
    if (run->reads && run->reads->params) run->reads->params[index] = true;
    if (run->frame->params[index].kind == OW_LUA_PICTURE)
        luaL_error(L, "the param \"%s\" is a picture here, and Lua cannot read a picture", name);
    if (lua_getfield(L, OVERRIDES, name) == LUA_TUSERDATA)
        push_value(L, lua_touserdata(L, -1));
    else
        push_value(L, &run->frame->params[index]);
    lua_remove(L, -2);
}

static int get_param(lua_State *L) {
    push_param(L, find_param(L, ow_push_text(L, 2)));
    return 1;
}

// Gives the value the shape of the param: a number fills each component, and three make an opaque colour.
static void fit_to_param(lua_State *L, const char *name, const OwLuaValue *param, OwLuaValue *value) {
    if (value->count != 1 && value->count != param->count && MIN(value->count, param->count) < 3)
        luaL_error(L, "the param \"%s\" holds %d number%s, not %d", name, param->count, param->count == 1 ? "" : "s",
                   value->count);
    for (int i = value->count; i < param->count; i++) value->numbers[i] = i == 3 ? 1 : value->numbers[0];
    value->kind = param->kind;
    value->count = param->count;
}

static int set_param(lua_State *L) {
    const OwRun *run = ow_run_of(L);
    const char *name = ow_push_text(L, 2);
    const OwLuaValue *param = &run->frame->params[find_param(L, name)];
    if (run->kind != OW_RUN_UPDATE) return luaL_error(L, "only update(dt) can set params.%s", name);
    if (param->kind == OW_LUA_TEXT || param->kind == OW_LUA_PICTURE)
        return luaL_error(L, "the param \"%s\" is a picture, file or choice, which Lua cannot set", name);
    if (lua_isnil(L, 3)) {
        lua_pushnil(L);
    } else {
        OwLuaValue *value = lua_newuserdatauv(L, sizeof *value, 0);
        ow_read_numbers(L, 3, "the new value", value);
        fit_to_param(L, name, param, value);
    }
    lua_setfield(L, OVERRIDES, name);
    return 0;
}

static int each_param(lua_State *L) {
    const OwRun *run = ow_run_of(L);
    lua_settop(L, 0);
    lua_newtable(L);
    for (int i = 0; i < run->params->count; i++) {
        if (run->frame->params[i].kind == OW_LUA_PICTURE) continue;
        push_param(L, i);
        lua_setfield(L, 1, run->params->names[i]);
    }
    return ow_pairs(L);
}

static bool is_time_name(lua_State *L, int index) {
    const char *name = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "";
    return g_str_equal(name, "t") || g_str_equal(name, "frame");
}

// In a script an undefined global is nil, as `cache = cache or {}` needs. In an expression it is a slip.
static int get_missing_global(lua_State *L) {
    const OwRun *run = ow_run_of(L);
    const char *name = ow_push_text(L, 2);
    if (is_time_name(L, 2)) {
        if (run->reads) run->reads->time = true;
        if (*name == 't')
            lua_pushnumber(L, run->frame->time);
        else
            push_frame_number(L, run->frame->frame);
        return 1;
    }
    lua_Debug reader;
    if (!lua_getstack(L, 1, &reader) || !lua_getinfo(L, "S", &reader) ||
        !g_str_equal(reader.source, OW_CHUNK_EXPRESSION))
        return 0;
    return luaL_error(L, "unknown name \"%s\"%s", name, ow_report_global_hint(L, name));
}

static int set_new_global(lua_State *L) {
    if (is_time_name(L, 2))
        return luaL_error(L, "\"%s\" is the graph's clock and cannot be set; declare your own with local",
                          lua_tostring(L, 2));
    lua_rawset(L, 1);
    return 0;
}

// rgba(colour): a colour string, a grey or a list as a list of four.
static int to_rgba(lua_State *L) {
    OwLuaValue value;
    ow_read_numbers(L, 1, "the colour", &value);
    luaL_argcheck(L, value.count != 2, 1, "a colour has 3 or 4 numbers");
    fit_to_param(L, "", &(OwLuaValue){.count = 4}, &value);
    push_value(L, &value);
    return 1;
}

// Gives the table at the top of the stack a metatable that scripts can neither see nor replace.
static void serve(lua_State *L, const luaL_Reg *metamethods) {
    lua_newtable(L);
    lua_newtable(L);
    luaL_setfuncs(L, metamethods, 1);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
}

void ow_open_frame(lua_State *L) {
    lua_register(L, "rgba", to_rgba);
    lua_newtable(L);
    serve(L, (luaL_Reg[]){{"__index", get_param}, {"__newindex", set_param}, {"__pairs", each_param}, {NULL, NULL}});
    lua_setglobal(L, "params");
    lua_pushglobaltable(L);
    serve(L, (luaL_Reg[]){{"__index", get_missing_global}, {"__newindex", set_new_global}, {NULL, NULL}});
    lua_pop(L, 1);
}

// pairs, next, tostring and table.sort. Lua's own depend on addresses and the clock; these are the same in every run.
#include "script/run.h"

#include "script/heap.h"

#include <stdlib.h>
#include <string.h>

// A C function with no upvalues is no object in the heap.
static bool has_serial(lua_State *L, int index) {
    if (!lua_iscfunction(L, index)) return lua_istable(L, index) || lua_isfunction(L, index);
    if (!lua_getupvalue(L, index, 1)) return false;
    lua_pop(L, 1);
    return true;
}

const char *ow_push_text(lua_State *L, int index) {
    bool has_own_text = luaL_getmetafield(L, index, "__tostring") != LUA_TNIL;
    lua_pop(L, has_own_text);
    if (has_own_text || (!lua_istable(L, index) && !lua_isfunction(L, index))) return luaL_tolstring(L, index, NULL);
    if (!has_serial(L, index)) return lua_pushstring(L, "function: builtin");
    return lua_pushfstring(L, "%s: %I", luaL_typename(L, index), (lua_Integer)ow_heap_serial(lua_topointer(L, index)));
}

static int to_string(lua_State *L) {
    luaL_checkany(L, 1);
    ow_push_text(L, 1);
    return 1;
}

typedef struct {
    enum { LIST_INDEX, NUMBER, STRING, BOOLEAN, OBJECT, BUILTIN } rank;
    int position; // in Lua's own order
    double number;
    lua_Integer integer; // or a string's length
    const char *text;
} Key;

static Key key_at(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER) {
        lua_Integer integer = lua_tointeger(L, index);
        return (Key){integer > 0 ? LIST_INDEX : NUMBER, .number = lua_tonumber(L, index), .integer = integer};
    }
    if (type == LUA_TSTRING)
        return (Key){STRING, .integer = (lua_Integer)lua_rawlen(L, index), .text = lua_tostring(L, index)};
    if (type == LUA_TBOOLEAN) return (Key){BOOLEAN, .integer = lua_toboolean(L, index)};
    const void *object = lua_topointer(L, index);
    if (has_serial(L, index)) return (Key){OBJECT, .integer = (lua_Integer)ow_heap_serial(object)};
    return (Key){BUILTIN, .integer = (lua_Integer)(guintptr)object};
}

static int compare_keys(const void *left, const void *right) {
    const Key *a = left, *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int order = a->text ? memcmp(a->text, b->text, (size_t)MIN(a->integer, b->integer)) : 0;
    return order ? order : (a->integer > b->integer) - (a->integer < b->integer);
}

// Pushes a list of the keys of the table at index 1, in order.
static void push_sorted_keys(lua_State *L) {
    int count = 0;
    bool is_list = true;
    lua_newtable(L);
    int found = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, 1);) {
        count++;
        is_list = is_list && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
        lua_copy(L, -2, -1);
        lua_rawseti(L, found, count);
    }
    if (is_list) return;
    Key *keys = lua_newuserdatauv(L, sizeof(Key) * (size_t)count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, found, i + 1);
        keys[i] = key_at(L, lua_gettop(L));
        keys[i].position = i + 1;
        lua_pop(L, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, found, keys[i].position);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, found);
    lua_pop(L, 1);
}

// Its upvalues are the table, its keys and how many of them were visited.
static int iterate(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    ow_run_check_write(L, lua_upvalueindex(2)); // an iterator that a script has kept is lasting state
    while (lua_rawgeti(L, lua_upvalueindex(2), ++position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(L, position);
            lua_replace(L, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

int ow_pairs(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    push_sorted_keys(L);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, iterate, 3);
    return 1;
}

// Along a list the following key is known. Anywhere else it takes a search of the whole table.
static int next_key(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    bool is_first = lua_isnil(L, 2);
    Key previous = is_first ? (Key){LIST_INDEX, .integer = 0} : key_at(L, 2), best = {0};
    if (previous.rank == LIST_INDEX && previous.integer < LUA_MAXINTEGER) {
        lua_pushinteger(L, previous.integer + 1);
        if (lua_rawgeti(L, 1, previous.integer + 1) != LUA_TNIL) return 2;
        lua_settop(L, 2);
    }
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        Key key = key_at(L, 4);
        if (compare_keys(&key, &previous) <= 0 || (!lua_isnil(L, 3) && compare_keys(&key, &best) > 0)) continue;
        best = key;
        lua_copy(L, 4, 3);
    }
    if (lua_isnil(L, 3)) return 1;
    lua_pushvalue(L, 3);
    lua_rawget(L, 1);
    return 2;
}

enum { LIST = 1, COMPARISON, SCRATCH, LEFT, RIGHT }; // the stack of a sort

static bool right_goes_first(lua_State *L) {
    if (lua_isnil(L, COMPARISON)) return lua_compare(L, RIGHT, LEFT, LUA_OPLT);
    lua_pushvalue(L, COMPARISON);
    lua_pushvalue(L, RIGHT);
    lua_pushvalue(L, LEFT);
    lua_call(L, 2, 1);
    return lua_toboolean(L, -1);
}

static void merge_sort(lua_State *L, lua_Integer first, lua_Integer last) {
    if (first >= last) return;
    lua_Integer middle = first + (last - first) / 2;
    merge_sort(L, first, middle);
    merge_sort(L, middle + 1, last);
    for (lua_Integer i = first; i <= middle; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, SCRATCH, i - first + 1);
    }
    for (lua_Integer left = first, right = middle + 1, out = first; left <= middle; out++) {
        if (out % 64 == 0) ow_run_check_time(L);
        lua_rawgeti(L, SCRATCH, left - first + 1);
        bool take_right = right <= last && (lua_geti(L, LIST, right), right_goes_first(L));
        lua_pushvalue(L, take_right ? RIGHT : LEFT);
        lua_seti(L, LIST, out);
        lua_settop(L, SCRATCH);
        right += take_right;
        left += !take_right;
    }
}

static int sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, COMPARISON)) luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
    ow_run_check_write(L, LIST);
    lua_settop(L, COMPARISON);
    lua_newtable(L);
    merge_sort(L, 1, luaL_len(L, LIST));
    return 0;
}

void ow_open_ordering(lua_State *L) {
    lua_register(L, "pairs", ow_pairs);
    lua_register(L, "next", next_key);
    lua_register(L, "tostring", to_string);
    lua_getglobal(L, "table");
    luaL_setfuncs(L, (luaL_Reg[]){{"sort", sort}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}

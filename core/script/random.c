// math.random as a function of the run's seed, the time and the number of draws so far.
#include "script/run.h"

#include <math.h>
#include <string.h>

// The output function of SplitMix64.
guint64 ow_seed_mix(guint64 seed, guint64 value) {
    guint64 bits = seed + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static guint64 bits_of(double number) {
    guint64 bits;
    memcpy(&bits, &number, sizeof bits);
    return number == 0 ? 0 : bits;
}

static guint64 draw(OwRun *run) {
    if (run->seeded) return ow_seed_mix(run->seed, run->draws++);
    if (run->reads) run->reads->time = true;
    // In whole microseconds, so that a time that a loop has wrapped draws the same despite rounding.
    return ow_seed_mix(ow_seed_mix(run->seed, bits_of(round(run->frame->time * 1e6))), run->draws++);
}

static int random_number(lua_State *L) {
    guint64 bits = draw(ow_run_of(L));
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, (double)(bits >> 11) * 0x1p-53);
        return 1;
    }
    luaL_argcheck(L, count <= 2, 3, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    luaL_argcheck(L, low <= high || (count == 1 && high == 0), count, "interval is empty");
    guint64 span = (guint64)high - (guint64)low + 1; // 0 stands for every integer
    lua_pushinteger(L, (lua_Integer)((guint64)low + (span ? bits % span : bits)));
    return 1;
}

static int set_seed(lua_State *L) {
    if (lua_isnone(L, 1)) return 0;
    OwRun *run = ow_run_of(L);
    run->seed = ow_seed_mix(ow_seed_mix(0, bits_of(luaL_checknumber(L, 1))), bits_of(luaL_optnumber(L, 2, 0)));
    run->draws = 0;
    run->seeded = true;
    return 0;
}

void ow_open_random(lua_State *L) {
    lua_getglobal(L, "math");
    luaL_setfuncs(L, (luaL_Reg[]){{"random", random_number}, {"randomseed", set_seed}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}

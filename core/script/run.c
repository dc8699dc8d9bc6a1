// The limits on one call into Lua.
#include "script/run.h"

#include "base/cpu_time.h"
#include "base/limits.h"
#include "base/plain_locale.h"
#include "script/heap.h"

enum { INSTRUCTIONS_BETWEEN_CHECKS = 64, SHORT_RUN_MICROSECONDS = 5000, CHECK_MICROSECONDS = 1000 };

static void stop(lua_State *L, OwStop reason) {
    ow_run_of(L)->stop = reason;
    luaL_error(L, "stopped");
}

// Processor time is fair on a busy machine, but reading it is a system call, so the wall clock says when to look.
void ow_run_check_time(lua_State *L) {
    OwRun *run = ow_run_of(L);
    if (run->stop) stop(L, run->stop);
    gint64 now = g_get_monotonic_time();
    if (now < run->next_check) return;
    run->next_check = now + CHECK_MICROSECONDS;
    double spent = ow_cpu_time();
    if (run->deadline == 0) run->deadline = spent + OW_MAX_LUA_MILLISECONDS / 1000.0;
    if (spent > run->deadline) stop(L, OW_STOP_TIME);
}

void ow_run_check_write(lua_State *L, int index) {
    const OwRun *run = ow_run_of(L);
    if (run->read_only && lua_istable(L, index) && ow_heap_serial(lua_topointer(L, index)) < run->first_serial)
        stop(L, OW_STOP_WRITE);
}

// The library writes only to tables that it has just made, and C functions check for themselves.
static bool callee_may_write(lua_State *L, lua_Debug *call) {
    lua_getinfo(L, "Sf", call);
    bool may_write =
        !lua_iscfunction(L, -1) && !g_str_equal(call->source, OW_CHUNK_LIBRARY) && ow_bytecode_may_write(L);
    lua_pop(L, 1);
    return may_write;
}

// Calls are hooked too, since one instruction may call a C function that takes long.
static void hook(lua_State *L, lua_Debug *event) {
    const OwRun *run = ow_run_of(L);
    if (run->stop && event->event != LUA_HOOKCOUNT) { // the message handler must still run
        lua_getinfo(L, "f", event);
        if (lua_tocfunction(L, -1) == ow_report_handler) return;
    }
    ow_run_check_time(L);
    if (run->read_only && event->event != LUA_HOOKCOUNT && callee_may_write(L, event)) stop(L, OW_STOP_WRITE);
}

bool ow_run(lua_State *L, OwRun *run, lua_CFunction body, void *data) {
    *ow_run_slot(L) = run;
    run->next_check = g_get_monotonic_time() + SHORT_RUN_MICROSECONDS;
    lua_settop(L, 0);
    lua_sethook(L, hook, LUA_MASKCALL | LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
    lua_pushcfunction(L, ow_report_handler);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);
    void *locale = ow_plain_locale_enter();
    int status = lua_pcall(L, 1, 0, 1);
    ow_plain_locale_leave(locale);
    if (status == LUA_ERRMEM) run->stop = OW_STOP_MEMORY;
    return status == LUA_OK;
}

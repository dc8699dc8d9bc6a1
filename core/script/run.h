// Inside this folder: one call into Lua, and the parts of the sandbox that it runs in.
#pragma once

#include "script/script.h"

#include <lauxlib.h>
#include <lua.h>

// Chunk names, by which a stack frame tells whose code it runs.
#define OW_CHUNK_SCRIPT "=script"
#define OW_CHUNK_EXPRESSION "=expression"
#define OW_CHUNK_LIBRARY "=library"

typedef struct {
    const char *const *names;
    int count;
    GHashTable *positions; // a name to its index + 1
} OwParamNames;

typedef enum { OW_RUN_EXPRESSION, OW_RUN_TOP_LEVEL, OW_RUN_UPDATE } OwRunKind;
typedef enum { OW_STOP_NONE, OW_STOP_TIME, OW_STOP_MEMORY, OW_STOP_WRITE } OwStop;

typedef struct {
    OwRunKind kind;
    const OwText *source; // the script, if any
    OwPlace place;        // for an error outside the script
    const char *subject;  // may be NULL
    const OwParamNames *params;
    const OwLuaFrame *frame;
    OwLuaReads *reads; // may be NULL

    guint64 seed, draws;
    bool seeded; // random numbers do not depend on the time

    bool read_only;       // stop before anything that may change what was there at the start
    guint64 first_serial; // of the objects that this run made
    gint64 next_check;    // on the wall clock
    double deadline;      // in processor time; 0 until the run turns out to be long
    OwStop stop;          // why the run is ending; pcall cannot catch this
    int error_line;       // in the script, or 0
} OwRun;

static inline OwRun **ow_run_slot(lua_State *L) {
    return (OwRun **)lua_getextraspace(L);
}

static inline OwRun *ow_run_of(lua_State *L) {
    return *ow_run_slot(L);
}

// run.c. Calls `body` with `data` as its only argument, within the limits. A failure leaves its message on the stack.
bool ow_run(lua_State *L, OwRun *run, lua_CFunction body, void *data);
// These raise an error if the run is out of time, or is read-only and the table at `index` is older than it.
void ow_run_check_time(lua_State *L);
void ow_run_check_write(lua_State *L, int index);

// bytecode.c, on the Lua function at the top of the stack.
void ow_bytecode_dump(lua_State *L, GByteArray *bytecode);
// Whether it has an instruction that assigns to a global, an upvalue or a field.
bool ow_bytecode_may_write(lua_State *L);

// report.c
int ow_report_handler(lua_State *L);
bool ow_report_failure(lua_State *L, const OwRun *run, OwErrors *errors);
// Pushes what to say after the name of a global that is not defined: "", or a remark that starts with "; ".
const char *ow_report_global_hint(lua_State *L, const char *name);

// The parts of the sandbox. Each adds its functions to the globals, the first one opening Lua's own libraries.
void ow_open_standard(lua_State *L);
void ow_open_ordering(lua_State *L);
void ow_open_random(lua_State *L);
void ow_open_ease(lua_State *L);
void ow_open_frame(lua_State *L);

// ordering.c. Like luaL_tolstring, but with no address in the text.
const char *ow_push_text(lua_State *L, int index);
int ow_pairs(lua_State *L);
// random.c
guint64 ow_seed_mix(guint64 seed, guint64 value);
// frame.c. Raises an error that starts with `what` unless the value is one that an expression may give.
void ow_read_numbers(lua_State *L, int index, const char *what, OwLuaValue *value);

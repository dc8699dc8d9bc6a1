// Lua for graphs: sandboxed, limited in time and memory, and without lasting state outside `update`.
#pragma once

#include "base/errors.h"

typedef struct OwLua OwLua;               // one interpreter, for all the scripts of a graph and its subgraphs
typedef struct OwScript OwScript;         // the globals of one graph, or of one use of a subgraph
typedef struct OwExpression OwExpression; // both live as long as the interpreter

typedef enum { OW_LUA_NUMBERS, OW_LUA_BOOL, OW_LUA_TEXT, OW_LUA_PICTURE } OwLuaKind;

typedef struct {
    OwLuaKind kind;
    int count; // 1 to 4 numbers; one is a Lua number, more are a list
    double numbers[4];
    const char *text;
} OwLuaValue;

// What Lua sees during one call.
typedef struct {
    double time, frame;
    const OwLuaValue *params; // one for each name that the script was given; reading a picture is an error
} OwLuaFrame;

// What one evaluation looked at. If that is only constants, so is its result.
typedef struct {
    bool time;    // t, frame, math.random or a script that has `update`; set, never cleared
    bool *params; // one for each name; set, never cleared; may be NULL
} OwLuaReads;

// Once Lua has hit a limit, later calls fail at once, with no error of their own, until `errors` is empty again.
OwLua *ow_lua_new(void);
void ow_lua_free(OwLua *lua);

// Runs `source` (NULL for a graph with no script) at time 0. Names and text must outlive the interpreter.
// `reads` gets what its top level looked at.
OwScript *ow_script_load(OwLua *lua, const OwText *source, const char *const *param_names, int param_count,
                         const OwLuaFrame *frame, OwLuaReads *reads, OwErrors *errors);
// `place` is where the code starts in its graph, and `subject` (`node "a", input "gain"`) starts its errors.
OwExpression *ow_expression_compile(OwScript *script, const char *code, OwPlace place, const char *subject,
                                    OwErrors *errors);
// The result is 1 to 4 finite numbers; a colour string gives 4. `reads` may be NULL. Allocates nothing.
bool ow_expression_evaluate(OwExpression *expression, const OwLuaFrame *frame, OwLuaValue *result, OwLuaReads *reads,
                            OwErrors *errors);
// Reports a fault at the expression's place, and returns false.
bool ow_expression_refuse(const OwExpression *expression, const char *reason, OwErrors *errors);

// Whether the script defines `update(dt)`. What that changes lasts, and `params.x = v` there overrides the param.
bool ow_script_has_update(const OwScript *script);
bool ow_script_update(OwScript *script, const OwLuaFrame *frame, double dt, OwErrors *errors);
// Forgets every update of every script, one that failed halfway included.
void ow_lua_rewind(OwLua *lua);

// The eases by name ("in_out_sine"), the same ones that Lua's `ease` holds. They clamp their argument to 0..1.
typedef double (*OwEase)(double);
OwEase ow_ease_find(const char *name);
// NULL past the last one.
const char *ow_ease_name(int index);

// Each script has a Lua state of its own, of some 40 kB, whose memory is copied back after every expression.
// Expressions are kept outside it as bytecode, so what one costs does not depend on how many there are.
#include "script/run.h"

#include "base/arena.h"
#include "base/embedded.h"
#include "base/limits.h"
#include "script/heap.h"

#include <string.h>

// Past this size it is quicker to watch an expression for writes than to copy the heap back.
enum { LARGEST_COPIED_HEAP = 128 << 10 };

typedef struct {
    lua_State *L;
    OwHeap *heap;
    GByteArray *latest, *first; // snapshots: of the lasting state, and of it before any update
    bool latest_is_current, was_updated;
} Machine;

struct OwLua {
    OwArena *arena;
    size_t allowance;
    GPtrArray *machines;
    Machine *plain;     // for every graph with no script
    GPtrArray *library; // bytecode, a GByteArray for each file
    GByteArray *scratch;
    bool hit_limit;
};

struct OwScript {
    OwLua *lua;
    Machine *machine;
    const OwText *source;
    OwParamNames params;
    guint64 seed;
    bool has_update;
};

struct OwExpression {
    OwScript *script;
    const char *bytecode, *subject;
    size_t size;
    OwPlace place;
    guint64 seed;
    bool writes; // it was seen to, so there is no use in watching it again
};

// The heap holds all of the state, and scripts have no finalisers, so there is nothing to close.
static void free_machine(void *data) {
    Machine *machine = data;
    ow_heap_free(machine->heap);
    g_byte_array_unref(machine->latest);
    g_byte_array_unref(machine->first);
    g_free(machine);
}

OwLua *ow_lua_new(void) {
    OwLua *lua = g_new(OwLua, 1);
    *lua = (OwLua){.arena = ow_arena_new(),
                   .allowance = OW_MAX_LUA_BYTES,
                   .machines = g_ptr_array_new_with_free_func(free_machine),
                   .library = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref),
                   .scratch = g_byte_array_new()};
    return lua;
}

void ow_lua_free(OwLua *lua) {
    if (!lua) return;
    g_ptr_array_unref(lua->machines);
    g_ptr_array_unref(lua->library);
    g_byte_array_unref(lua->scratch);
    ow_arena_free(lua->arena);
    g_free(lua);
}

static void load(lua_State *L, const void *code, size_t size, const char *chunk, const char *mode) {
    if (luaL_loadbufferx(L, code, size, chunk, mode) != LUA_OK) lua_error(L);
}

// The first machine compiles the library, and the others load its bytecode.
static void open_library(lua_State *L, GPtrArray *compiled) {
    guint index = 0;
    for (const OwText *file = ow_embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, "scripts/library/")) continue;
        if (index < compiled->len) {
            const GByteArray *bytecode = compiled->pdata[index];
            load(L, bytecode->data, bytecode->len, OW_CHUNK_LIBRARY, "b");
        } else {
            load(L, file->bytes, file->length, OW_CHUNK_LIBRARY, "t");
            g_ptr_array_add(compiled, g_byte_array_new());
            ow_bytecode_dump(L, compiled->pdata[index]);
        }
        lua_call(L, 0, 0);
        index++;
    }
}

static int start_script(lua_State *L) {
    OwScript *script = lua_touserdata(L, 1);
    ow_open_standard(L);
    ow_open_ordering(L);
    ow_open_random(L);
    ow_open_ease(L);
    ow_open_frame(L);
    open_library(L, script->lua->library);
    if (!script->source) return 0;
    load(L, script->source->bytes, script->source->length, OW_CHUNK_SCRIPT, "t");
    lua_call(L, 0, 0);
    script->has_update = lua_getglobal(L, "update") == LUA_TFUNCTION;
    lua_gc(L, LUA_GCCOLLECT); // or every expression might start the same collection anew
    return 0;
}

static OwRun new_run(const OwScript *script, OwRunKind kind, const OwLuaFrame *frame, OwLuaReads *reads) {
    return (OwRun){.kind = kind,
                   .source = script->source,
                   .place = {script->source, 0},
                   .params = &script->params,
                   .frame = frame,
                   .reads = reads,
                   .seed = ow_seed_mix(script->seed, kind)};
}

static bool fail(OwLua *lua, const Machine *machine, const OwRun *run, OwErrors *errors) {
    lua->hit_limit = lua->hit_limit || run->stop;
    return ow_report_failure(machine->L, run, errors);
}

// A thousand endless loops must not take a thousand times as long to refuse as one.
static bool has_given_up(OwLua *lua, const OwErrors *errors) {
    lua->hit_limit = lua->hit_limit && ow_errors_count(errors) > 0;
    return lua->hit_limit;
}

static Machine *start_machine(OwScript *script, const OwLuaFrame *frame, OwLuaReads *reads, OwErrors *errors) {
    OwLua *lua = script->lua;
    Machine *machine = g_new(Machine, 1);
    *machine =
        (Machine){.heap = ow_heap_new(&lua->allowance), .latest = g_byte_array_new(), .first = g_byte_array_new()};
    machine->L = lua_newstate(ow_heap_allocate, machine->heap);
    OwRun run = new_run(script, OW_RUN_TOP_LEVEL, frame, reads);
    run.seeded = true;
    if (!machine->L) run.stop = OW_STOP_MEMORY;
    if (!machine->L || !ow_run(machine->L, &run, start_script, script)) {
        fail(lua, machine, &run, errors);
        free_machine(machine);
        return NULL;
    }
    if (script->source) script->seed = run.seed; // so that its math.randomseed reaches the expressions
    if (script->has_update) ow_heap_save(machine->heap, machine->first);
    g_ptr_array_add(lua->machines, machine);
    return machine;
}

OwScript *ow_script_load(OwLua *lua, const OwText *source, const char *const *param_names, int param_count,
                         const OwLuaFrame *frame, OwLuaReads *reads, OwErrors *errors) {
    if (source && has_given_up(lua, errors)) return NULL;
    OwScript *script = OW_NEW(lua->arena, OwScript);
    OwParamNames params = {param_names, param_count, ow_arena_table(lua->arena, g_str_hash, g_str_equal)};
    for (int i = 0; i < param_count; i++)
        g_hash_table_insert(params.positions, (char *)param_names[i], GINT_TO_POINTER(i + 1));
    *script = (OwScript){.lua = lua, .source = source, .params = params};

    OwLuaFrame start = {.params = frame ? frame->params : NULL};
    script->machine = !source && lua->plain ? lua->plain : start_machine(script, &start, reads, errors);
    if (!source) lua->plain = script->machine;
    return script->machine ? script : NULL;
}

// For a body that changes nothing that lasts: all that it leaves is garbage.
static bool run_read_only(Machine *machine, OwRun *run, lua_CFunction body, void *data) {
    run->read_only = true;
    run->first_serial = ow_heap_next_serial(machine->heap);
    bool done = ow_run(machine->L, run, body, data);
    ow_heap_reuse_serials(machine->heap, run->first_serial);
    return done;
}

typedef struct {
    const char *code;
    GByteArray *bytecode;
} Compilation;

// Pushes the function, or the message.
static bool try_compile(lua_State *L, const char *format, const char *code) {
    const char *text = lua_pushfstring(L, format, code);
    return luaL_loadbufferx(L, text, strlen(text), OW_CHUNK_EXPRESSION, "t") == LUA_OK;
}

// The brackets cut a call's results down to one, and keep its frame for error messages.
static int compile(lua_State *L) {
    const Compilation *compilation = lua_touserdata(L, 1);
    const char *code = compilation->code;
    if (!*code) return luaL_error(L, "the expression is empty");
    if (!try_compile(L, "return (%s\n)", code)) {
        if (try_compile(L, "return %s", code))
            return luaL_error(L, "an expression gives one value; write a list as {1, 2}");
        if (!strstr(code, "return") || !try_compile(L, "%s", code)) return lua_error(L);
    }
    g_byte_array_set_size(compilation->bytecode, 0);
    ow_bytecode_dump(L, compilation->bytecode);
    return 0;
}

static guint64 mix_text(guint64 seed, const char *text) {
    for (; text && *text; text++) seed = ow_seed_mix(seed, (guchar)*text);
    return seed;
}

OwExpression *ow_expression_compile(OwScript *script, const char *code, OwPlace place, const char *subject,
                                    OwErrors *errors) {
    OwLua *lua = script->lua;
    g_autofree char *trimmed = g_strstrip(g_strdup(code));
    if (g_str_has_suffix(trimmed, ";")) trimmed[strlen(trimmed) - 1] = '\0';
    OwRun run = new_run(script, OW_RUN_EXPRESSION, NULL, NULL);
    run.place = place;
    run.subject = subject;
    if (!run_read_only(script->machine, &run, compile, &(Compilation){trimmed, lua->scratch})) {
        fail(lua, script->machine, &run, errors);
        return NULL;
    }
    OwExpression expression = {.script = script,
                               .bytecode = ow_arena_copy(lua->arena, lua->scratch->data, lua->scratch->len),
                               .size = lua->scratch->len,
                               .subject = subject ? ow_arena_string(lua->arena, subject, strlen(subject)) : NULL,
                               .place = place,
                               .seed = mix_text(mix_text(run.seed, subject), code)};
    return ow_arena_copy(lua->arena, &expression, sizeof expression);
}

typedef struct {
    const OwExpression *expression;
    OwLuaValue *result;
} Evaluation;

static int evaluate(lua_State *L) {
    const Evaluation *evaluation = lua_touserdata(L, 1);
    load(L, evaluation->expression->bytecode, evaluation->expression->size, OW_CHUNK_EXPRESSION, "b");
    lua_call(L, 0, 1);
    ow_read_numbers(L, 2, "the result", evaluation->result);
    return 0;
}

bool ow_expression_evaluate(OwExpression *expression, const OwLuaFrame *frame, OwLuaValue *result, OwLuaReads *reads,
                            OwErrors *errors) {
    const OwScript *script = expression->script;
    Machine *machine = script->machine;
    if (has_given_up(script->lua, errors)) return false;
    if (reads && script->has_update) reads->time = true;
    Evaluation evaluation = {expression, result};
    OwRun run = new_run(script, OW_RUN_EXPRESSION, frame, reads);
    run.place = expression->place;
    run.subject = expression->subject;
    run.seed = expression->seed;

    if (!expression->writes && ow_heap_size(machine->heap) > LARGEST_COPIED_HEAP) {
        OwRun trial = run;
        if (run_read_only(machine, &trial, evaluate, &evaluation)) return true;
        if (trial.stop != OW_STOP_WRITE) return fail(script->lua, machine, &trial, errors);
        expression->writes = true;
    }
    if (!machine->latest_is_current) ow_heap_save(machine->heap, machine->latest);
    machine->latest_is_current = true;
    bool done = ow_run(machine->L, &run, evaluate, &evaluation) || fail(script->lua, machine, &run, errors);
    ow_heap_restore(machine->heap, machine->latest);
    return done;
}

bool ow_expression_refuse(const OwExpression *expression, const char *reason, OwErrors *errors) {
    return ow_error(errors, expression->place, "%s: %s", expression->subject, reason);
}

bool ow_script_has_update(const OwScript *script) {
    return script->has_update;
}

static int update(lua_State *L) {
    lua_getglobal(L, "update");
    lua_pushnumber(L, *(const double *)lua_touserdata(L, 1));
    lua_call(L, 1, 0);
    return 0;
}

bool ow_script_update(OwScript *script, const OwLuaFrame *frame, double dt, OwErrors *errors) {
    if (!script->has_update) return true;
    if (has_given_up(script->lua, errors)) return false;
    Machine *machine = script->machine;
    machine->latest_is_current = false;
    machine->was_updated = true;
    OwRun run = new_run(script, OW_RUN_UPDATE, frame, NULL);
    run.subject = "update";
    return ow_run(machine->L, &run, update, &dt) || fail(script->lua, machine, &run, errors);
}

void ow_lua_rewind(OwLua *lua) {
    for (guint i = 0; i < lua->machines->len; i++) {
        Machine *machine = lua->machines->pdata[i];
        if (!machine->was_updated) continue;
        ow_heap_restore(machine->heap, machine->first);
        machine->latest_is_current = machine->was_updated = false;
    }
}

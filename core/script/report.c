// Lua's errors, moved to the user's own file and line.
#include "script/run.h"

#include "base/limits.h"

#include <string.h>

static void offer_keys(lua_State *L, OwSpelling *spelling) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) ow_spelling_offer(spelling, lua_tostring(L, -2));
}

// Pushes the global's value, without calling the metamethod that serves t and frame.
static int push_global(lua_State *L, const char *name) {
    lua_pushglobaltable(L);
    lua_pushstring(L, name);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type;
}

static bool has_field(lua_State *L, const char *table, const char *name) {
    int top = lua_gettop(L);
    bool found = push_global(L, table) == LUA_TTABLE && lua_pushstring(L, name) && lua_rawget(L, -2) != LUA_TNIL;
    lua_settop(L, top);
    return found;
}

static const char *const LIBRARIES[] = {"ease", "math", "string", "table", NULL};

const char *ow_report_global_hint(lua_State *L, const char *name) {
    static const char *const withheld[] = {"io",      "os",   "debug",    "package", "coroutine",      "utf8",
                                           "require", "load", "loadfile", "dofile",  "collectgarbage", "xpcall",
                                           NULL};
    if (g_strv_contains(withheld, name)) return lua_pushstring(L, "; a graph's Lua is sandboxed and does not have it");
    if (g_hash_table_contains(ow_run_of(L)->params->positions, name))
        return lua_pushfstring(L, "; did you mean \"params.%s\"?", name);
    if (g_str_equal(name, "time")) return lua_pushstring(L, "; did you mean \"t\"?");
    for (const char *const *library = LIBRARIES; *library; library++)
        if (has_field(L, *library, name)) return lua_pushfstring(L, "; did you mean \"%s.%s\"?", *library, name);
    OwSpelling spelling = {.typed = name};
    ow_spelling_offer(&spelling, "t");
    ow_spelling_offer(&spelling, "frame");
    lua_pushglobaltable(L);
    offer_keys(L, &spelling);
    lua_pop(L, 1);
    return lua_pushstring(L, ow_spelling_hint(&spelling));
}

static const char *field_hint(lua_State *L, const char *name) {
    OwSpelling spelling = {.typed = name};
    for (const char *const *library = LIBRARIES; *library; library++)
        if (push_global(L, *library) == LUA_TTABLE) offer_keys(L, &spelling);
    return lua_pushstring(L, spelling.best && !g_str_equal(spelling.best, name) ? ow_spelling_hint(&spelling) : "");
}

// Pushes the name that `message` quotes after `lead`, or returns NULL.
static const char *quoted_name(lua_State *L, const char *message, const char *lead) {
    const char *name = strstr(message, lead);
    return name ? lua_pushlstring(L, name + strlen(lead), strcspn(name + strlen(lead), "'")) : NULL;
}

static const char *hint_for(lua_State *L, const char *message) {
    const char *global = quoted_name(L, message, "a nil value (global '");
    if (global) return ow_report_global_hint(L, global);
    const char *field = quoted_name(L, message, "call a nil value (field '");
    if (field) return field_hint(L, field);
    if (g_str_has_suffix(message, "near '!'")) return "; Lua writes ~= and not";
    if (g_str_has_suffix(message, "near '&'") || g_str_has_suffix(message, "near '|'")) return "; Lua writes and, or";
    return g_str_has_suffix(message, "symbol near '['") ? "; Lua writes a list as {1, 2}" : "";
}

// The message after its "chunk:line: ", if that chunk starts it.
static const char *skip_position(const char *message, const char *chunk, int *line) {
    size_t length = strlen(chunk + 1);
    if (strncmp(message, chunk + 1, length) != 0 || message[length] != ':') return message;
    char *end;
    gint64 number = g_ascii_strtoll(message + length + 1, &end, 10);
    if (!g_str_has_prefix(end, ": ")) return message;
    if (line) *line = (int)number;
    return end + 2;
}

// Finds the user's innermost frame. Returns the name by which it called the library, if it did.
static const char *find_user_frame(lua_State *L, OwRun *run) {
    const char *library_function = NULL;
    lua_Debug frame;
    for (int level = 0; level < 100 && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sln", &frame);
        if (g_str_equal(frame.source, OW_CHUNK_LIBRARY)) library_function = frame.name;
        if (!g_str_equal(frame.source, OW_CHUNK_SCRIPT)) continue;
        run->error_line = frame.currentline;
        break;
    }
    return library_function;
}

int ow_report_handler(lua_State *L) {
    OwRun *run = ow_run_of(L);
    const char *function = find_user_frame(L, run);
    if (run->stop) return 1;
    const char *message = skip_position(ow_push_text(L, 1), OW_CHUNK_SCRIPT, &run->error_line);
    message = skip_position(skip_position(message, OW_CHUNK_EXPRESSION, NULL), OW_CHUNK_LIBRARY, NULL);
    const char *hint = hint_for(L, message);
    lua_pushfstring(L, "%s%s%s%s", function ? function : "", function ? ": " : "", message, hint);
    return 1;
}

bool ow_report_failure(lua_State *L, const OwRun *run, OwErrors *errors) {
    OwPlace place = run->source && run->error_line > 0 ? ow_place_of_line(run->source, run->error_line) : run->place;
    const char *subject = run->subject ? run->subject : "", *colon = run->subject ? ": " : "";
    if (run->stop == OW_STOP_TIME)
        return ow_error(errors, place,
                        "%s%sLua was stopped at the time limit of %d ms; is there a loop that never ends?", subject,
                        colon, OW_MAX_LUA_MILLISECONDS);
    if (run->stop == OW_STOP_MEMORY)
        return ow_error(errors, place, "%s%sLua is over its memory limit of %d MB in all, or %d MB for one string",
                        subject, colon, OW_MAX_LUA_BYTES >> 20, OW_MAX_LUA_STRING_BYTES >> 20);
    return ow_error(errors, place, "%s%s%.500s", subject, colon,
                    lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "Lua failed");
}

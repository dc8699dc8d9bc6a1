#include "app/preview/write_back.h"

#include "base/draft.h"
#include "base/files.h"
#include "base/limits.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

enum { MOST_TRIES = 5 };

// The new text, made by copying the old up to each edit.
typedef struct {
    const OwText *old;
    GString *out;
    size_t copied;
} Splicer;

void ow_append_number(GString *out, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number + 0.0);
    g_string_append(out, g_ascii_strtod(text, NULL) == number ? text : g_ascii_dtostr(text, sizeof text, number));
}

void ow_append_color(GString *out, const double rgba[4], bool with_alpha) {
    g_string_append_c(out, '#');
    for (int i = 0; i < (with_alpha || rgba[3] != 1 ? 4 : 3); i++)
        g_string_append_printf(out, "%02x", (unsigned)lround(CLAMP(rgba[i], 0, 1) * 255));
}

static const OwJson *default_of(const OwJson *param) {
    bool is_bare = !param || param->kind != OW_JSON_OBJECT || ow_json_get(param, "keys");
    return is_bare ? param : ow_json_get(param, "default");
}

static const char *spelling_of(OwArena *arena, const OwJson *json) {
    if (!json) return NULL;
    return ow_arena_string(arena, json->place.text->bytes + json->place.offset, json->end - json->place.offset);
}

const char *ow_written_default(OwArena *arena, const OwJson *graph, const char *name) {
    return spelling_of(arena, default_of(ow_json_get(ow_json_get(graph, "params"), name)));
}

// Leaves out the old text from `start` to `end`, and returns where its replacement goes.
static GString *cut(Splicer *splicer, size_t start, size_t end) {
    g_string_append_len(splicer->out, splicer->old->bytes + splicer->copied, (gssize)(start - splicer->copied));
    splicer->copied = end;
    return splicer->out;
}

// A path from the working folder becomes one from the graph's folder.
static char *path_from_graph(const char *graph, const char *path) {
    g_autofree char *folder = g_path_get_dirname(graph), *real_folder = realpath(folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *parent = g_path_get_dirname(absolute);
    g_autofree char *real_parent = realpath(parent, NULL), *name = g_path_get_basename(absolute);
    if (!real_folder || !real_parent) return g_steal_pointer(&absolute);
    g_autofree char *from = g_build_filename(real_folder, "/", NULL), *to = g_build_filename(real_parent, name, NULL);
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') common = i + 1;
    if (common <= 1) return g_steal_pointer(&absolute);
    GString *relative = g_string_new("");
    for (const char *c = from + common; *c; c++)
        if (*c == '/') g_string_append(relative, "../");
    return g_string_free(g_string_append(relative, to + common), FALSE);
}

static void append_text(GString *out, const OwParam *param, const char *graph) {
    bool is_path = param->type == OW_PARAM_FILE && *param->text;
    g_autofree char *text = is_path ? path_from_graph(graph, param->text) : g_strdup(param->text);
    g_autofree char *literal = g_strconcat(*text == '@' ? "@" : "", text, NULL); // one @ would make a wire
    cJSON *json = cJSON_CreateString(literal);
    char *quoted = cJSON_PrintUnformatted(json);
    g_string_append(out, quoted);
    cJSON_free(quoted);
    cJSON_Delete(json);
}

static bool fits_hex(const double *rgba) {
    for (int i = 0; i < 4; i++)
        if (rgba[i] < 0 || rgba[i] > 1 || fabs(rgba[i] * 255 - round(rgba[i] * 255)) > 1e-6) return false;
    return true;
}

// A colour keeps the old one's digits of alpha and its case.
static void append_hex(GString *out, const double *rgba, const char *old) {
    size_t start = g_string_append_c(out, '"')->len;
    ow_append_color(out, rgba, strlen(old) == 5 || strlen(old) == 9);
    for (size_t i = start; strpbrk(old, "ABCDEF") && i < out->len; i++) out->str[i] = g_ascii_toupper(out->str[i]);
    g_string_append_c(out, '"');
}

static void append_value(GString *out, const OwParam *param, const OwJson *old, const char *graph) {
    bool was_text = old && old->kind == OW_JSON_STRING;
    if (!param->count) {
        append_text(out, param, graph);
    } else if (param->type == OW_PARAM_BOOL) {
        g_string_append(out, param->value[0] != 0 ? "true" : "false");
    } else if (param->type == OW_PARAM_COLOR && fits_hex(param->value)) {
        append_hex(out, param->value, was_text ? old->string : "");
    } else {
        for (int i = 0; i < param->count; i++)
            ow_append_number(g_string_append(out, i ? ", " : param->count > 1 ? "[" : ""), param->value[i]);
        if (param->count > 1) g_string_append_c(out, ']');
    }
}

// A list is edited number by number, so that its layout and comments stay.
static void splice_list(Splicer *splicer, const OwParam *param, const OwJson *list) {
    for (int i = 0; i < list->count; i++) {
        const OwJson *item = &list->items[i];
        if (item->number != param->value[i])
            ow_append_number(cut(splicer, item->place.offset, item->end), param->value[i]);
    }
    size_t end = list->items[list->count - 1].end;
    if (list->count < param->count && param->value[3] != 1)
        ow_append_number(g_string_append(cut(splicer, end, end), ", "), param->value[3]);
}

static void splice(Splicer *splicer, const OwParam *param, const OwJson *json) {
    const OwJson *old = default_of(json);
    if (!old) {
        size_t end = json->items[json->count - 1].end;
        append_value(g_string_append(cut(splicer, end, end), ", \"default\": "), param, NULL, splicer->old->path);
    } else if (old->kind == OW_JSON_ARRAY && param->count > 1 &&
               (old->count == param->count || (old->count == 3 && param->count == 4))) {
        splice_list(splicer, param, old);
    } else {
        append_value(cut(splicer, old->place.offset, old->end), param, old, splicer->old->path);
    }
}

// Appends the edited file to `out`, and returns as ow_write_back does.
static int edit(const char *path, GBytes *file, const OwValueEdit *edits, int count, GString *out, GError **error) {
    g_autoptr(OwArena) arena = ow_arena_new();
    g_autoptr(OwErrors) errors = ow_errors_new();
    const char *bytes = g_bytes_get_data(file, NULL);
    const OwText *text = ow_text_new(arena, path, bytes, g_bytes_get_size(file), error);
    const OwJson *graph = text ? ow_json_parse(arena, text, 0, text->length, errors) : NULL;
    if (text && !graph) ow_fail(error, "%s has an error; mend that first", path);
    if (!graph) return -1;
    g_string_append_len(out, bytes, (gssize)(g_bytes_get_size(file) - text->length)); // its byte order mark
    Splicer splicer = {text, out, 0};
    int written = 0;
    const OwJson *params = ow_json_get(graph, "params");
    OW_JSON_EACH (json, params) {
        for (const OwValueEdit *next = edits; next < edits + count; next++) {
            if (g_strcmp0(next->param->name, json->key) != 0 || (!default_of(json) && !json->count) ||
                g_strcmp0(next->written, spelling_of(arena, default_of(json))) != 0)
                continue;
            splice(&splicer, next->param, json);
            written++;
        }
    }
    cut(&splicer, text->length, text->length);
    if (g_utf8_validate_len(out->str, out->len, NULL)) return written;
    ow_fail(error, "%s: a value is not UTF-8 text, so a graph cannot hold it", path);
    return -1;
}

int ow_write_back(const char *path, const OwValueEdit *edits, int count, GError **error) {
    for (int try = 0; try < MOST_TRIES; try++) {
        g_autoptr(GBytes) before = ow_file_read(path, OW_MAX_TEXT_BYTES, NULL, error);
        g_autoptr(GString) text = g_string_new("");
        int written = before ? edit(path, before, edits, count, text, error) : -1;
        if (written <= 0) return written;
        g_autoptr(OwDraft) draft = ow_draft_new(path, error);
        if (!draft || !ow_draft_write(draft, text->str, text->len, error)) return -1;
        // An editor may have saved meanwhile; then the values go into its version.
        g_autoptr(GBytes) now = ow_file_read(path, OW_MAX_TEXT_BYTES, NULL, NULL);
        if (now && g_bytes_equal(before, now)) return ow_draft_commit(draft, error) ? written : -1;
    }
    ow_fail(error, "%s keeps changing, so it was left as it is", path);
    return -1;
}

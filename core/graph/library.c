// Finds node types: the built-in ones, and users' files.
#include "graph/graph.h"

#include "base/embedded.h"
#include "base/limits.h"
#include "graph/import.h"

typedef const OwNodeType *(*Reader)(OwLibrary *library, const OwText *text, const char *name);

static const struct {
    const char *ending;
    Reader read;
} READERS[] = {{".json", ow_graph_read}, {".glsl", ow_node_file_read}, {".fs", ow_isf_read}};

// Built-in subgraphs are made of these; the catalogue leaves them out.
static const char PARTS_FOLDER[] = "nodes/parts/";

OwLibrary *ow_library_new(OwArena *arena, OwWatch *watch, OwErrors *errors) {
    OwLibrary library = {
        .arena = arena, .errors = errors, .watch = watch, .types = ow_arena_table(arena, g_str_hash, g_str_equal)};
    return ow_arena_copy(arena, &library, sizeof library);
}

const OwOutline *ow_library_shared(OwLibrary *library) {
    if (library->shared.names) return &library->shared;
    for (const OwText *file = ow_embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "shaders/") && strchr(file->path, '/') == strrchr(file->path, '/'))
            ow_outline_add(library->arena, &library->shared, ow_tokenize(library->arena, file, 0, file->length));
    return &library->shared;
}

static const char *stem_of(OwArena *arena, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return ow_arena_string(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

const char *ow_library_builtin_name(OwArena *arena, int index) {
    for (const OwText *file = ow_embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "nodes/") && !g_str_has_prefix(file->path, PARTS_FOLDER) && index-- == 0)
            return stem_of(arena, file->path);
    return NULL;
}

static const OwText *find_builtin(const char *name) {
    size_t length = strlen(name);
    for (const OwText *file = ow_embedded_files; file->path; file++) {
        const char *stem = strrchr(file->path, '/') + 1;
        if (g_str_has_prefix(file->path, "nodes/") && !strncmp(stem, name, length) && stem[length] == '.') return file;
    }
    return NULL;
}

static Reader reader_for(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++)
        if (ow_path_ends_in(path, READERS[i].ending)) return READERS[i].read;
    return NULL;
}

static const OwNodeType *read_builtin(OwLibrary *library, const char *name, OwPlace place) {
    const OwNodeType *known = g_hash_table_lookup(library->types, name);
    const OwText *file = known ? NULL : find_builtin(name);
    if (!known && !file) {
        OwSpelling spelling = {.typed = name};
        const char *other;
        for (int i = 0; ow_errors_count(library->errors) < 32 && (other = ow_library_builtin_name(library->arena, i));
             i++)
            ow_spelling_offer(&spelling, other);
        ow_error(library->errors, place, "unknown node type \"%s\"%s", name,
                 spelling.best ? ow_spelling_hint(&spelling) : "; `orbweave nodes` lists them");
    }
    if (!file) return known;
    OwNodeType *type = (OwNodeType *)reader_for(file->path)(library, file, stem_of(library->arena, file->path));
    if (!type) return NULL;
    const char *folder = strchr(file->path, '/') + 1;
    type->category = ow_arena_string(library->arena, folder, strcspn(folder, "/"));
    g_hash_table_insert(library->types, (void *)type->name, type);
    return type;
}

static bool may_read(OwLibrary *library, const char *key, OwPlace place) {
    OW_EACH (first, library->reading) {
        if (!g_str_equal(library->reading.items[first], key)) continue;
        g_autoptr(GString) chain = g_string_new("");
        for (int i = first; i < library->reading.count; i++)
            g_string_append_printf(chain, "%s -> ", strrchr(library->reading.items[i], G_DIR_SEPARATOR) + 1);
        return ow_error(library->errors, place, "a graph includes itself, in a cycle: %s%s", chain->str,
                        strrchr(key, G_DIR_SEPARATOR) + 1);
    }
    return library->reading.count <= OW_MAX_SUBGRAPH_DEPTH ||
           ow_error(library->errors, place, "subgraphs nest deeper than the limit of %d", OW_MAX_SUBGRAPH_DEPTH);
}

static const OwNodeType *read_file(OwLibrary *library, Reader read, const char *path, const char *content,
                                   OwPlace place) {
    OwArena *arena = library->arena;
    char *key = ow_arena_defer(arena, g_canonicalize_filename(path, NULL), g_free);
    if (g_hash_table_contains(library->types, key)) return g_hash_table_lookup(library->types, key);
    if (!may_read(library, key, place)) return NULL;

    g_autoptr(GError) error = NULL;
    const OwText *text = content ? ow_text_new(arena, path, content, strlen(content), &error)
                                 : ow_text_read(arena, path, library->watch, &error);
    if (!text) ow_error(library->errors, place, "%s", error->message);
    OW_PUSH(arena, library->reading, key);
    const OwNodeType *type = text ? read(library, text, stem_of(arena, path)) : NULL;
    library->reading.count--;
    g_hash_table_insert(library->types, key, (void *)type);
    return type;
}

const OwNodeType *ow_library_type(OwLibrary *library, const char *name, OwPlace place) {
    Reader read = reader_for(name);
    if (!read) return read_builtin(library, name, place);
    return read_file(library, read, ow_path_resolve(library->arena, place.text ? place.text->path : NULL, name), NULL,
                     place);
}

const OwGraph *ow_library_graph(OwLibrary *library, const char *path, const char *text) {
    const OwNodeType *type = read_file(library, ow_graph_read, path, text, (OwPlace){0});
    return type ? type->graph : NULL;
}

// Starts a project as a copy of a shipped graph, with every file that it names.
#include "app/command.h"
#include "app/schema.h"
#include "base/draft.h"
#include "base/files.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/program.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

static const char SCHEMA_NAME[] = "orbweave.schema.json";

static const OwOption OPTIONS[] = {
    {.name = "from", .value = "GRAPH", .doc = "Start from this shipped graph, such as orb, moon or sprite-baker"},
    {0},
};

typedef struct {
    const char *source; // NULL for the schema
    const char *name;   // in the new folder
    GBytes *content;
} File;

typedef struct {
    OwArena *arena;
    const char *shipped;  // the folder of graphs
    const char *original; // the graph that is copied
    const char *stem;     // of the new graph
    OW_LIST(File) files;  // the graph first
} Project;

static const char *keep(const Project *project, char *text) {
    return ow_arena_defer(project->arena, text, g_free);
}

static const char *stem_of(const Project *project, const char *path) {
    char *name = ow_arena_defer(project->arena, g_path_get_basename(path), g_free);
    if (ow_path_ends_in(name, ".json")) *strrchr(name, '.') = 0;
    return name;
}

// An installed program has them under its prefix. One that was only built has its source's.
static char *find_shipped_graphs(void) {
    g_autofree char *installed = ow_program_path("../share/orbweave/graphs", NULL);
    if (installed && g_file_test(installed, G_FILE_TEST_IS_DIR)) return g_steal_pointer(&installed);
    return g_canonicalize_filename("graphs", ORBWEAVE_SOURCE_FOLDER);
}

static void list_graphs(const char *folder, GPtrArray *paths) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (ow_path_ends_in(name, ".json")) g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *find_graph(const Project *project, const char *name, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_graphs(project->shipped, paths);
    list_graphs(ow_arena_printf(project->arena, "%s/gallery", project->shipped), paths);
    g_ptr_array_sort(paths, compare_paths);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < paths->len; i++) {
        const char *known = stem_of(project, paths->pdata[i]);
        if (!g_ascii_strcasecmp(known, stem_of(project, name))) return keep(project, g_strdup(paths->pdata[i]));
        g_string_append_printf(names, "%s%s", i ? ", " : "", known);
    }
    if (paths->len) ow_fail(error, "no shipped graph is called \"%s\"; there are %s", name, names->str);
    if (!paths->len) ow_fail(error, "%s: the shipped graphs are not here; install Orbweave again", project->shipped);
    return NULL;
}

// NULL when it lies outside.
static const char *path_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && G_IS_DIR_SEPARATOR(path[length]) ? path + length + 1 : NULL;
}

// Returns the file's name in the project. Those from outside the graphs' folder, such as scripts, lie at its top.
static const char *add_file(Project *project, const char *source, const char *name) {
    OW_EACH (i, project->files)
        if (!g_strcmp0(project->files.items[i].source, source)) return project->files.items[i].name;
    if (!name) name = path_within(source, keep(project, g_path_get_dirname(project->original)));
    if (!name) name = path_within(source, project->shipped);
    if (!name) name = keep(project, g_path_get_basename(source));
    OW_EACH (i, project->files)
        if (g_str_equal(project->files.items[i].name, name)) name = ow_arena_printf(project->arena, "base-%s", name);
    OW_PUSH(project->arena, project->files, (File){source, name, NULL});
    return name;
}

// Where a string of the graph `file` must lead in the project; NULL when it is no path.
static const char *follow(Project *project, int file, const OwJson *json) {
    if (!g_strcmp0(json->key, "$schema")) return SCHEMA_NAME;
    const char *written = ow_path_resolve(project->arena, json->place.text->path, json->string);
    const char *source = keep(project, g_canonicalize_filename(written, NULL));
    if (!g_file_test(source, G_FILE_TEST_IS_REGULAR)) return NULL;
    bool is_own_script = file == 0 && !g_strcmp0(json->key, "script");
    return add_file(project, source, is_own_script ? ow_arena_printf(project->arena, "%s.lua", project->stem) : NULL);
}

// Appends the text from `*copied` to the last path in `json`, with each path leading to its copy.
static void repoint(Project *project, int file, const OwJson *json, GString *out, size_t *copied) {
    OW_JSON_EACH (item, json) repoint(project, file, item, out, copied);
    const char *name = json->kind == OW_JSON_STRING ? follow(project, file, json) : NULL;
    if (!name) return;
    for (const char *c = project->files.items[file].name; *c; c++)
        if (*c == '/') name = ow_arena_printf(project->arena, "../%s", name);
    cJSON *path = ow_arena_defer(project->arena, cJSON_CreateString(name), (GDestroyNotify)cJSON_Delete);
    g_string_append_len(out, json->place.text->bytes + *copied, (gssize)(json->place.offset - *copied));
    g_string_append(out, ow_arena_defer(project->arena, cJSON_PrintUnformatted(path), cJSON_free));
    *copied = json->end;
}

static GBytes *read_graph(Project *project, int file, GError **error) {
    g_autoptr(OwErrors) errors = ow_errors_new();
    const OwText *text = ow_text_read(project->arena, project->files.items[file].source, NULL, error);
    const OwJson *json = text ? ow_json_parse(project->arena, text, 0, text->length, errors) : NULL;
    if (text && !json) ow_fail(error, "%s", ow_errors_text(errors));
    if (!json) return NULL;
    GString *out = g_string_new("");
    size_t copied = 0;
    repoint(project, file, json, out, &copied);
    return g_string_free_to_bytes(g_string_append(out, text->bytes + copied));
}

// Reading a graph adds to the list.
static bool read_files(Project *project, GError **error) {
    OW_EACH (i, project->files) {
        const char *source = project->files.items[i].source;
        char *schema = source ? NULL : ow_schema_text(error);
        GBytes *content = !source ? (schema ? g_bytes_new_take(schema, strlen(schema)) : NULL)
                          : ow_path_ends_in(source, ".json") ? read_graph(project, i, error)
                                                             : ow_file_read(source, OW_MAX_ASSET_BYTES, NULL, error);
        if (!content) return false;
        project->files.items[i].content = ow_arena_defer(project->arena, content, (GDestroyNotify)g_bytes_unref);
    }
    return true;
}

// Nothing is replaced, and nothing takes its name until all is written. An equal asset or any schema is shared.
static bool write_files(const Project *project, const char *folder, GError **error) {
    OW_LIST(const char *) paths = {0};
    OW_EACH (i, project->files) {
        const File *file = &project->files.items[i];
        const char *path = keep(project, g_build_filename(folder, file->name, NULL));
        bool is_taken = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
        g_autoptr(GBytes) old = is_taken && i ? ow_file_read(path, OW_MAX_ASSET_BYTES, NULL, NULL) : NULL;
        if (is_taken && file->source && !(old && g_bytes_equal(old, file->content)))
            return ow_fail(error, "%s: this is there already, so nothing was written; choose another name", path);
        OW_PUSH(project->arena, paths, is_taken ? NULL : path);
    }
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)ow_draft_free);
    OW_EACH (i, paths) {
        if (!paths.items[i]) continue;
        OwDraft *draft = ow_draft_new(paths.items[i], error);
        GBytes *content = project->files.items[i].content;
        g_ptr_array_add(drafts, draft);
        if (!draft || !ow_draft_write(draft, g_bytes_get_data(content, NULL), g_bytes_get_size(content), error))
            return false;
    }
    for (guint i = drafts->len; i-- > 0;)
        if (!ow_draft_commit(drafts->pdata[i], error)) return false;
    return true;
}

static bool start_project(const OwArguments *arguments, GError **error) {
    const char *name = ow_operand(arguments, 0), *from = ow_option(arguments, "from");
    if (!*name || !g_utf8_validate(name, -1, NULL) || strchr(name, '\\'))
        return ow_fail_usage(error, "NAME must be UTF-8 text, with no backslash");
    g_autoptr(OwArena) arena = ow_arena_new();
    Project project = {.arena = arena};
    project.shipped = keep(&project, find_shipped_graphs());
    project.stem = stem_of(&project, keep(&project, g_canonicalize_filename(name, NULL)));
    if (*project.stem == '@') return ow_fail_usage(error, "NAME cannot start with @, which marks a wire");
    project.original = find_graph(&project, from ? from : "starter", error);
    if (!project.original) return false;
    bool names_file = ow_path_ends_in(name, ".json");
    const char *folder = names_file ? keep(&project, g_path_get_dirname(name)) : name;
    const char *graph =
        names_file ? keep(&project, g_path_get_basename(name)) : ow_arena_printf(arena, "%s.json", project.stem);
    add_file(&project, project.original, graph);
    OW_PUSH(arena, project.files, (File){.name = SCHEMA_NAME});
    if (!read_files(&project, error) || !write_files(&project, folder, error)) return false;
    const char *path = names_file ? name : keep(&project, g_build_filename(folder, graph, NULL));
    bool is_plain = !strpbrk(path, " \t\n'\"$&;|<>()*?[]{}#~!`");
    printf("Wrote %s. Watch it as you edit:\n  orbweave preview %s\n", path,
           is_plain ? path : keep(&project, g_shell_quote(path)));
    return true;
}

const OwCommand ow_new_command = {
    .name = "new",
    .usage = "NAME [--from GRAPH]",
    .summary = "Write a working graph and script to start from",
    .details = "It makes the folder NAME, with NAME.json, its script, its assets and a schema for your editor.\n"
               "A NAME that ends in .json is the graph itself, and the rest goes beside it. Nothing is overwritten.",
    .examples = "orbweave new spark\n"
                "orbweave new mana --from orb\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS},
    .run = start_project,
};

#include "app/bake_files.h"

#include "base/draft.h"
#include "base/limits.h"

#include <string.h>

enum { LONGEST_LAYER_NAME = 32 };

typedef OW_LIST(const char *) Paths;

struct OwSheetFiles {
    OwArena *arena;
    OwSheetFileOptions options;
    OwProducts *products;
    const char *stem, *ending, *godot;
    Paths pictures, descriptions;
    GHashTable *claimed; // in one case, as some file systems see them
    OW_LIST(OwDraft *) drafts;
};

// A name from a graph becomes part of a file's name, and never a way to another folder.
static const char *layer_suffix(const OwSheetFiles *files, int layer) {
    GString *suffix = g_string_new("");
    const char *name = layer ? files->options.layers[layer] : "";
    for (int length = 0; *name && length < LONGEST_LAYER_NAME; name = g_utf8_next_char(name), length++) {
        gunichar character = g_utf8_get_char(name);
        g_string_append_unichar(suffix, g_unichar_isalnum(character) || character == '-' ? character : '_');
    }
    if (layer) g_string_prepend_c(suffix, '-');
    return ow_arena_defer(files->arena, g_string_free(suffix, FALSE), g_free);
}

static bool claim(OwSheetFiles *files, const char *path, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    if (!g_hash_table_add(files->claimed, ow_arena_defer(files->arena, g_utf8_casefold(valid, -1), g_free)))
        return ow_fail(error, "%s: two outputs would share this file; rename one of them in the graph", path);
    return ow_products_claim(files->products, path, error);
}

// The user named only the picture, and "fire.png" may well lie beside a graph called "fire.json".
static bool check_is_sheet(const char *path, GError **error) {
    g_autoptr(GMappedFile) old =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!old || !g_mapped_file_get_length(old)) return true;
    const char *text = g_mapped_file_get_contents(old);
    gssize length = (gssize)g_mapped_file_get_length(old);
    return (g_strstr_len(text, length, "\"sourceSize\"") && g_strstr_len(text, length, "\"meta\"")) ||
           ow_fail(error, "%s: the sheet's JSON would overwrite this file, which is not a sheet; choose another name",
                   path);
}

static bool claim_page(OwSheetFiles *files, GError **error) {
    int page = files->descriptions.count;
    if ((page + 1) * (files->options.layer_count + 1) > OW_MAX_SHEET_FILES)
        return ow_fail(error, "%s%s: the sheet needs more than the limit of %d files; bake less, or raise --max-size",
                       files->stem, files->ending, OW_MAX_SHEET_FILES);
    const char *stem = page ? ow_arena_printf(files->arena, "%s-page%d", files->stem, page + 1) : files->stem;
    for (int layer = 0; layer < files->options.layer_count; layer++) {
        const char *path = ow_arena_printf(files->arena, "%s%s%s", stem, layer_suffix(files, layer), files->ending);
        if (!claim(files, path, error)) return false;
        OW_PUSH(files->arena, files->pictures, path);
    }
    const char *path = ow_arena_printf(files->arena, "%s.json", stem);
    OW_PUSH(files->arena, files->descriptions, path);
    return claim(files, path, error) && check_is_sheet(path, error);
}

OwSheetFiles *ow_sheet_files_new(const OwSheetFileOptions *options, OwProducts *products, GError **error) {
    OwArena *arena = ow_arena_new();
    g_autoptr(OwSheetFiles) files = OW_NEW(arena, OwSheetFiles);
    const char *ending = strrchr(options->path, '.');
    *files = (OwSheetFiles){.arena = arena,
                            .options = *options,
                            .products = products,
                            .stem = ow_arena_string(arena, options->path, (size_t)(ending - options->path)),
                            .ending = ow_arena_string(arena, ending, strlen(ending)),
                            .claimed = ow_arena_table(arena, g_str_hash, g_str_equal)};
    if (options->has_godot) files->godot = ow_arena_printf(arena, "%s.tres", files->stem);
    bool is_claimed = claim_page(files, error) && (!files->godot || claim(files, files->godot, error));
    return is_claimed ? g_steal_pointer(&files) : NULL;
}

void ow_sheet_files_free(OwSheetFiles *files) {
    if (files) ow_arena_free(files->arena);
}

static bool write_draft(OwSheetFiles *files, const char *path, const void *bytes, size_t size, GError **error) {
    OwDraft *draft = ow_draft_new(path, error);
    if (!draft) return false;
    OW_PUSH(files->arena, files->drafts, ow_arena_defer(files->arena, draft, (GDestroyNotify)ow_draft_free));
    return ow_draft_write(draft, bytes, size, error);
}

bool ow_sheet_files_write_page(void *context, int page, int layer, const OwImage *picture, GError **error) {
    OwSheetFiles *files = context;
    if (page == files->descriptions.count && !claim_page(files, error)) return false;
    g_autoptr(GBytes) png = ow_image_to_png(picture, files->options.compression);
    return write_draft(files, files->pictures.items[page * files->options.layer_count + layer],
                       g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

static const char *const *base_names(OwArena *arena, Paths paths) {
    const char **names = OW_NEW_ARRAY(arena, const char *, paths.count);
    OW_EACH (i, paths) names[i] = ow_arena_defer(arena, g_path_get_basename(paths.items[i]), g_free);
    return names;
}

bool ow_sheet_files_commit(OwSheetFiles *files, const OwSheet *sheet, GError **error) {
    OwSheetNames names = {files->options.layers, base_names(files->arena, files->pictures),
                          base_names(files->arena, files->descriptions)};
    OW_EACH (page, sheet->pages) {
        g_autofree char *json = ow_sheet_json(sheet, page, &names);
        if (!write_draft(files, files->descriptions.items[page], json, strlen(json), error)) return false;
    }
    g_autofree char *godot = files->godot ? ow_sheet_godot(sheet, &names) : NULL;
    if (godot && !write_draft(files, files->godot, godot, strlen(godot), error)) return false;
    OW_EACH (i, files->drafts)
        if (!ow_draft_commit(files->drafts.items[i], error)) return false;
    return true;
}

#include "model/names.h"

#include <string.h>

enum { MOST_LISTED = 8 };
static const char *const KIND_NAMES[] = {"clip", "mesh", "bone"};

typedef struct {
    const OwModel *model;
    OwNameKind kind;
    int count;
    bool *is_chosen;
    OwArena *arena;
    OwChoice *choice;
} Search;

static const char *name_at(const Search *search, int index) {
    const OwModel *model = search->model;
    return search->kind == OW_NAMES_CLIPS    ? model->clips.items[index].name
           : search->kind == OW_NAMES_MESHES ? model->meshes.items[index]
                                             : model->nodes.items[index].name;
}

static bool is_offered(const Search *search, int index) {
    return search->kind != OW_NAMES_BONES || search->model->nodes.items[index].is_bone;
}

static void take(Search *search, int index) {
    if (!search->is_chosen[index]) OW_PUSH(search->arena, *search->choice, index);
    search->is_chosen[index] = true;
}

static bool take_exact(Search *search, const char *name) {
    bool found = false;
    for (int i = 0; i < search->count; i++) {
        bool is_prop = search->kind == OW_NAMES_MESHES && i >= search->model->first_prop_mesh;
        if (!g_str_equal(name, name_at(search, i)) && !(is_prop && g_str_equal(name, "prop"))) continue;
        take(search, i);
        found = true;
    }
    return found;
}

// In any case, and with or without the prefix that tools add, as in "Armature|Walk" and "mixamorig:Hips".
static bool take_matching(Search *search, const char *pattern) {
    g_autofree char *valid = g_utf8_make_valid(pattern, -1), *folded = g_utf8_casefold(valid, -1);
    g_autoptr(GPatternSpec) spec = g_pattern_spec_new(folded);
    bool found = false;
    for (int i = 0; i < search->count; i++) {
        g_autofree char *name = g_utf8_casefold(name_at(search, i), -1);
        const char *tail = name + strlen(name);
        while (tail > name && tail[-1] != '|' && tail[-1] != ':') tail--;
        if (!is_offered(search, i) ||
            !(g_pattern_spec_match_string(spec, name) || g_pattern_spec_match_string(spec, tail)))
            continue;
        take(search, i);
        found = true;
    }
    return found;
}

static bool report(const Search *search, const char *input, const char *typed, GError **error) {
    OwSpelling spelling = {.typed = typed};
    g_autoptr(GString) known = g_string_new("");
    for (int i = 0, listed = 0; i < search->count; i++) {
        if (!is_offered(search, i)) continue;
        ow_spelling_offer(&spelling, name_at(search, i));
        if (listed < MOST_LISTED)
            g_string_append_printf(known, "%s\"%s\"", listed ? ", " : "; it has ", name_at(search, i));
        if (listed++ == MOST_LISTED) g_string_append(known, " and more, which `orbweave inspect` lists");
    }
    return ow_fail(error, "%s: it has no %s \"%s\" for the input \"%s\"%s", search->model->path,
                   KIND_NAMES[search->kind], typed, input, spelling.best ? ow_spelling_hint(&spelling) : known->str);
}

bool ow_model_choose(const OwModel *model, OwNameKind kind, const char *input, const char *list, OwArena *arena,
                     OwChoice *choice, GError **error) {
    *choice = (OwChoice){0};
    if (!list || !*list) return true;
    int count = kind == OW_NAMES_CLIPS    ? model->clips.count
                : kind == OW_NAMES_MESHES ? model->meshes.count
                                          : model->nodes.count;
    g_autofree bool *is_chosen = g_new0(bool, count);
    Search search = {model, kind, count, is_chosen, arena, choice};
    // A name may itself hold a comma.
    if (take_exact(&search, list)) return true;
    g_auto(GStrv) entries = g_strsplit(list, ",", -1);
    for (char **entry = entries; *entry; entry++)
        if (*g_strstrip(*entry) && !take_exact(&search, *entry) && !take_matching(&search, *entry))
            return report(&search, input, *entry, error);
    return true;
}

bool ow_model_choose_one(const OwModel *model, OwNameKind kind, const char *input, const char *list, int *index,
                         GError **error) {
    g_autoptr(OwArena) arena = ow_arena_new();
    OwChoice choice;
    if (!ow_model_choose(model, kind, input, list, arena, &choice, error)) return false;
    if (choice.count > 1)
        return ow_fail(error, "%s: the input \"%s\" takes one %s, but \"%s\" names %d", model->path, input,
                       KIND_NAMES[kind], list, choice.count);
    if (choice.count) *index = choice.items[0];
    return true;
}

// Loads and compiles graphs, with no GL, in a scratch folder that holds a few files for them to name.
#pragma once

#include "fuzz.h"

#include "orbweave.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static char *scratch;

static void remove_scratch(void) {
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        g_remove(path);
    }
    g_rmdir(scratch);
}

static char *scratch_path(const char *name) {
    if (!scratch) {
        scratch = g_dir_make_tmp("orbweave-fuzz-XXXXXX", NULL);
        g_assert_true(scratch && atexit(remove_scratch) == 0);
    }
    return g_build_filename(scratch, name, NULL);
}

// NULL bytes remove the file.
static void put_file(const char *name, const void *bytes, size_t size) {
    g_autofree char *path = scratch_path(name);
    g_remove(path);
    if (bytes) g_assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

// A graph gives either an effect or an error.
static void load_graph(const char *text, bool no_optimize) {
    g_autofree char *path = scratch_path("graph.json");
    OwEffect *effect = ow_effect_load(&(OwEffectOptions){.path = path, .text = text, .no_optimize = no_optimize});
    const char *errors = ow_effect_errors(effect);
    g_assert_true(errors ? *errors && ow_effect_info(effect).passes == 0 : ow_effect_info(effect).frames > 0);
    ow_effect_free(effect);
}

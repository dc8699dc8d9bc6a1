// For tests that read files: a scratch folder, a holder of assets, and a seeded source of randomness.
#pragma once

#include "asset/assets.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stb_image_write.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    char *folder;
    OwArena *arena;
    OwAssets *assets;
    GRand *random;
    GError *error;
} Fixture;

static inline int set_up(void **state) {
    Fixture fixture = {g_dir_make_tmp("orbweave é-XXXXXX", NULL), ow_arena_new(), ow_assets_new(NULL),
                       g_rand_new_with_seed(1), NULL};
    *state = g_memdup2(&fixture, sizeof fixture);
    return !fixture.folder;
}

static inline const char *path_of(Fixture *f, const char *name) {
    return ow_arena_printf(f->arena, "%s/%s", f->folder, name);
}

static inline int tear_down(void **state) {
    g_autofree Fixture *f = *state;
    GDir *listing = g_dir_open(f->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) g_remove(path_of(f, name));
    g_dir_close(listing);
    g_rmdir(f->folder);
    g_free(f->folder);
    ow_arena_free(f->arena);
    ow_assets_free(f->assets);
    g_rand_free(f->random);
    g_clear_error(&f->error);
    return 0;
}

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static inline const char *write_bytes(Fixture *f, const char *name, const void *bytes, size_t size) {
    const char *path = path_of(f, name);
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static inline const char *write_text(Fixture *f, const char *name, const char *text) {
    return write_bytes(f, name, text, strlen(text));
}

static inline const char *write_png(Fixture *f, const char *name, int width, int height, const void *rgba) {
    const char *path = path_of(f, name);
    assert_true(stbi_write_png(path, width, height, 4, rgba, 0));
    return path;
}

static inline uint8_t *random_bytes(Fixture *f, size_t size) {
    uint8_t *bytes = ow_arena_alloc(f->arena, size);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)g_rand_int(f->random);
    return bytes;
}

// `result` came from a call that was given &f->error.
static inline void assert_refused(Fixture *f, const void *result, const char *reason) {
    assert_null(result);
    assert_non_null(f->error);
    if (!strstr(f->error->message, reason)) fail_msg("\"%s\" is not in \"%s\"", reason, f->error->message);
    g_clear_error(&f->error);
}

// Reading and watching files, and sharing what was made from them.
#include "asset/assets.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// The state of each test is the path of a file that does not exist yet.
static int make_path(void **state) {
    g_autofree char *folder = g_dir_make_tmp("orbweave-XXXXXX", NULL);
    *state = g_build_filename(folder, "é a.txt", NULL);
    return 0;
}

static int remove_path(void **state) {
    g_autofree char *path = *state;
    g_autofree char *folder = g_path_get_dirname(path);
    g_remove(path);
    return g_rmdir(folder);
}

static void save_by_rename(const char *path, const char *text) {
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

static void assert_refused(const char *path, size_t limit, const char *reason) {
    g_autoptr(GError) error = NULL;
    assert_null(ow_file_read(path, limit, NULL, &error));
    assert_true(g_str_has_prefix(error->message, path) && strstr(error->message, reason));
}

static void reading(void **state) {
    g_autoptr(OwArena) arena = ow_arena_new();
    assert_refused(*state, 9, "No such file");
    assert_refused(".", 9, "a folder");
    save_by_rename(*state, "");
    assert_string_equal(ow_text_read(arena, *state, NULL, NULL)->bytes, "");
    save_by_rename(*state, "\xef\xbb\xbfhi");
    assert_string_equal(ow_text_read(arena, *state, NULL, NULL)->bytes, "hi");
    assert_refused(*state, 4, "over the limit");
}

static void every_save_is_noticed(void **state) {
    for (int i = 0; i <= 20; i++) {
        g_autoptr(OwWatch) watch = ow_watch_new();
        ow_watch_add(watch, *state);
        assert_false(ow_watch_changed(watch));
        if (i < 20)
            save_by_rename(*state, i % 2 ? "a" : "b");
        else
            g_remove(*state);
        ow_watch_add(watch, *state);
        assert_true(ow_watch_changed(watch));
        assert_int_equal(ow_watch_count(watch), 1);
    }
}

static void *read_file(const void *path, OwAssets *assets G_GNUC_UNUSED, OwWatch *watch, GError **error) {
    g_autoptr(GBytes) file = ow_file_read(path, 99, watch, error);
    return file ? g_strdup(g_bytes_get_data(file, NULL)) : NULL;
}

static void *make_capitals(const void *path, OwAssets *assets, OwWatch *watch G_GNUC_UNUSED, GError **error) {
    const char *text = ow_assets_get(assets, "text", read_file, path, g_free, error);
    return text ? g_ascii_strup(text, -1) : NULL;
}

static const char *capitals(OwAssets *assets, const char *path) {
    return ow_assets_get(assets, "capitals", make_capitals, path, g_free, NULL);
}

static void assets_are_shared_until_their_file_changes(void **state) {
    g_autoptr(OwAssets) failed = ow_assets_new(NULL);
    assert_null(capitals(failed, *state));
    save_by_rename(*state, "old");
    assert_true(ow_watch_changed(ow_assets_watch(failed)));

    OwAssets *first = ow_assets_new(failed);
    g_autoptr(OwAssets) second = ow_assets_new(first);
    const char *old = capitals(first, *state);
    assert_ptr_equal(capitals(second, *state), old);
    ow_assets_free(first);
    assert_false(ow_watch_changed(ow_assets_watch(second)));

    save_by_rename(*state, "new");
    assert_true(ow_watch_changed(ow_assets_watch(second)));
    g_autoptr(OwAssets) third = ow_assets_new(second);
    assert_string_equal(capitals(third, *state), "NEW");
    assert_string_equal(capitals(second, *state), "OLD");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reading, make_path, remove_path),
        cmocka_unit_test_setup_teardown(every_save_is_noticed, make_path, remove_path),
        cmocka_unit_test_setup_teardown(assets_are_shared_until_their_file_changes, make_path, remove_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/files.h"

#include "base/limits.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

// The inode tells a save by rename, and the change time one that keeps the old modification time.
typedef struct {
    gint64 inode, size, changed_seconds, changed_nanoseconds;
} Stamp;

typedef struct {
    char *path;
    Stamp stamp;
} Watched;

struct OwWatch {
    GArray *files;
    GHashTable *paths;
};

static Stamp stamp_of(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status)) return (Stamp){.size = -1};
    Stamp stamp = {(gint64)status.st_ino, status.st_size, status.st_ctime, 0};
#if defined(_WIN32)
    stamp.changed_seconds = status.st_mtime;
#elif defined(__APPLE__)
    stamp.changed_nanoseconds = status.st_ctimespec.tv_nsec;
#else
    stamp.changed_nanoseconds = status.st_ctim.tv_nsec;
#endif
    return stamp;
}

OwWatch *ow_watch_new(void) {
    OwWatch *watch = g_new(OwWatch, 1);
    watch->files = g_array_new(FALSE, FALSE, sizeof(Watched));
    watch->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return watch;
}

void ow_watch_free(OwWatch *watch) {
    if (!watch) return;
    g_array_unref(watch->files);
    g_hash_table_unref(watch->paths);
    g_free(watch);
}

static const Watched *watched(const OwWatch *watch, int index) {
    return &g_array_index(watch->files, Watched, index);
}

static void remember(OwWatch *watch, const char *path, Stamp stamp) {
    if (g_hash_table_contains(watch->paths, path)) return;
    Watched file = {g_strdup(path), stamp};
    g_hash_table_add(watch->paths, file.path);
    g_array_append_val(watch->files, file);
}

void ow_watch_add(OwWatch *watch, const char *path) {
    if (watch) remember(watch, path, stamp_of(path));
}

void ow_watch_merge(OwWatch *watch, const OwWatch *other) {
    for (int i = 0; i < ow_watch_count(other); i++) remember(watch, watched(other, i)->path, watched(other, i)->stamp);
}

bool ow_watch_changed(const OwWatch *watch) {
    for (int i = 0; i < ow_watch_count(watch); i++) {
        Stamp now = stamp_of(watched(watch, i)->path);
        if (memcmp(&now, &watched(watch, i)->stamp, sizeof now) != 0) return true;
    }
    return false;
}

int ow_watch_count(const OwWatch *watch) {
    return (int)watch->files->len;
}

const char *ow_watch_path(const OwWatch *watch, int index) {
    return watched(watch, index)->path;
}

static bool check_readable(const char *path, size_t limit, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status)) return ow_fail(error, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return ow_fail(error, "%s: this is %s", path, S_ISDIR(status.st_mode) ? "a folder" : "not an ordinary file");
    if ((size_t)status.st_size > limit)
        return ow_fail(error, "%s: the file is over the limit of %zu MB", path, limit >> 20);
    return true;
}

GBytes *ow_file_read(const char *path, size_t limit, OwWatch *watch, GError **error) {
    ow_watch_add(watch, path);
    char *bytes;
    size_t length;
    if (!check_readable(path, limit, error) || !g_file_get_contents(path, &bytes, &length, error)) return NULL;
    return g_bytes_new_take(bytes, length);
}

const OwText *ow_text_read(OwArena *arena, const char *path, OwWatch *watch, GError **error) {
    g_autoptr(GBytes) file = ow_file_read(path, OW_MAX_TEXT_BYTES, watch, error);
    return file ? ow_text_new(arena, path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error) : NULL;
}

const OwText *ow_text_new(OwArena *arena, const char *path, const char *bytes, size_t length, GError **error) {
    size_t mark = length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    OwText text = {ow_arena_string(arena, path, strlen(path)), ow_arena_string(arena, bytes + mark, length - mark),
                   length - mark};
    const char *end;
    if (g_utf8_validate_len(text.bytes, text.length, &end)) return ow_arena_copy(arena, &text, sizeof text);
    int line, column;
    ow_place_locate((OwPlace){&text, (size_t)(end - text.bytes)}, &line, &column);
    ow_fail(error, "%s:%d:%d: this is not UTF-8 text; save the file with the UTF-8 encoding", path, line, column);
    return NULL;
}

const char *ow_path_resolve(OwArena *arena, const char *owner, const char *path) {
    char *portable = g_strdelimit(ow_arena_string(arena, path, strlen(path)), "\\", '/');
    if (!owner || g_path_is_absolute(portable)) return portable;
    g_autofree char *folder = g_path_get_dirname(owner);
    return g_str_equal(folder, ".") ? portable : ow_arena_printf(arena, "%s/%s", folder, portable);
}

bool ow_path_ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && !g_ascii_strcasecmp(path + length - ending_length, ending);
}

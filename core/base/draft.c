#include "base/draft.h"

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

struct OwDraft {
    char *path; // as the user wrote it, for messages
    char *target, *hidden;
    int descriptor;
    bool is_on_disk;
};

static bool fail_to_write(const OwDraft *draft, GError **error) {
    return ow_fail(error, "%s: cannot write: %s", draft->path, g_strerror(errno));
}

static void remove_hidden_file(void *draft) {
    (void)g_unlink(((OwDraft *)draft)->hidden);
}

static bool create_hidden_file(OwDraft *draft, GError **error) {
    g_autofree char *folder = g_path_get_dirname(draft->target);
    if (g_mkdir_with_parents(folder, 0777))
        return ow_fail(error, "%s: cannot make the folder %s: %s", draft->path, folder, g_strerror(errno));
    draft->hidden = g_build_filename(folder, ".orbweave-XXXXXX", NULL);
    ow_interruption_hold();
    draft->descriptor = g_mkstemp_full(draft->hidden, O_WRONLY | O_CLOEXEC, 0666);
    draft->is_on_disk = draft->descriptor >= 0 || fail_to_write(draft, error);
    if (draft->is_on_disk) ow_interruption_add(draft, remove_hidden_file);
    ow_interruption_release();
    return draft->is_on_disk;
}

static bool open_draft(OwDraft *draft, GError **error) {
    GStatBuf old;
    if (g_stat(draft->path, &old)) {
        draft->target = g_strdup(draft->path);
        return create_hidden_file(draft, error);
    }
    if (!S_ISREG(old.st_mode))
        return ow_fail(error, "%s: this is %s", draft->path,
                       S_ISDIR(old.st_mode) ? "a folder" : "not an ordinary file");
    draft->target = realpath(draft->path, NULL);
    if (!draft->target || g_access(draft->target, W_OK)) return fail_to_write(draft, error);
    if (!create_hidden_file(draft, error)) return false;
    (void)fchmod(draft->descriptor, old.st_mode & 0777); // some file systems have no permissions
    return true;
}

OwDraft *ow_draft_new(const char *path, GError **error) {
    g_autoptr(OwDraft) draft = g_new(OwDraft, 1);
    *draft = (OwDraft){.path = g_strdup(path), .descriptor = -1};
    return open_draft(draft, error) ? g_steal_pointer(&draft) : NULL;
}

void ow_draft_free(OwDraft *draft) {
    if (!draft) return;
    if (draft->descriptor >= 0) close(draft->descriptor);
    ow_interruption_hold();
    if (draft->is_on_disk) remove_hidden_file(draft);
    ow_interruption_remove(draft);
    ow_interruption_release();
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft->hidden);
    g_free(draft);
}

bool ow_draft_write(OwDraft *draft, const void *bytes, size_t size, GError **error) {
    return ow_stream_write(draft->descriptor, bytes, size) || fail_to_write(draft, error);
}

bool ow_draft_rewind(OwDraft *draft, GError **error) {
    return lseek(draft->descriptor, 0, SEEK_SET) == 0 || fail_to_write(draft, error);
}

const char *ow_draft_hidden_path(const OwDraft *draft) {
    return draft->hidden;
}

bool ow_draft_commit(OwDraft *draft, GError **error) {
    // A network file system may tell of a full disk only on closing.
    int closed = close(draft->descriptor);
    draft->descriptor = -1;
    if (closed || g_rename(draft->hidden, draft->target)) return fail_to_write(draft, error);
    draft->is_on_disk = false;
    return true;
}

bool ow_file_write(const char *path, const void *bytes, size_t size, GError **error) {
    g_autoptr(OwDraft) draft = ow_draft_new(path, error);
    return draft && ow_draft_write(draft, bytes, size, error) && ow_draft_commit(draft, error);
}

char *ow_file_identity(const char *path) {
    GStatBuf status;
    if (g_stat(path, &status)) {
        // "new/../graph.json" leads to a file as soon as its folders are made.
        g_autofree char *direct = g_canonicalize_filename(path, NULL);
        if (g_stat(direct, &status)) return NULL;
    }
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

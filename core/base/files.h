// Reading files, and noticing when the ones that were read change.
#pragma once

#include "base/arena.h"
#include "base/errors.h"

// A set of files, each as it was when first read. A missing file counts too, so that its return is noticed.
typedef struct OwWatch OwWatch;

OwWatch *ow_watch_new(void);
void ow_watch_free(OwWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwWatch, ow_watch_free)
// Call it before reading the file, so that a save during the read counts as a change. `watch` may be NULL.
void ow_watch_add(OwWatch *watch, const char *path);
void ow_watch_merge(OwWatch *watch, const OwWatch *other);
bool ow_watch_changed(const OwWatch *watch);
int ow_watch_count(const OwWatch *watch);
const char *ow_watch_path(const OwWatch *watch, int index);

// A regular file of at most `limit` bytes. A NUL follows the data. `watch` may be NULL.
GBytes *ow_file_read(const char *path, size_t limit, OwWatch *watch, GError **error);
// A UTF-8 file, without its byte order mark.
const OwText *ow_text_read(OwArena *arena, const char *path, OwWatch *watch, GError **error);
// The same from memory. `path` names it in errors.
const OwText *ow_text_new(OwArena *arena, const char *path, const char *bytes, size_t length, GError **error);

// Where `path` leads when it is written in the file `owner` (NULL: the working folder). Backslashes separate too.
const char *ow_path_resolve(OwArena *arena, const char *owner, const char *path);
// Whether `path` ends in `ending` (".png"), in any case.
bool ow_path_ends_in(const char *path, const char *ending);

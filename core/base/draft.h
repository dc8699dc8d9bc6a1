// Writing files so that each appears whole or not at all. A draft is a hidden file beside its final name, which it
// takes only when it is committed. Any thread may write drafts of its own.
#pragma once

#include "base/errors.h"

typedef struct OwDraft OwDraft;

// Makes the missing folders. A file that is replaced keeps its permissions, and a symbolic link is written through.
OwDraft *ow_draft_new(const char *path, GError **error);
// Removes the hidden file, unless it was committed. NULL is allowed.
void ow_draft_free(OwDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDraft, ow_draft_free)

bool ow_draft_write(OwDraft *draft, const void *bytes, size_t size, GError **error);
// Moves back to the first byte, to write a header again.
bool ow_draft_rewind(OwDraft *draft, GError **error);
// The hidden file, for another program to fill.
const char *ow_draft_hidden_path(const OwDraft *draft);
bool ow_draft_commit(OwDraft *draft, GError **error);

// A whole file in one call.
bool ow_file_write(const char *path, const void *bytes, size_t size, GError **error);

// Text that is equal for two paths to one file, however they are spelled or linked. NULL when there is no such file.
// The caller frees it with g_free.
char *ow_file_identity(const char *path);

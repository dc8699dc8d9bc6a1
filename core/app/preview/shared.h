// What the preview's threads pass to each other. Each is a struct that starts with its arena, never changes once it is
// shared, and is freed when its last holder lets go.
#pragma once

#include "base/arena.h"

void *ow_shared_new(size_t size) __attribute__((returns_nonnull));
// Both allow NULL.
void *ow_shared_hold(const void *shared);
void ow_shared_release(const void *shared);
// Holds `shared` for as long as `arena` lives.
void *ow_shared_tie(OwArena *arena, const void *shared);

#define OW_SHARED_NEW(Type) ((Type *)ow_shared_new(sizeof(Type)))
// Makes `slot` hold `shared` in place of what it held.
#define OW_SHARED_SET(slot, shared) ow_shared_set((const void **)&(slot), shared)
void ow_shared_set(const void **slot, const void *shared);

// NULL stays NULL.
const char *ow_keep_text(OwArena *arena, const char *text);
// The same for a list that ends with NULL.
const char *const *ow_keep_texts(OwArena *arena, const char *const *texts);

#include "app/preview/shared.h"

#include <string.h>

void *ow_shared_new(size_t size) {
    OwArena **shared = g_atomic_rc_box_alloc0(size);
    *shared = ow_arena_new();
    return shared;
}

void *ow_shared_hold(const void *shared) {
    return shared ? g_atomic_rc_box_acquire((void *)shared) : NULL;
}

static void clear(void *shared) {
    ow_arena_free(*(OwArena **)shared);
}

void ow_shared_release(const void *shared) {
    if (shared) g_atomic_rc_box_release_full((void *)shared, clear);
}

void *ow_shared_tie(OwArena *arena, const void *shared) {
    return ow_arena_defer(arena, ow_shared_hold(shared), (GDestroyNotify)ow_shared_release);
}

void ow_shared_set(const void **slot, const void *shared) {
    const void *old = *slot;
    *slot = ow_shared_hold(shared);
    ow_shared_release(old);
}

const char *ow_keep_text(OwArena *arena, const char *text) {
    return text ? ow_arena_string(arena, text, strlen(text)) : NULL;
}

const char *const *ow_keep_texts(OwArena *arena, const char *const *texts) {
    return texts ? ow_arena_defer(arena, g_strdupv((char **)texts), (GDestroyNotify)g_strfreev) : NULL;
}

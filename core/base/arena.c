#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

enum { BLOCK_SIZE = 64 * 1024, FIRST_LIST_CAPACITY = 4 };

typedef struct Deferred {
    void *object;
    GDestroyNotify destroy;
    struct Deferred *next;
} Deferred;

struct OwArena {
    GPtrArray *blocks;
    char *free_space;
    size_t free_size;
    Deferred *deferred;
};

OwArena *ow_arena_new(void) {
    OwArena *arena = g_new0(OwArena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void ow_arena_free(OwArena *arena) {
    if (!arena) return;
    for (Deferred *call = arena->deferred; call; call = call->next) call->destroy(call->object);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static char *add_block(OwArena *arena, size_t size) {
    char *block = g_malloc0(size);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *ow_arena_alloc(OwArena *arena, size_t size) {
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > BLOCK_SIZE / 4) return add_block(arena, size);
    if (size > arena->free_size) {
        arena->free_space = add_block(arena, BLOCK_SIZE);
        arena->free_size = BLOCK_SIZE;
    }
    void *memory = arena->free_space;
    arena->free_space += size;
    arena->free_size -= size;
    return memory;
}

void *ow_arena_copy(OwArena *arena, const void *bytes, size_t size) {
    void *copy = ow_arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *ow_arena_string(OwArena *arena, const char *text, size_t length) {
    return memcpy(ow_arena_alloc(arena, length + 1), text, length);
}

char *ow_arena_printf(OwArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_arena_string(arena, text, strlen(text));
}

void *ow_arena_defer(OwArena *arena, void *object, GDestroyNotify destroy) {
    Deferred call = {object, destroy, arena->deferred};
    if (object) arena->deferred = ow_arena_copy(arena, &call, sizeof call);
    return object;
}

GHashTable *ow_arena_table(OwArena *arena, GHashFunc hash, GEqualFunc equal) {
    return ow_arena_defer(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

void *ow_list_reserve(OwArena *arena, void *items, int count, size_t item_size) {
    // The capacity is the next power of two, so it need not be stored.
    if (!count) return ow_arena_alloc(arena, FIRST_LIST_CAPACITY * item_size);
    if (count < FIRST_LIST_CAPACITY || (count & (count - 1))) return items;
    return memcpy(ow_arena_alloc(arena, 2 * item_size * (size_t)count), items, item_size * (size_t)count);
}

unsigned ow_hash_words(const void *bytes, size_t size) {
    guint64 hash = 0;
    for (size_t i = 0; i < size; i += sizeof hash) {
        guint64 word;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (unsigned)hash;
}

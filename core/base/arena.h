// Memory that is freed all at once, and growable lists that live in it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct OwArena OwArena;

OwArena *ow_arena_new(void);
// Runs the deferred calls, newest first, then frees everything. NULL is allowed.
void ow_arena_free(OwArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwArena, ow_arena_free)

// Zeroed, and aligned for any type.
void *ow_arena_alloc(OwArena *arena, size_t size) G_GNUC_MALLOC __attribute__((returns_nonnull));
void *ow_arena_copy(OwArena *arena, const void *bytes, size_t size);
char *ow_arena_string(OwArena *arena, const char *text, size_t length);
char *ow_arena_printf(OwArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Ties `object` to the arena's life, and returns it.
void *ow_arena_defer(OwArena *arena, void *object, GDestroyNotify destroy);
// A hash table that is freed with the arena.
GHashTable *ow_arena_table(OwArena *arena, GHashFunc hash, GEqualFunc equal);

#define OW_NEW(arena, Type) ((Type *)ow_arena_alloc(arena, sizeof(Type)))
#define OW_NEW_ARRAY(arena, Type, count) ((Type *)ow_arena_alloc(arena, sizeof(Type) * (size_t)(count)))

// A list in an arena; all zeros is the empty list. Growing it moves its items.
#define OW_LIST(Type)                                                                                                  \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        int count;                                                                                                     \
    }
#define OW_PUSH(arena, list, ...)                                                                                      \
    ((list).items = ow_list_reserve(arena, (void *)(list).items, (list).count, sizeof *(list).items),                  \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define OW_EACH(index, list) for (int index = 0; (index) < (list).count; (index)++)

// For OW_PUSH: room for one more item.
void *ow_list_reserve(OwArena *arena, void *items, int count, size_t item_size) __attribute__((returns_nonnull));

// A hash of a struct that has no padding, for tables keyed by content. `size` is a multiple of 8.
unsigned ow_hash_words(const void *bytes, size_t size);

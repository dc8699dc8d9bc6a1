// The memory of one Lua state. Nothing in it ever moves, so copying its bytes back undoes all that Lua did since.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct OwHeap OwHeap;

// `allowance` is the number of bytes that it may still take from the system. Heaps may share one.
OwHeap *ow_heap_new(size_t *allowance);
void ow_heap_free(OwHeap *heap);
// A lua_Alloc. Once a heap has grown, the same work again takes nothing more from the system.
void *ow_heap_allocate(void *heap, void *block, size_t old_size, size_t size);

// About how many bytes a snapshot takes.
size_t ow_heap_size(const OwHeap *heap);
void ow_heap_save(OwHeap *heap, GByteArray *snapshot);
void ow_heap_restore(OwHeap *heap, const GByteArray *snapshot);

// Tables and closures are numbered as they are made: an identity that, unlike an address, is the same in every run.
guint64 ow_heap_serial(const void *object);
guint64 ow_heap_next_serial(const OwHeap *heap);
// Hands out numbers again from `serial`. The objects that had them must be garbage.
void ow_heap_reuse_serials(OwHeap *heap, guint64 serial);

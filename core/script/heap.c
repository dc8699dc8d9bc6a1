#include "script/heap.h"

#include "base/limits.h"

#include <lua.h>
#include <string.h>

// Small blocks are cut from shared regions and recycled by size class. A large block has a region to itself, so that
// the arrays that a growing table leaves behind are no part of a snapshot.
enum { GRAIN = 16, LARGE = 32 << 10, CLASS_COUNT = 48, LARGEST_SHARED_REGION = 1 << 20 };

typedef union Header {
    guint64 serial;          // of a table or closure
    guint region;            // of a large block
    union Header *next_free; // of a small one
} Header;

typedef struct {
    guint8 *bytes;
    size_t capacity, used;
} Region;

// The part of the allocator that a snapshot holds.
typedef struct {
    Header *free_blocks[CLASS_COUNT];
    guint64 next_serial;
    size_t used;
    guint current_region, region_count;
} Books;

struct OwHeap {
    Books books;
    GArray *regions;   // those past the books' count are empty
    guint saved_count; // a snapshot may need any region before this one, even if it is empty now
    size_t *allowance;
};

static Region *region_at(const OwHeap *heap, guint index) {
    return &g_array_index(heap->regions, Region, index);
}

OwHeap *ow_heap_new(size_t *allowance) {
    OwHeap *heap = g_new0(OwHeap, 1);
    heap->regions = g_array_new(FALSE, FALSE, sizeof(Region));
    heap->allowance = allowance;
    return heap;
}

void ow_heap_free(OwHeap *heap) {
    for (guint i = 0; i < heap->regions->len; i++) {
        *heap->allowance += region_at(heap, i)->capacity;
        g_free(region_at(heap, i)->bytes);
    }
    g_array_unref(heap->regions);
    g_free(heap);
}

typedef struct {
    size_t size; // with the header
    size_t index;
} SizeClass;

// Steps of one grain up to 128 bytes, then four steps to each doubling.
static SizeClass size_class(size_t payload) {
    size_t last_grain = (payload + sizeof(Header) - 1) / GRAIN;
    size_t shift = last_grain < 8 ? 0 : g_bit_storage(last_grain) - 3, step = last_grain >> shift;
    return (SizeClass){((step + 1) << shift) * GRAIN, 4 * shift + step};
}

static void shrink_empty_regions(OwHeap *heap) {
    for (guint i = heap->saved_count; i < heap->regions->len; i++) {
        Region *region = region_at(heap, i);
        if (region->used) continue;
        *heap->allowance += region->capacity - GRAIN;
        *region = (Region){g_realloc(region->bytes, GRAIN), GRAIN, 0};
    }
}

static bool find_empty_region(OwHeap *heap, size_t capacity, guint *index) {
    for (*index = 0; *index < heap->regions->len; ++*index) {
        const Region *region = region_at(heap, *index);
        if (!region->used && region->capacity >= capacity && region->capacity / 2 <= capacity) break;
    }
    if (*index == heap->regions->len) {
        if (capacity > *heap->allowance) shrink_empty_regions(heap);
        Region region = {capacity <= *heap->allowance ? g_try_malloc(capacity) : NULL, capacity, 0};
        if (!region.bytes) return false;
        *heap->allowance -= capacity;
        g_array_append_val(heap->regions, region);
    }
    heap->books.region_count = MAX(heap->books.region_count, *index + 1);
    return true;
}

static Header *cut(OwHeap *heap, guint index, size_t size) {
    Region *region = region_at(heap, index);
    heap->books.used += size;
    region->used += size;
    return (Header *)(region->bytes + region->used - size);
}

static Header *take_large(OwHeap *heap, size_t size) {
    guint index;
    if (!find_empty_region(heap, size, &index)) return NULL;
    Header *header = cut(heap, index, size);
    header->region = index;
    return header;
}

static Header *take_small(OwHeap *heap, SizeClass class) {
    Books *books = &heap->books;
    Header *header = books->free_blocks[class.index];
    if (header) {
        books->free_blocks[class.index] = header->next_free;
        return header;
    }
    const Region *current = books->region_count ? region_at(heap, books->current_region) : NULL;
    if (!current || current->used + class.size > current->capacity) {
        guint index;
        if (!find_empty_region(heap, CLAMP(books->used / 2, LARGE, LARGEST_SHARED_REGION), &index)) return NULL;
        books->current_region = index;
    }
    return cut(heap, books->current_region, class.size);
}

static void release(OwHeap *heap, Header *header, SizeClass class) {
    if (class.size > LARGE) {
        heap->books.used -= class.size;
        region_at(heap, header->region)->used = 0;
    } else {
        header->next_free = heap->books.free_blocks[class.index];
        heap->books.free_blocks[class.index] = header;
    }
}

void *ow_heap_allocate(void *data, void *block, size_t old_size, size_t size) {
    OwHeap *heap = data;
    size_t type = block ? LUA_TNIL : old_size; // for a new object, Lua passes its type as the old size
    Header *header = NULL;
    if (size) {
        if (size > (type == LUA_TSTRING ? OW_MAX_LUA_STRING_BYTES : OW_MAX_LUA_BYTES)) return NULL;
        SizeClass class = size_class(size);
        if (block && size_class(old_size).size == class.size) return block;
        header = class.size > LARGE ? take_large(heap, class.size) : take_small(heap, class);
        if (!header) return NULL;
        if (type == LUA_TTABLE || type == LUA_TFUNCTION) header->serial = heap->books.next_serial++;
        if (block) memcpy(header + 1, block, MIN(size, old_size));
    }
    if (block) release(heap, (Header *)block - 1, size_class(old_size));
    return header ? header + 1 : NULL;
}

size_t ow_heap_size(const OwHeap *heap) {
    return heap->books.used;
}

void ow_heap_save(OwHeap *heap, GByteArray *snapshot) {
    heap->saved_count = MAX(heap->saved_count, heap->books.region_count);
    g_byte_array_set_size(snapshot, 0);
    g_byte_array_append(snapshot, (const guint8 *)&heap->books, sizeof heap->books);
    for (guint i = 0; i < heap->books.region_count; i++) {
        const Region *region = region_at(heap, i);
        g_byte_array_append(snapshot, (const guint8 *)&region->used, sizeof region->used);
        g_byte_array_append(snapshot, region->bytes, (guint)region->used);
    }
}

static const guint8 *copy_out(const guint8 *from, void *to, size_t size) {
    memcpy(to, from, size);
    return from + size;
}

void ow_heap_restore(OwHeap *heap, const GByteArray *snapshot) {
    guint touched = heap->books.region_count;
    const guint8 *at = copy_out(snapshot->data, &heap->books, sizeof heap->books);
    for (guint i = 0; i < heap->books.region_count; i++) {
        Region *region = region_at(heap, i);
        at = copy_out(at, &region->used, sizeof region->used);
        at = copy_out(at, region->bytes, region->used);
    }
    for (guint i = heap->books.region_count; i < touched; i++) region_at(heap, i)->used = 0;
}

guint64 ow_heap_serial(const void *object) {
    return ((const Header *)object)[-1].serial;
}

guint64 ow_heap_next_serial(const OwHeap *heap) {
    return heap->books.next_serial;
}

void ow_heap_reuse_serials(OwHeap *heap, guint64 serial) {
    heap->books.next_serial = serial;
}

#include "output/indexed.h"

#include <string.h>

// So roomy that nearly every colour is in its first slot.
enum { SLOT_BITS = 14, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint16_t slots[SLOTS];            // 1 + an index, or 0
    uint64_t keys[1 + OW_TABLE_SIZE]; // the colour for each value of a slot; for 0, one that no pixel has
} Lookup;

static uint32_t first_slot(uint32_t color) {
    return color * 0x9e3779b1U >> (32 - SLOT_BITS);
}

// 1 + the colour's index; 0 when it is new and the table is full.
static unsigned find_or_add(Lookup *lookup, OwColorTable *table, uint32_t color) {
    uint32_t slot = first_slot(color);
    for (; lookup->slots[slot]; slot = (slot + 1) % SLOTS)
        if (lookup->keys[lookup->slots[slot]] == color) return lookup->slots[slot];
    if (table->count == OW_TABLE_SIZE) return 0;
    memcpy(table->colors[table->count++], &color, sizeof color);
    lookup->keys[table->count] = color;
    return lookup->slots[slot] = (uint16_t)table->count;
}

bool ow_index_exactly(const OwImage *image, OwColorTable *table, uint8_t *indices) {
    Lookup lookup = {.keys = {UINT64_MAX}};
    const uint32_t *pixels = image->pixels;
    int known = table->count;
    for (table->count = 0; table->count < known;) {
        uint32_t color;
        memcpy(&color, table->colors[table->count], sizeof color);
        find_or_add(&lookup, table, color);
    }
#pragma GCC unroll 4
    for (size_t i = 0, count = ow_image_pixel_count(image); i < count; i++) {
        unsigned entry = lookup.slots[first_slot(pixels[i])];
        if (G_UNLIKELY(lookup.keys[entry] != pixels[i])) {
            entry = find_or_add(&lookup, table, pixels[i]);
            if (!entry) return false;
        }
        indices[i] = (uint8_t)(entry - 1);
    }
    return true;
}

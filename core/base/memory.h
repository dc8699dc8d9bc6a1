// Large blocks of memory.
#pragma once

#include <stddef.h>

// Says that a fresh block is about to be written all over, so that the system may back it with large pages. With small
// ones, the first touch of a picture's memory costs more than decompressing it. Returns `block`, which may be NULL.
void *ow_memory_will_fill(void *block, size_t size);

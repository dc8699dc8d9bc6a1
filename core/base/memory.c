#include "base/memory.h"

#include <stdint.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

void *ow_memory_will_fill(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)block % page;
    if (block && size >= skipped + page)
        madvise((char *)block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return block;
}

#include "base/plain_locale.h"

#include <locale.h>

// glibc keeps this one locale ready, so making it allocates nothing.
void *ow_plain_locale_enter(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void ow_plain_locale_leave(void *before) {
    if (before) freelocale(uselocale(before));
}

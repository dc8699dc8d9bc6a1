#include "base/color.h"

#include <glib.h>
#include <string.h>

bool ow_color_parse(const char *text, double rgba[4]) {
    if (*text++ != '#') return false;
    size_t length = strlen(text), width = length > 4 ? 2 : 1;
    if (strspn(text, "0123456789abcdefABCDEF") != length || (length != 3 * width && length != 4 * width)) return false;
    rgba[3] = 1;
    for (size_t i = 0; i < length; i += width)
        rgba[i / width] = (16 * g_ascii_xdigit_value(text[i]) + g_ascii_xdigit_value(text[i + width - 1])) / 255.0;
    return true;
}

#include "fuzz.h"

#include "asset/palette.h"
#include "base/limits.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const names[] = {"fuzz.hex", "fuzz.txt", "fuzz.pal"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(OwPalette) palette = ow_palette_decode(names[i], bytes, size, &error);
        check_outcome(palette != NULL, error, names[i]);
        if (!palette) continue;
        g_assert_true(palette->count >= 1 && palette->count <= OW_MAX_PALETTE_COLORS);
        for (int j = 0; j < palette->count; j++) g_assert_true(palette->colors[j][3] > 0);
    }
    return 0;
}

#include "fuzz.h"

#include "asset/lut.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(OwArena) arena = ow_arena_new();
    g_autoptr(GError) error = NULL;
    const OwText *text = ow_text_new(arena, "fuzz.cube", (const char *)bytes, size, &error);
    g_autoptr(OwLut) lut = text ? ow_lut_parse(text, &error) : NULL;
    check_outcome(lut != NULL, error, "fuzz.cube");
    if (!lut) return 0;
    const float *values = lut->texture.pixels;
    for (int i = 0; i < 4 * lut->texture.width * lut->texture.height * lut->texture.layers; i++)
        g_assert_true(isfinite(values[i]));
    for (int i = 0; i < 3; i++) g_assert_true(lut->domain_min[i] < lut->domain_max[i]);
    return 0;
}

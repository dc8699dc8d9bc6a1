#include "fuzz.h"

#include "asset/flipbook.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(OwArena) arena = ow_arena_new();
    g_autoptr(GError) error = NULL;
    g_auto(OwFrames) atlas = {0};
    g_auto(OwFrames) frames = {0};
    g_assert_true(ow_frames_allocate(&atlas, 16, 8, 1, OW_SAMPLE_U8, NULL));
    const OwText *text = ow_text_new(arena, "fuzz.json", (const char *)bytes, size, &error);
    bool is_cut = text && ow_sheet_cut(&frames, text, &atlas, NULL, &error);
    check_outcome(is_cut, error, "fuzz.json");
    for (int i = 0; is_cut && frames.durations && i < frames.count; i++) g_assert_true(frames.durations[i] > 0);
    return 0;
}

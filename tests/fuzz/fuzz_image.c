#include "fuzz.h"

#include "asset/decode/decode.h"

#include <libdeflate.h>
#include <string.h>

static void decode(const uint8_t *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_auto(OwFrames) frames = {0};
    bool is_read = ow_frames_decode(&frames, "fuzz", bytes, size, true, &error);
    check_outcome(is_read, error, "fuzz");
    if (!is_read) return;
    const volatile uint8_t *last = ow_frames_at(&frames, frames.count - 1, frames.width - 1, frames.height - 1);
    (void)last[ow_pixel_size(frames.type) - 1];
    for (int i = 0; frames.durations && i < frames.count; i++) g_assert_true(frames.durations[i] > 0);
}

// Else the checksums would keep every changed PNG header from the code behind them.
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = 8; at + 12 <= size && ow_big_endian(png + at, 4) <= size - at - 12;) {
        size_t length = ow_big_endian(png + at, 4);
        uint32_t checksum = GUINT32_TO_BE(libdeflate_crc32(0, png + at + 4, length + 4));
        memcpy(png + at + 8 + length, &checksum, 4);
        at += length + 12;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autofree uint8_t *copy = g_memdup2(bytes, size);
    if (size && bytes[0] == 0x89) mend_checksums(copy, size);
    decode(copy, size);
    return 0;
}

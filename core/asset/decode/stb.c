// TGA, true-colour BMP, PSD and Radiance HDR through stb_image, and what it leaves undone.
#include "asset/decode/decode.h"

#include <math.h>
#include <stb_image.h>
#include <string.h>

// None of these formats packs tighter, so a header that claims more is refused before its memory is taken.
enum { MOST_PIXELS_PER_BYTE = 64 };

// stb_image makes up whatever a file lacks. Feeding it ourselves shows when it reads past the end.
typedef struct {
    const uint8_t *next, *end;
    const char *buffer; // its own, which it always offers to fill, needed or not
    bool is_hdr, is_cut_short;
} Feed;

static int feed_read(void *data, char *bytes, int count) {
    Feed *feed = data;
    if (!feed->buffer) feed->buffer = bytes;
    int size = (int)MIN(count, feed->end - feed->next);
    feed->is_cut_short |= size < (bytes == feed->buffer ? 1 : count);
    memcpy(bytes, feed->next, (size_t)size);
    feed->next += size;
    if (size || !count || !feed->is_hdr) return size;
    bytes[0] = '\n'; // its HDR reader loops for ever on the zeros that it would make up
    return 1;
}

static void feed_skip(void *data, int count) {
    Feed *feed = data;
    feed->next += CLAMP(count, 0, feed->end - feed->next);
}

static int feed_is_over(void *data) {
    const Feed *feed = data;
    return feed->next == feed->end;
}

static bool fail_as_stb(GError **error) {
    return ow_fail(error, "the file is damaged, or of an unusual kind (%s)", stbi_failure_reason());
}

bool ow_stb_load(OwDecoding *job, int64_t width, int64_t height, OwSampleType type, GError **error) {
    static const stbi_io_callbacks callbacks = {feed_read, feed_skip, feed_is_over};
    if (!ow_frames_check(width, height, 1, error)) return false;
    if ((size_t)(width * height) / MOST_PIXELS_PER_BYTE > job->size) return ow_fail_cut_short(error);
    Feed feed = {job->bytes, job->bytes + job->size, .is_hdr = type == OW_SAMPLE_F32};
    int x = 0, y = 0, channels;
    void *pixels = type == OW_SAMPLE_U8 ? (void *)stbi_load_from_callbacks(&callbacks, &feed, &x, &y, &channels, 4)
                   : type == OW_SAMPLE_U16
                       ? (void *)stbi_load_16_from_callbacks(&callbacks, &feed, &x, &y, &channels, 4)
                       : (void *)stbi_loadf_from_callbacks(&callbacks, &feed, &x, &y, &channels, 4);
    *job->frames = (OwFrames){x, y, 1, type, .pixels = pixels}; // GLib and stb_image both use malloc
    if (feed.is_cut_short) return ow_fail_cut_short(error);
    return pixels || fail_as_stb(error);
}

bool ow_decode_tga(OwDecoding *job, GError **error) {
    enum { ALPHA_BITS = 0x0f, RIGHT_TO_LEFT = 0x10 };
    const uint8_t *header = job->bytes;
    if (!ow_stb_load(job, ow_little_endian(header + 12, 2), ow_little_endian(header + 14, 2), OW_SAMPLE_U8, error))
        return false;
    if (header[17] & RIGHT_TO_LEFT) job->orientation = 2;
    if (header[17] & ALPHA_BITS) return true;
    // Many writers store alpha without declaring it, so a fourth byte is padding only where it is zero throughout.
    uint8_t *pixels = job->frames->pixels;
    size_t size = 4 * ow_frames_area(job->frames);
    for (size_t i = 3; i < size; i += 4)
        if (pixels[i]) return true;
    for (size_t i = 3; i < size; i += 4) pixels[i] = UINT8_MAX;
    return true;
}

bool ow_decode_psd(OwDecoding *job, GError **error) {
    enum { HEADER_SIZE = 26, RGB_MODE = 3 };
    const uint8_t *header = job->bytes;
    if (job->size < HEADER_SIZE) return ow_fail_cut_short(error);
    if (ow_big_endian(header + 24, 2) != RGB_MODE || ow_big_endian(header + 12, 2) < 3)
        return ow_fail(error, "only RGB documents are read");
    OwSampleType type = ow_big_endian(header + 22, 2) == 16 ? OW_SAMPLE_U16 : OW_SAMPLE_U8;
    uint64_t pixels = HEADER_SIZE; // after three sections that each start with their length
    for (int i = 0; i < 3 && pixels + 4 <= job->size; i++) pixels += 4 + (uint64_t)ow_big_endian(header + pixels, 4);
    if (type == OW_SAMPLE_U16 && pixels + 2 <= job->size && ow_big_endian(header + pixels, 2)) // stb_image misreads it
        return ow_fail(error, "a 16-bit document is read only when it is not compressed");
    return ow_stb_load(job, ow_big_endian(header + 18, 4), ow_big_endian(header + 14, 4), type, error);
}

bool ow_decode_hdr(OwDecoding *job, GError **error) {
    int width, height;
    if (!stbi_info_from_memory(job->bytes, (int)job->size, &width, &height, NULL))
        return ow_fail(error, "its header is damaged, or it is not RGBE with the top row first");
    if (!ow_stb_load(job, width, height, OW_SAMPLE_F32, error)) return false;
    job->frames->is_opaque = true;
    float *pixel = (float *)job->frames->pixels;
    for (size_t count = ow_frames_area(job->frames); count--; pixel += 4)
        for (int i = 0; i < 3; i++)
            pixel[i] = pixel[i] <= 0.0031308F ? 12.92F * pixel[i] : 1.055F * powf(pixel[i], 1 / 2.4F) - 0.055F;
    return true;
}

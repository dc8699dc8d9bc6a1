// libwebp's own animation encoder holds the whole file, runs on one core and merges equal frames. So each frame is
// encoded as a picture, and only the container is written here.
#include "output/writer.h"

#include <math.h>
#include <string.h>
#include <webp/encode.h>

enum { FILE_HEADER = 12, FEATURES_CHUNK = 18, ANIMATION_CHUNK = 14, FRAME_FIELDS = 16 };
enum { HAS_ANIMATION = 0x02, HAS_ALPHA = 0x10, REPLACES_CANVAS = 0x02, LONGEST_DELAY = (1 << 24) - 1 };
enum { FAST_LOSSLESS_LEVEL = 1, SMALL_LOSSLESS_LEVEL = 6, FAST_METHOD = 3, SMALL_METHOD = 5 };

static int collect(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    g_string_append_len(picture->custom_ptr, (const char *)bytes, (gssize)size);
    return true;
}

static bool configure(WebPConfig *config, const OwClip *clip) {
    bool is_small = clip->compression == OW_COMPRESS_SMALL;
    if (!WebPConfigInit(config)) return false;
    if (!clip->quality) return WebPConfigLosslessPreset(config, is_small ? SMALL_LOSSLESS_LEVEL : FAST_LOSSLESS_LEVEL);
    config->quality = (float)clip->quality;
    config->method = is_small ? SMALL_METHOD : FAST_METHOD;
    return true;
}

bool ow_webp_encode(const OwRecording *recording, OwImage *frame, G_GNUC_UNUSED const OwEncoding *encoding,
                    GString *out, GError **error) {
    const char *path = recording->clip->path;
    if (MAX(frame->width, frame->height) > WEBP_MAX_DIMENSION)
        return ow_fail(error, "%s: WebP holds at most %d pixels a side", path, WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, recording->clip) || !WebPPictureInit(&picture))
        return ow_fail(error, "%s: the installed libwebp is not the one that Orbweave was built with", path);
    config.exact = config.lossless; // keeps the colour under zero alpha
    picture.use_argb = config.lossless;
    picture.width = frame->width;
    picture.height = frame->height;
    picture.writer = collect;
    picture.custom_ptr = out;
    bool is_encoded = WebPPictureImportRGBA(&picture, frame->pixels, 4 * frame->width) && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return is_encoded ||
           ow_fail(error, "%s: libwebp could not encode a frame (its error %d)", path, picture.error_code);
}

static void put_chunk_header(GString *out, const char *name, uint64_t size) {
    g_string_append(out, name);
    ow_put_little_endian(out, size, 4);
}

static void put_size(GString *out, const OwClip *clip) {
    ow_put_little_endian(out, (uint64_t)clip->width - 1, 3);
    ow_put_little_endian(out, (uint64_t)clip->height - 1, 3);
}

// The writer's state is the size of the file so far.
static bool write_header(OwRecording *recording, GError **error) {
    g_autoptr(GString) out = g_string_new("");
    put_chunk_header(out, "RIFF", *(uint64_t *)recording->state - 8);
    put_chunk_header(out, "WEBPVP8X", FEATURES_CHUNK - 8);
    ow_put_little_endian(out, HAS_ANIMATION | HAS_ALPHA, 4);
    put_size(out, recording->clip);
    put_chunk_header(out, "ANIM", ANIMATION_CHUNK - 8);
    ow_put_little_endian(out, 0, 4); // a transparent background
    ow_put_little_endian(out, recording->clip->plays_once, 2);
    return ow_draft_rewind(recording->draft, error) && ow_draft_write(recording->draft, out->str, out->len, error);
}

static bool begin(OwRecording *recording, GError **error) {
    recording->state = g_memdup2(&(uint64_t){FILE_HEADER + FEATURES_CHUNK + ANIMATION_CHUNK}, sizeof(uint64_t));
    return write_header(recording, error);
}

static bool append(OwRecording *recording, int index, const char *bytes, size_t size, GError **error) {
    const OwClip *clip = recording->clip;
    size_t header = FILE_HEADER + (memcmp(bytes + FILE_HEADER, "VP8X", 4) ? 0 : FEATURES_CHUNK);
    double delay = round((index + 1) * 1000.0 / clip->fps) - round(index * 1000.0 / clip->fps);
    g_autoptr(GString) out = g_string_new("");
    put_chunk_header(out, "ANMF", FRAME_FIELDS + size - header);
    ow_put_little_endian(out, 0, 6); // at the top left
    put_size(out, clip);
    ow_put_little_endian(out, (uint64_t)MIN(delay, LONGEST_DELAY), 3);
    ow_put_little_endian(out, REPLACES_CANVAS, 1);
    g_string_append_len(out, bytes + header, (gssize)(size - header));

    uint64_t *file_size = recording->state;
    *file_size += out->len;
    if (*file_size >= UINT32_MAX) return ow_fail(error, "%s: WebP holds at most 4 GB; try --quality", clip->path);
    return ow_draft_write(recording->draft, out->str, out->len, error);
}

static void clear(OwRecording *recording) {
    g_free(recording->state);
}

const OwWriter ow_webp_writer = {
    .begin = begin, .encode = ow_webp_encode, .append = append, .end = write_header, .clear = clear};

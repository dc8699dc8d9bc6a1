#include "base/process.h"
#include "output/exr.h"
#include "output/png.h"
#include "output/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The first place for a number, or NULL; its length and the digits that it asks for.
static const char *find_number(const char *path, size_t *length, int *digits) {
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 1, '%')) {
        size_t figures = strspn(at + 1, "0123456789");
        if (at[1 + figures] != 'd' || (figures ? at[1] != '0' || figures > 3 : g_ascii_isalpha(at[2]))) continue;
        *length = figures + 2;
        *digits = figures ? (int)strtol(at + 1, NULL, 10) : 0;
        return at;
    }
    return NULL;
}

int ow_path_count_numbers(const char *path) {
    size_t length;
    int digits, count = 0;
    for (; (path = find_number(path, &length, &digits)); path += length) count++;
    return count;
}

char *ow_path_with_number(const char *path, int frame) {
    size_t length;
    int digits;
    const char *at = find_number(path, &length, &digits);
    return at ? g_strdup_printf("%.*s%0*d%s", (int)(at - path), path, digits, frame, at + length) : g_strdup(path);
}

static bool is_not_skipped(const OwClip *clip, int index) {
    return !clip->skipped || !clip->skipped[index];
}

static bool write_own_file(OwRecording *recording, int index, const char *bytes, size_t size, GError **error) {
    g_autofree char *path = ow_path_with_number(recording->clip->path, recording->clip->first + index);
    return ow_file_write(path, bytes, size, error);
}

static bool encode_png(G_GNUC_UNUSED const OwRecording *recording, OwImage *frame, const OwEncoding *encoding,
                       GString *out, G_GNUC_UNUSED GError **error) {
    ow_png_encode(frame, encoding, out);
    return true;
}

static bool encode_exr(G_GNUC_UNUSED const OwRecording *recording, OwImage *frame, const OwEncoding *encoding,
                       GString *out, G_GNUC_UNUSED GError **error) {
    ow_exr_encode(frame, encoding, out);
    return true;
}

static bool write_raw(G_GNUC_UNUSED OwRecording *recording, G_GNUC_UNUSED int index, const char *bytes, size_t size,
                      GError **error) {
    return ow_stream_write(OW_STANDARD_OUTPUT, bytes, size) ||
           ow_fail(error, "cannot write to standard output: %s", g_strerror(errno));
}

static const OwWriter PNG_FILES = {.wants = is_not_skipped, .encode = encode_png, .append = write_own_file};
static const OwWriter EXR_FILES = {.wants = is_not_skipped, .encode = encode_exr, .append = write_own_file};
static const OwWriter WEBP_FILES = {.wants = is_not_skipped, .encode = ow_webp_encode, .append = write_own_file};
static const OwWriter RAW_STREAM = {.append = write_raw};

static const OwFileFormat RAW = {"-", .deepest_type = OW_SAMPLE_F32, .animation = &RAW_STREAM};
static const OwFileFormat FORMATS[] = {
    {".png", .deepest_type = OW_SAMPLE_U16, .picture = &PNG_FILES},
    {".exr", OW_SAMPLE_F32, OW_SAMPLE_F32, OW_SAMPLE_F32, .picture = &EXR_FILES},
    {".gif", .animation = &ow_gif_writer},
    {".apng", .deepest_type = OW_SAMPLE_U16, .animation = &ow_apng_writer},
    {".webp", .has_quality = true, .picture = &WEBP_FILES, .animation = &ow_webp_writer},
    {".mp4", .has_quality = true, .is_opaque = true, .animation = &ow_mp4_writer},
    {".webm", .has_quality = true, .animation = &ow_webm_writer},
    {".mov", OW_SAMPLE_U16, OW_SAMPLE_U16, OW_SAMPLE_U16, .animation = &ow_mov_writer},
};

const OwFileFormat *ow_file_format_of(const char *path, GError **error) {
    if (g_str_equal(path, RAW.ending)) return &RAW;
    g_autoptr(GString) endings = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (ow_path_ends_in(path, FORMATS[i].ending)) return &FORMATS[i];
        g_string_append_printf(endings, "%s%s",
                               !i                              ? ""
                               : i + 1 < G_N_ELEMENTS(FORMATS) ? ", "
                                                               : " or ",
                               FORMATS[i].ending);
    }
    ow_fail(error, "%s: the name must end in %s", path, endings->str);
    return NULL;
}

bool ow_clip_is_animation(const OwClip *clip) {
    return clip->format->animation && !ow_path_count_numbers(clip->path);
}

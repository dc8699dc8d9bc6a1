#include "asset/palette.h"

#include "asset/decode/decode.h"
#include "asset/lines.h"
#include "base/color.h"
#include "base/limits.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    GByteArray *colors;
    GHashTable *seen;
    GError **error;
} Collector;

static bool collect(Collector *collector, const uint8_t rgba[4]) {
    if (!rgba[3] || !g_hash_table_add(collector->seen, GUINT_TO_POINTER(ow_big_endian(rgba, 4)))) return true;
    g_byte_array_append(collector->colors, rgba, 4);
    return collector->colors->len / 4 <= OW_MAX_PALETTE_COLORS ||
           ow_fail(collector->error, "%s: its colours are over a palette's limit of %d", collector->name,
                   OW_MAX_PALETTE_COLORS);
}

static bool read_picture(Collector *collector, const uint8_t *bytes, size_t size) {
    g_autoptr(OwImage) image = ow_image_decode(collector->name, bytes, size, collector->error);
    if (!image) return false;
    size_t step = ow_pixel_size(image->type), count = (size_t)image->width * (size_t)image->height;
    const uint8_t *pixel = image->pixels;
    for (size_t i = 0; i < count; i++, pixel += step) {
        if (i && !memcmp(pixel, pixel - step, step)) continue;
        float exact[4];
        uint8_t rgba[4];
        ow_pixels_load(image->type, pixel, 1, exact);
        ow_pixels_store(OW_SAMPLE_U8, rgba, 1, exact);
        if (!collect(collector, rgba)) return false;
    }
    return true;
}

// The "data" chunk holds a version, a count, then red, green, blue and a byte of flags for each colour.
static bool read_riff(Collector *collector, const uint8_t *bytes, size_t size) {
    uint64_t chunk = 12;
    while (chunk + 12 <= size && memcmp(bytes + chunk, "data", 4) != 0)
        chunk += 8 + ((uint64_t)ow_little_endian(bytes + chunk + 4, 4) + 1) / 2 * 2;
    uint64_t count = chunk + 12 <= size ? ow_little_endian(bytes + chunk + 10, 2) : 0;
    if (chunk + 12 + 4 * count > size) return ow_fail(collector->error, "%s: the file is cut short", collector->name);
    for (const uint8_t *entry = bytes + chunk + 12; count--; entry += 4)
        if (!collect(collector, (uint8_t[]){entry[0], entry[1], entry[2], UINT8_MAX})) return false;
    return true;
}

static bool read_channels(Collector *collector, OwLines *lines, int least, int most) {
    uint8_t rgba[4] = {[3] = UINT8_MAX};
    for (int i = 0; i < most && (i < least || lines->length); i++) {
        OwLines at = *lines;
        double value;
        if (!ow_lines_take_number(lines, &value) || value < 0 || value > UINT8_MAX || value != floor(value))
            return ow_lines_fail(&at, collector->error, "expected %s as a whole number from 0 to 255",
                                 (const char *[]){"red", "green", "blue", "alpha"}[i]);
        rgba[i] = (uint8_t)value;
    }
    return collect(collector, rgba);
}

static bool read_gimp(Collector *collector, OwLines *lines) {
    int channels = 3;
    while (ow_lines_next(lines)) {
        if (*lines->word == '#' || ow_lines_starts_with(lines, "Name:") || ow_lines_starts_with(lines, "Columns:"))
            continue;
        if (ow_lines_starts_with(lines, "Channels:")) {
            lines->length = strlen("Channels:");
            channels = ow_lines_next_word(lines) && ow_lines_starts_with(lines, "RGBA") ? 4 : 3;
        } else if (!read_channels(collector, lines, channels, channels)) {
            return false;
        }
    }
    return true;
}

static bool read_jasc(Collector *collector, OwLines *lines) {
    double version, promised;
    if (!ow_lines_next(lines) || !ow_lines_take_number(lines, &version) || !ow_lines_next(lines) ||
        !ow_lines_take_number(lines, &promised) || lines->length)
        return ow_lines_fail(lines, collector->error,
                             "expected a line with the version, then one with the number of colours");
    int count = 0;
    while (ow_lines_next(lines)) {
        if (*lines->word == '#') continue;
        if (!read_channels(collector, lines, 3, 4)) return false;
        count++;
    }
    return count >= promised || ow_fail(collector->error, "%s: the file is cut short: it has %d of its %.0f colours",
                                        collector->name, count, promised);
}

// With a "#" a colour is as in CSS. Without, it has six or eight digits, and the kind of file tells where alpha is.
static bool read_hex_color(Collector *collector, const OwLines *lines) {
    char css[12] = "#";
    bool has_sign = *lines->word == '#';
    size_t prefix = has_sign ? 1 : ow_lines_starts_with(lines, "0x") ? 2 : 0, digits = lines->length - prefix;
    if (digits && lines->word[lines->length - 1] == ',') digits--;
    if (digits <= 8 && (has_sign || digits >= 6)) memcpy(css + 1, lines->word + prefix, digits);
    double color[4];
    if (!ow_color_parse(css, color))
        return ow_lines_fail(lines, collector->error,
                             "expected a colour such as ff8000, or the header of a GIMP or JASC palette");
    bool is_alpha_first = digits == 8 && !has_sign && !ow_path_ends_in(collector->name, ".hex");
    if (is_alpha_first && !ow_path_ends_in(collector->name, ".txt"))
        return ow_lines_fail(
            lines, collector->error,
            "this may be RRGGBBAA or AARRGGBB; name the file .hex for the first, or .txt for the second");
    uint8_t rgba[4];
    for (int i = 0; i < 4; i++) rgba[i] = (uint8_t)lround(UINT8_MAX * color[(i + is_alpha_first) % 4]);
    return collect(collector, rgba);
}

static bool starts_comment(const OwLines *lines) {
    return *lines->word == ';' || ow_lines_starts_with(lines, "//") || (*lines->word == '#' && lines->length == 1);
}

static bool read_hex_list(Collector *collector, OwLines *lines) {
    do {
        for (; lines->length && !starts_comment(lines); ow_lines_next_word(lines))
            if (!read_hex_color(collector, lines)) return false;
    } while (ow_lines_next(lines));
    return true;
}

static bool read_any(Collector *collector, const uint8_t *bytes, size_t size) {
    if (size >= 12 && !memcmp(bytes, "RIFF", 4) && !memcmp(bytes + 8, "PAL ", 4))
        return read_riff(collector, bytes, size);
    if (ow_image_is_recognized(bytes, size)) return read_picture(collector, bytes, size);
    bool is_utf16 = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    if (size > OW_MAX_TEXT_BYTES)
        return ow_fail(collector->error, "%s: the file is over the limit of %d MB", collector->name,
                       OW_MAX_TEXT_BYTES >> 20);
    if (!is_utf16 && memchr(bytes, 0, size))
        return ow_fail(collector->error, "%s: this is neither UTF-8 text, a RIFF palette nor a picture",
                       collector->name);
    g_autoptr(OwArena) arena = ow_arena_new();
    OwLines lines = {.text = ow_text_new(arena, collector->name, (const char *)bytes, size, collector->error)};
    if (!lines.text) return false;
    ow_lines_next(&lines);
    if (ow_lines_starts_with(&lines, "GIMP")) return read_gimp(collector, &lines);
    if (ow_lines_starts_with(&lines, "JASC-PAL")) return read_jasc(collector, &lines);
    return read_hex_list(collector, &lines);
}

OwPalette *ow_palette_decode(const char *name, const void *bytes, size_t size, GError **error) {
    g_autoptr(GByteArray) colors = g_byte_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!read_any(&(Collector){name, colors, seen, error}, bytes, size)) return NULL;
    if (!colors->len) {
        ow_fail(error, "%s: the palette has no colours", name);
        return NULL;
    }
    OwPalette palette = {(int)colors->len / 4, g_memdup2(colors->data, colors->len)};
    return g_memdup2(&palette, sizeof palette);
}

void ow_palette_free(OwPalette *palette) {
    if (palette) g_free(palette->colors);
    g_free(palette);
}

static void *make_palette(const void *path, G_GNUC_UNUSED OwAssets *assets, OwWatch *watch, GError **error) {
    g_autoptr(GBytes) file = ow_file_read(path, OW_MAX_ASSET_BYTES, watch, error);
    return file ? ow_palette_decode(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error) : NULL;
}

const OwPalette *ow_palette_get(OwAssets *assets, const char *path, GError **error) {
    g_autofree char *key = g_strconcat("palette:", path, NULL);
    return ow_assets_get(assets, key, make_palette, path, (GDestroyNotify)ow_palette_free, error);
}

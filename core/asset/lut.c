#include "asset/lut.h"

#include "asset/lines.h"
#include "base/limits.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    OwLines lines;
    int size, dimensions;
    double domain[2][3];
    GError **error;
} Cube;

// Exactly `count` numbers, up to the end of the line or a comment.
static bool read_numbers(Cube *cube, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        OwLines at = cube->lines;
        if (!ow_lines_take_number(&cube->lines, &numbers[i]) || fabs(numbers[i]) > FLT_MAX)
            return ow_lines_fail(&at, cube->error, "expected a number%s",
                                 memchr(at.word, ',', at.length) ? ", with a point and no comma" : "");
    }
    return !cube->lines.length || *cube->lines.word == '#' ||
           ow_lines_fail(&cube->lines, cube->error, "expected the end of the line");
}

static bool take_keyword(Cube *cube, const char *keyword) {
    if (cube->lines.length != strlen(keyword) || !ow_lines_starts_with(&cube->lines, keyword)) return false;
    ow_lines_next_word(&cube->lines);
    return true;
}

static bool read_size(Cube *cube, int dimensions, int limit) {
    OwLines at = cube->lines;
    double size = 0;
    if (cube->size)
        return ow_lines_fail(&at, cube->error, "this is a second table; export the LUT as one table, with no shaper");
    if (!read_numbers(cube, &size, 1)) return false;
    if (size < 2 || size > limit || size != floor(size))
        return ow_lines_fail(&at, cube->error, "expected a size from 2 to %d", limit);
    cube->size = (int)size;
    cube->dimensions = dimensions;
    return true;
}

static bool read_range(Cube *cube) {
    double range[2] = {0};
    if (!read_numbers(cube, range, 2)) return false;
    for (int i = 0; i < 6; i++) cube->domain[i / 3][i % 3] = range[i / 3];
    return true;
}

static bool read_keyword(Cube *cube) {
    if (take_keyword(cube, "LUT_1D_SIZE")) return read_size(cube, 1, OW_MAX_LUT_1D_SIZE);
    if (take_keyword(cube, "LUT_3D_SIZE")) return read_size(cube, 3, OW_MAX_LUT_3D_SIZE);
    if (take_keyword(cube, "DOMAIN_MIN")) return read_numbers(cube, cube->domain[0], 3);
    if (take_keyword(cube, "DOMAIN_MAX")) return read_numbers(cube, cube->domain[1], 3);
    if (take_keyword(cube, "LUT_1D_INPUT_RANGE") || take_keyword(cube, "LUT_3D_INPUT_RANGE")) return read_range(cube);
    return ow_lines_starts_with(&cube->lines, "TITLE") || take_keyword(cube, "LUT_IN_VIDEO_RANGE") ||
           take_keyword(cube, "LUT_OUT_VIDEO_RANGE") ||
           ow_lines_fail(&cube->lines, cube->error,
                         "expected a .cube keyword, such as LUT_3D_SIZE or DOMAIN_MAX, or three numbers");
}

static guint entry_count(const Cube *cube) {
    return (guint)(cube->dimensions == 3 ? cube->size * cube->size * cube->size : cube->size);
}

static bool read_entry(Cube *cube, GArray *entries) {
    if (!cube->size)
        return ow_lines_fail(&cube->lines, cube->error, "expected LUT_3D_SIZE or LUT_1D_SIZE before the table");
    if (entries->len == entry_count(cube))
        return ow_lines_fail(&cube->lines, cube->error,
                             "the table has more than the %u entries that its size calls for", entries->len);
    double rgb[3] = {0};
    if (!read_numbers(cube, rgb, 3)) return false;
    float rgba[4] = {(float)rgb[0], (float)rgb[1], (float)rgb[2], 1};
    g_array_append_vals(entries, rgba, 1);
    return true;
}

static bool read_cube(Cube *cube, GArray *entries) {
    while (ow_lines_next(&cube->lines)) {
        char first = *cube->lines.word;
        if (first != '#' && !(g_ascii_isalpha(first) ? read_keyword(cube) : read_entry(cube, entries))) return false;
    }
    const char *path = cube->lines.text->path;
    if (!cube->size)
        return ow_fail(cube->error, "%s: this is not a .cube LUT: it has no LUT_3D_SIZE or LUT_1D_SIZE", path);
    if (entries->len < entry_count(cube))
        return ow_fail(cube->error, "%s: the file is cut short: it has %u of its %u entries", path, entries->len,
                       entry_count(cube));
    for (int i = 0; i < 3; i++)
        if ((float)cube->domain[0][i] >= (float)cube->domain[1][i])
            return ow_fail(cube->error, "%s: the domain's minimum must be below its maximum", path);
    return true;
}

// In place, since each entry comes from ones at or after it.
static void shorten(float *rgba, size_t count, size_t shorter) {
    for (size_t i = 1; i < shorter; i++) {
        double position = (double)(i * (count - 1)) / (double)(shorter - 1);
        size_t before = MIN((size_t)position, count - 2);
        double fraction = position - (double)before;
        for (size_t j = 0; j < 3; j++)
            rgba[4 * i + j] = (float)(rgba[4 * before + j] * (1 - fraction) + rgba[4 * before + 4 + j] * fraction);
    }
}

OwLut *ow_lut_parse(const OwText *text, GError **error) {
    Cube cube = {.lines.text = text, .domain[1] = {1, 1, 1}, .error = error};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(float[4]));
    if (!read_cube(&cube, entries)) return NULL;
    int width = MIN(cube.size, OW_MAX_LUT_TEXTURE_WIDTH), depth = cube.dimensions == 3 ? cube.size : 1;
    float *rgba = g_array_steal(entries, NULL);
    if (width < cube.size) shorten(rgba, (size_t)cube.size, (size_t)width);

    OwLut *lut = g_new0(OwLut, 1);
    lut->texture = (OwTexture){
        ow_texture_new_key(&lut->texture, text->path), width, depth, depth, OW_SAMPLE_F32, true, rgba, NULL};
    memcpy(lut->domain_min, cube.domain[0], sizeof lut->domain_min);
    memcpy(lut->domain_max, cube.domain[1], sizeof lut->domain_max);
    return lut;
}

void ow_lut_free(OwLut *lut) {
    if (!lut) return;
    g_free((void *)lut->texture.key);
    g_free((void *)lut->texture.pixels);
    g_free(lut);
}

static void *make_lut(const void *path, G_GNUC_UNUSED OwAssets *assets, OwWatch *watch, GError **error) {
    g_autoptr(GBytes) file = ow_file_read(path, OW_MAX_LUT_BYTES, watch, error);
    if (!file) return NULL;
    g_autoptr(OwArena) arena = ow_arena_new();
    const OwText *text = ow_text_new(arena, path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
    return text ? ow_lut_parse(text, error) : NULL;
}

const OwLut *ow_lut_get(OwAssets *assets, const char *path, GError **error) {
    g_autofree char *key = g_strconcat("lut:", path, NULL);
    return ow_assets_get(assets, key, make_lut, path, (GDestroyNotify)ow_lut_free, error);
}

#include "asset/texture.h"

#include "asset/flipbook.h"
#include "asset/resample.h"

#include <string.h>

typedef enum { ALPHA_OPAQUE, ALPHA_BINARY, ALPHA_PARTIAL } AlphaKind;

static AlphaKind classify_row(OwSampleType type, const void *row, size_t count) {
    uint32_t lacking = 0, partial = 0; // plain sums of bits, so that the loops vectorise
    if (type == OW_SAMPLE_U8) {
        for (const uint32_t *pixel = row; count--; pixel++) {
            uint32_t alpha = GUINT32_FROM_LE(*pixel) >> 24;
            lacking |= alpha ^ UINT8_MAX;
            partial |= (alpha + 1) & (UINT8_MAX - 1);
        }
    } else if (type == OW_SAMPLE_U16) {
        for (const uint16_t *pixel = row; count--; pixel += 4) {
            lacking |= pixel[3] ^ UINT16_MAX;
            partial |= (pixel[3] + 1) & (UINT16_MAX - 1);
        }
    } else {
        for (const float *pixel = row; count--; pixel += 4) partial |= pixel[3] != 1;
    }
    return partial ? ALPHA_PARTIAL : lacking ? ALPHA_BINARY : ALPHA_OPAQUE;
}

static AlphaKind classify_alpha(const OwFrames *frames) {
    AlphaKind kind = ALPHA_OPAQUE;
    for (int y = 0; !frames->is_opaque && kind != ALPHA_PARTIAL && y < frames->height * frames->count; y++) {
        AlphaKind row = classify_row(frames->type, ow_frames_at(frames, 0, 0, y), (size_t)frames->width);
        kind = MAX(kind, row);
    }
    return kind;
}

static void clear_hidden_bytes(uint32_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) pixels[i] = pixels[i] & GUINT32_TO_BE(UINT8_MAX) ? pixels[i] : 0;
}

// Sixteen bits are just enough for a division by alpha to give every byte back.
static void premultiply_bytes(const uint8_t *straight, uint16_t *restrict premultiplied, size_t count) {
    for (size_t i = 0; i < 4 * count; i += 4) {
        float scale = (float)straight[i + 3] * (257.0F / 255);
        for (size_t j = 0; j < 4; j++)
            premultiplied[i + j] = (uint16_t)((float)(j < 3 ? straight[i + j] : UINT8_MAX) * scale + 0.5F);
    }
}

static void premultiply_row(OwSampleType from, const void *straight, OwSampleType to, void *premultiplied, size_t count,
                            float *scratch) {
    ow_pixels_load(from, straight, count, scratch);
    for (size_t i = 0; i < 4 * count; i += 4)
        for (size_t j = 0; j < 3; j++) scratch[i + j] *= scratch[i + 3];
    ow_pixels_store(to, premultiplied, count, scratch);
}

static bool premultiply(OwFrames *frames, bool widens, GError **error) {
    size_t count = ow_frames_area(frames) * (size_t)frames->count;
    if (frames->type == OW_SAMPLE_U8 && !widens) {
        clear_hidden_bytes((uint32_t *)frames->pixels, count);
        return true;
    }
    OwSampleType type = !widens ? frames->type : frames->type == OW_SAMPLE_U8 ? OW_SAMPLE_U16 : OW_SAMPLE_F32;
    g_auto(OwFrames) result = {0};
    if (!ow_frames_allocate(&result, frames->width, frames->height, frames->count, type, error)) return false;
    if (frames->type == OW_SAMPLE_U8) {
        premultiply_bytes(frames->pixels, (uint16_t *)result.pixels, count);
    } else {
        g_autofree float *scratch = g_new(float, 4 * (size_t)frames->width);
        for (int y = 0; y < frames->height * frames->count; y++)
            premultiply_row(frames->type, ow_frames_at(frames, 0, 0, y), type, ow_frames_at(&result, 0, 0, y),
                            (size_t)frames->width, scratch);
    }
    ow_frames_swap_pixels(frames, &result);
    return true;
}

static bool cut_grid(OwFrames *frames, const OwTextureRequest *request, GError **error) {
    int columns = request->columns, rows = request->rows;
    if (columns == 1 && rows == 1) return true;
    if (frames->count > 1)
        return ow_fail(error, "this has %d frames of its own, so leave out \"columns\" and \"rows\"", frames->count);
    if (columns < 1 || rows < 1 || columns > frames->width || rows > frames->height)
        return ow_fail(error, "a picture of %dx%d cannot be cut into %d columns and %d rows", frames->width,
                       frames->height, columns, rows);
    g_auto(OwFrames) cells = {0};
    if (!ow_frames_allocate(&cells, (frames->width + columns - 1) / columns, (frames->height + rows - 1) / rows,
                            (int64_t)columns * rows, frames->type, error))
        return false;
    ow_resample_cells(frames, columns, rows, request->is_nearest, &cells);
    ow_frames_swap_pixels(frames, &cells);
    g_clear_pointer(&frames->durations, g_free);
    return true;
}

static bool prepare(OwFrames *frames, const OwTextureRequest *request, GError **error) {
    AlphaKind alpha = classify_alpha(frames);
    frames->is_opaque = alpha == ALPHA_OPAQUE;
    bool cut_blends = !request->is_nearest && (frames->width % request->columns || frames->height % request->rows);
    if (!frames->is_opaque && !request->alpha_is_data &&
        !premultiply(frames, alpha == ALPHA_PARTIAL || cut_blends, error))
        return false;
    return cut_grid(frames, request, error);
}

static bool read_frames(OwFrames *frames, const OwTextureRequest *request, OwWatch *watch, GError **error) {
    const char *path = request->path;
    if (request->is_flipbook && ow_is_sequence(path)) return ow_sequence_read(frames, path, watch, error);
    if (request->is_flipbook && ow_path_ends_in(path, ".json")) return ow_sheet_read(frames, path, watch, error);
    return ow_frames_read(frames, path, request->is_flipbook, watch, error);
}

// No two textures are made at one address in one microsecond.
char *ow_texture_new_key(const OwTexture *texture, const char *name) {
    return g_strdup_printf("%s@%p.%" G_GINT64_FORMAT, name, (const void *)texture, g_get_monotonic_time());
}

static void *make_texture(const void *data, G_GNUC_UNUSED OwAssets *assets, OwWatch *watch, GError **error) {
    const OwTextureRequest *request = data;
    g_auto(OwFrames) frames = {0};
    if (!read_frames(&frames, request, watch, error)) return NULL;
    if (!prepare(&frames, request, error)) {
        g_prefix_error(error, "%s: ", request->path);
        return NULL;
    }
    OwTexture *texture = g_new0(OwTexture, 1);
    *texture = (OwTexture){ow_texture_new_key(texture, request->path),
                           frames.width,
                           frames.height,
                           frames.count,
                           frames.type,
                           frames.is_opaque,
                           g_steal_pointer(&frames.pixels),
                           g_steal_pointer(&frames.durations)};
    return texture;
}

static void free_texture(void *data) {
    OwTexture *texture = data;
    g_free((void *)texture->key);
    g_free((void *)texture->pixels);
    g_free((void *)texture->durations);
    g_free(texture);
}

const OwTexture *ow_texture_get(OwAssets *assets, const OwTextureRequest *request, GError **error) {
    OwTextureRequest plain = *request;
    if (!plain.is_flipbook || !plain.columns) plain.columns = 1;
    if (!plain.is_flipbook || !plain.rows) plain.rows = 1;
    plain.is_nearest &= plain.columns > 1 || plain.rows > 1;
    g_autofree char *key = g_strdup_printf("texture:%d%d%d,%dx%d:%s", plain.alpha_is_data, plain.is_flipbook,
                                           plain.is_nearest, plain.columns, plain.rows, plain.path);
    return ow_assets_get(assets, key, make_texture, &plain, free_texture, error);
}

static void free_mips(void *data) {
    OwMips *mips = data;
    for (int i = 1; i < mips->count; i++) g_free((void *)mips->levels[i]);
    g_free(mips);
}

static void *make_mips(const void *data, G_GNUC_UNUSED OwAssets *assets, G_GNUC_UNUSED OwWatch *watch, GError **error) {
    const OwTexture *texture = data;
    OwMips *mips = g_new(OwMips, 1);
    *mips = (OwMips){1, {texture->pixels}};
    OwFrames level = {texture->width, texture->height, texture->layers, texture->type,
                      .pixels = (uint8_t *)texture->pixels};
    while (level.width > 1 || level.height > 1) {
        OwFrames half = {0};
        if (!ow_frames_allocate(&half, MAX(1, level.width / 2), MAX(1, level.height / 2), level.count, level.type,
                                error)) {
            free_mips(mips);
            return NULL;
        }
        ow_resample_half(&level, &half);
        mips->levels[mips->count++] = half.pixels;
        level = half;
    }
    return mips;
}

const OwMips *ow_texture_mips(OwAssets *assets, const OwTexture *texture, GError **error) {
    g_autofree char *key = g_strconcat("mips:", texture->key, NULL);
    return ow_assets_get(assets, key, make_mips, texture, free_mips, error);
}

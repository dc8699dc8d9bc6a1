#include "asset/image.h"

#include "base/limits.h"

#include <stb_image.h>

size_t ow_pixel_size(OwSampleType type) {
    return type == OW_SAMPLE_U8 ? 4 : type == OW_SAMPLE_U16 ? 8 : 16;
}

static bool check_size(int width, int height, GError **error) {
    if (width > 0 && height > 0 && width <= OW_MAX_PICTURE_SIDE && height <= OW_MAX_PICTURE_SIDE &&
        width * height <= OW_MAX_PICTURE_PIXELS)
        return true;
    return ow_fail(error, "a picture of %dx%d is past the limits", width, height);
}

OwImage *ow_image_new(int width, int height, OwSampleType type, GError **error) {
    if (!check_size(width, height, error)) return NULL;
    OwImage image = {width, height, type, g_try_malloc0_n((size_t)width * height, ow_pixel_size(type))};
    if (image.pixels) return g_memdup2(&image, sizeof image);
    ow_fail(error, "there is not enough memory for a picture of %dx%d", width, height);
    return NULL;
}

void ow_image_free(OwImage *image) {
    if (image) g_free(image->pixels);
    g_free(image);
}

OwImage *ow_image_decode(const char *name, const void *bytes, size_t size, GError **error) {
    OwImage image = {0};
    if (stbi_info_from_memory(bytes, (int)size, &image.width, &image.height, NULL) &&
        !check_size(image.width, image.height, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    image.type = stbi_is_16_bit_from_memory(bytes, (int)size) ? OW_SAMPLE_U16 : OW_SAMPLE_U8;
    int channels;
    if (image.type == OW_SAMPLE_U16)
        image.pixels = stbi_load_16_from_memory(bytes, (int)size, &image.width, &image.height, &channels, 4);
    else
        image.pixels = stbi_load_from_memory(bytes, (int)size, &image.width, &image.height, &channels, 4);
    if (image.pixels) return g_memdup2(&image, sizeof image);
    ow_fail(error, "%s: the picture cannot be read (%s)", name, stbi_failure_reason());
    return NULL;
}

OwImage *ow_image_read(const char *path, OwWatch *watch, GError **error) {
    g_autoptr(GBytes) file = ow_file_read(path, OW_MAX_ASSET_BYTES, watch, error);
    return file ? ow_image_decode(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error) : NULL;
}

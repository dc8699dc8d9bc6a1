#include "output/picture.h"

#include "base/draft.h"
#include "output/exr.h"
#include "output/png.h"

GBytes *ow_image_to_png(const OwImage *image, OwCompression compression) {
    GString *file = g_string_new("");
    ow_png_encode(image, &(OwEncoding){.compression = compression, .threads = (int)g_get_num_processors()}, file);
    return g_string_free_to_bytes(file);
}

bool ow_image_write(const OwImage *image, const char *path, OwCompression compression, GError **error) {
    bool is_exr = ow_path_ends_in(path, ".exr");
    if (!is_exr && !ow_path_ends_in(path, ".png")) return ow_fail(error, "%s: the name must end in .png or .exr", path);
    OwEncoding encoding = {.compression = compression, .threads = (int)g_get_num_processors()};
    g_autoptr(GString) file = g_string_new("");
    (is_exr ? ow_exr_encode : ow_png_encode)(image, &encoding, file);
    return ow_file_write(path, file->str, file->len, error);
}

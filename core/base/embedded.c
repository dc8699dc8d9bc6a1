#include "base/embedded.h"

const OwText *ow_embedded_file(const char *path) {
    const OwText *file = ow_embedded_files;
    while (!g_str_equal(file->path, path)) file++;
    return file;
}

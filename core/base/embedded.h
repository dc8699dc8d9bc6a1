// The files of nodes/, shaders/ and scripts/library/, compiled into the library.
#pragma once

#include "base/errors.h"

// Sorted by path ("nodes/source/texture.glsl"), and ended by an entry whose path is NULL.
extern const OwText ow_embedded_files[];
// The file at `path`, which must be one of them.
const OwText *ow_embedded_file(const char *path);

// What every fuzz target defines. A target aborts when a promise of the reader's header is broken.
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// A reader gives either a result or an error that starts with the file's name.
static inline void check_outcome(gboolean has_result, const GError *error, const char *name) {
    g_assert_true(has_result ? !error : error && g_str_has_prefix(error->message, name));
}

// Writes params' values into a graph file as their defaults, changing only the characters of those values.
#pragma once

#include "base/json.h"
#include "orbweave.h"

typedef struct {
    const OwParam *param; // with the value to write
    const char *written;  // the default that the user was shown, as ow_written_default gave it
} OwValueEdit;

// How a graph spells a param's default; NULL when it has none.
const char *ow_written_default(OwArena *arena, const OwJson *graph, const char *name);
// Edits the file as it is now, and replaces it whole or not at all. A default that has changed since the user was shown
// it is left alone. Returns how many values were written, or -1 on error.
int ow_write_back(const char *path, const OwValueEdit *edits, int count, GError **error);
// The shortest text that gives the same number, whatever the locale.
void ow_append_number(GString *out, double number);
// "#rrggbb", with the alpha too if it is wanted or is not 1.
void ow_append_color(GString *out, const double rgba[4], bool with_alpha);

#pragma once

#include <stdbool.h>

// Reads "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa" into 0..1.
bool ow_color_parse(const char *text, double rgba[4]);

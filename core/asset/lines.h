// Walks the lines and words of a text file, however its lines end.
#pragma once

#include "base/errors.h"

// Start from {text}.
typedef struct {
    const OwText *text;
    const char *word; // the start of the latest word
    size_t length;    // of that word; 0 at the end of a line
    const char *line;
    int line_number;
} OwLines;

// Moves to the first word of the next line that has one. False at the end of the text.
bool ow_lines_next(OwLines *lines);
// Moves to the next word. False at the end of the line.
bool ow_lines_next_word(OwLines *lines);
// Whether the line goes on with `text` from the latest word, in any case.
bool ow_lines_starts_with(const OwLines *lines, const char *text);
// Takes the latest word as a finite number, and moves past it.
bool ow_lines_take_number(OwLines *lines, double *number);
// Sets "file:line:column: message" for the latest word, and returns false.
bool ow_lines_fail(const OwLines *lines, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

#include "asset/lines.h"

#include <math.h>
#include <string.h>

static bool ends_line(char character) {
    return character == '\n' || character == '\r' || !character;
}

// In bytes. Text copied from a web page brings no-break spaces.
static size_t blank_length(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

bool ow_lines_next_word(OwLines *lines) {
    const char *start = lines->word + lines->length;
    while (blank_length(start)) start += blank_length(start);
    const char *end = start;
    while (!ends_line(*end) && !blank_length(end)) end++;
    lines->word = start;
    lines->length = (size_t)(end - start);
    return end > start;
}

bool ow_lines_next(OwLines *lines) {
    do {
        const char *start = lines->text->bytes;
        if (lines->line) {
            for (start = lines->word + lines->length; !ends_line(*start);) start++;
            if (!*start) return false;
            start += start[0] == '\r' && start[1] == '\n' ? 2 : 1;
        }
        *lines = (OwLines){lines->text, start, 0, start, lines->line_number + 1};
    } while (!ow_lines_next_word(lines));
    return true;
}

bool ow_lines_starts_with(const OwLines *lines, const char *text) {
    return !g_ascii_strncasecmp(lines->word, text, strlen(text));
}

bool ow_lines_take_number(OwLines *lines, double *number) {
    if (!lines->length) return false;
    char *end;
    *number = g_ascii_strtod(lines->word, &end);
    if (end != lines->word + lines->length || !isfinite(*number)) return false;
    ow_lines_next_word(lines);
    return true;
}

bool ow_lines_fail(const OwLines *lines, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_fail(error, "%s:%d:%ld: %s", lines->text->path, lines->line_number,
                   g_utf8_pointer_to_offset(lines->line, lines->word) + 1, message);
}

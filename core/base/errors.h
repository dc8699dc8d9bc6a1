// Errors for users. Code that knows a place in a user's text reports to an OwErrors; the rest sets a GError.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A user's text file, in UTF-8 and NUL-terminated.
typedef struct {
    const char *path;
    const char *bytes;
    size_t length;
} OwText;

// A byte of a text. All zeros is nowhere.
typedef struct {
    const OwText *text;
    size_t offset;
} OwPlace;

// Lines and columns count from 1, and columns count characters.
void ow_place_locate(OwPlace place, int *line, int *column);
// The first character of a line that is not blank.
OwPlace ow_place_of_line(const OwText *text, int line);

typedef struct OwErrors OwErrors;

OwErrors *ow_errors_new(void);
void ow_errors_free(OwErrors *errors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwErrors, ow_errors_free)
void ow_errors_clear(OwErrors *errors);
// How many were reported, repeats and those too many to show included.
int ow_errors_count(const OwErrors *errors);
// "file:line:column: message", then the line and a caret, for each error. Empty when there are none.
const char *ow_errors_text(const OwErrors *errors);

// Returns false, so that a failing function can end with `return ow_error(...)`.
bool ow_error(OwErrors *errors, OwPlace place, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same for a GError. Its message starts with the file's path where there is one.
bool ow_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Finds the likeliest spelling of `typed`: offer it each known name, then ask for the hint.
typedef struct {
    const char *typed;
    const char *best;
    int distance;
    char hint[96];
} OwSpelling;

void ow_spelling_offer(OwSpelling *spelling, const char *name);
// `; did you mean "best"?`, or "" when no name was near.
const char *ow_spelling_hint(OwSpelling *spelling);

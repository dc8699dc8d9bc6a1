#include "base/errors.h"

#include <string.h>

enum { MOST_SHOWN = 20, EXCERPT_REACH = 100, LONGEST_SPELLING = 64 };

struct OwErrors {
    GString *text;
    int count, shown;
};

static const char *line_start(OwPlace place) {
    const char *start = place.text->bytes + place.offset;
    while (start > place.text->bytes && start[-1] != '\n') start--;
    return start;
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

void ow_place_locate(OwPlace place, int *line, int *column) {
    *line = *column = 1;
    for (size_t i = 0; i < place.offset; i++) {
        char byte = place.text->bytes[i];
        *line += byte == '\n';
        *column = byte == '\n' ? 1 : *column + !continues_character(byte);
    }
}

OwPlace ow_place_of_line(const OwText *text, int line) {
    const char *start = text->bytes;
    for (const char *end; line > 1 && (end = strchr(start, '\n')); line--) start = end + 1;
    return (OwPlace){text, (size_t)(start - text->bytes) + strspn(start, " \t")};
}

OwErrors *ow_errors_new(void) {
    OwErrors *errors = g_new0(OwErrors, 1);
    errors->text = g_string_new("");
    return errors;
}

void ow_errors_free(OwErrors *errors) {
    if (!errors) return;
    g_string_free(errors->text, TRUE);
    g_free(errors);
}

void ow_errors_clear(OwErrors *errors) {
    g_string_truncate(errors->text, 0);
    errors->count = errors->shown = 0;
}

int ow_errors_count(const OwErrors *errors) {
    return errors->count;
}

const char *ow_errors_text(const OwErrors *errors) {
    return errors->text->str;
}

// A graph's text must not be able to send escape codes to the terminal.
static void append_printable(GString *out, const char *text, size_t length) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(out, g_unichar_iscntrl(character) && *c != '\t' && *c != '\n' ? '?' : character);
    }
}

static void append_excerpt(GString *out, OwPlace place) {
    const char *at = place.text->bytes + place.offset, *start = line_start(place);
    if (at - start > EXCERPT_REACH) start = at - EXCERPT_REACH;
    while (start < at && continues_character(*start)) start++;
    const char *end = at + MIN(strcspn(at, "\r\n"), EXCERPT_REACH);
    while (end > at && continues_character(*end)) end--;

    g_string_append(out, "    ");
    append_printable(out, start, (size_t)(end - start));
    g_string_append(out, "\n    ");
    for (const char *c = start; c < at; c++)
        if (!continues_character(*c)) g_string_append_c(out, *c == '\t' ? '\t' : ' ');
    g_string_append(out, "^\n");
}

static bool starts_a_line(const char *text, const char *part) {
    for (const char *found = strstr(text, part); found; found = strstr(found + 1, part))
        if (found == text || found[-1] == '\n') return true;
    return false;
}

bool ow_error(OwErrors *errors, OwPlace place, const char *format, ...) {
    errors->count++;
    if (errors->shown > MOST_SHOWN) return false;

    g_autoptr(GString) heading = g_string_new("");
    if (place.text) {
        int line, column;
        ow_place_locate(place, &line, &column);
        g_string_printf(heading, "%s:%d:%d: ", place.text->path, line, column);
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(heading, format, arguments);
    va_end(arguments);

    g_autoptr(GString) report = g_string_new("");
    append_printable(report, heading->str, heading->len);
    g_string_append_c(report, '\n');
    if (place.text) append_excerpt(report, place);
    if (starts_a_line(errors->text->str, report->str)) return false;
    g_string_append(errors->text, errors->shown++ < MOST_SHOWN ? report->str : "More errors follow these.\n");
    return false;
}

bool ow_fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("orbweave"), 0, format, arguments));
    va_end(arguments);
    return false;
}

static int fold_letter(char letter) {
    return letter == '_' ? '-' : g_ascii_tolower(letter);
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case and the kind of dash.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int table[LONGEST_SPELLING + 1][LONGEST_SPELLING + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j) {
                best = table[i - 1][j - 1] + (fold_letter(a[i - 1]) != fold_letter(b[j - 1]));
                best = MIN(best, MIN(table[i - 1][j], table[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
        }
    }
    return table[a_length][b_length];
}

void ow_spelling_offer(OwSpelling *spelling, const char *name) {
    size_t typed_length = strlen(spelling->typed), length = strlen(name);
    if (typed_length > LONGEST_SPELLING || length > LONGEST_SPELLING) return;
    int distance = edit_distance(spelling->typed, (int)typed_length, name, (int)length);
    int allowed = ((int)MAX(typed_length, length) + 2) / 3;
    bool is_part = MIN(typed_length, length) >= 3 && (strstr(name, spelling->typed) || strstr(spelling->typed, name));
    if ((distance > allowed && !is_part) || (spelling->best && distance >= spelling->distance)) return;
    spelling->best = name;
    spelling->distance = distance;
}

const char *ow_spelling_hint(OwSpelling *spelling) {
    if (!spelling->best) return "";
    g_snprintf(spelling->hint, sizeof spelling->hint, "; did you mean \"%s\"?", spelling->best);
    return spelling->hint;
}

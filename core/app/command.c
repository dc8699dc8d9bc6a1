#include "app/command.h"

#include "base/limits.h"

#include <string.h>

static const OwOption HELP = {.name = "help", .letter = 'h', .doc = "Explain this command"};

static GQuark usage_domain(void) {
    return g_quark_from_static_string("orbweave-usage");
}

bool ow_fail_usage(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(usage_domain(), 0, format, arguments));
    va_end(arguments);
    return false;
}

bool ow_is_usage_error(const GError *error) {
    return error->domain == usage_domain();
}

GPtrArray *ow_command_options(const OwCommand *command) {
    GPtrArray *options = g_ptr_array_new();
    g_ptr_array_add(options, (void *)&HELP);
    for (int list = 0; list < OW_OPTION_LISTS; list++)
        for (const OwOption *option = command->options[list]; option && option->name; option++)
            g_ptr_array_add(options, (void *)option);
    return options;
}

static const OwOption *find_option(const GPtrArray *options, const char *typed, GError **error) {
    OwSpelling spelling = {.typed = typed + strspn(typed, "-")};
    for (guint i = 0; i < options->len; i++) {
        const OwOption *option = options->pdata[i];
        if (typed[1] == '-' ? g_str_equal(typed + 2, option->name) : typed[1] == option->letter && !typed[2])
            return option;
        ow_spelling_offer(&spelling, option->name);
    }
    if (spelling.best) ow_fail_usage(error, "unknown option \"%s\"; did you mean \"--%s\"?", typed, spelling.best);
    if (!spelling.best) ow_fail_usage(error, "unknown option \"%s\"", typed);
    return NULL;
}

static void add_value(OwArguments *arguments, const char *name, const char *value) {
    GPtrArray *values = g_hash_table_lookup(arguments->values, name);
    if (!values) {
        values = g_ptr_array_new();
        g_ptr_array_add(values, NULL);
        g_hash_table_insert(arguments->values, (void *)name, values);
    }
    g_ptr_array_insert(values, (int)values->len - 1, (void *)value);
}

// Takes "--name", "--name=value" or "--name value", and returns how many words that was; 0 on error.
static int take_option(OwArguments *arguments, const GPtrArray *options, char **words, GError **error) {
    const char *equals = strchr(words[0] + 2, '=');
    g_autofree char *typed = equals ? g_strndup(words[0], (size_t)(equals - words[0])) : g_strdup(words[0]);
    const OwOption *option = find_option(options, typed, error);
    if (!option) return 0;
    if (!option->value && equals) return ow_fail_usage(error, "%s takes no value", typed);
    const char *value = !option->value ? "" : equals ? equals + 1 : words[1];
    if (option->value && (!value || !*value || (!equals && g_str_has_prefix(value, "--"))))
        return ow_fail_usage(error, "%s needs a value: %s %s", typed, typed, option->value);
    add_value(arguments, option->name, value);
    return option->value && !equals ? 2 : 1;
}

static bool check_complete(const OwArguments *arguments, const GPtrArray *options, GError **error) {
    const OwCommand *command = arguments->command;
    int count = (int)arguments->operands->len;
    if (count < command->min_operands) return ow_fail_usage(error, "an argument is missing");
    if (count > command->max_operands)
        return ow_fail_usage(error, "unexpected argument \"%s\"", ow_operand(arguments, command->max_operands));
    for (guint i = 0; i < options->len; i++) {
        const OwOption *option = options->pdata[i];
        if (!option->is_required || ow_flag(arguments, option->name)) continue;
        if (option->letter) return ow_fail_usage(error, "-%c %s is missing", option->letter, option->value);
        return ow_fail_usage(error, "--%s %s is missing", option->name, option->value);
    }
    return true;
}

bool ow_arguments_parse(OwArguments *arguments, const OwCommand *command, char **words, GError **error) {
    *arguments = (OwArguments){command, words, g_ptr_array_new(),
                               g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GPtrArray) options = ow_command_options(command);
    for (bool only_operands = false; *words;) {
        int taken = 1;
        if (only_operands || words[0][0] != '-' || !words[0][1]) {
            g_ptr_array_add(arguments->operands, *words);
        } else if (g_str_equal(*words, "--")) {
            only_operands = true;
        } else {
            taken = take_option(arguments, options, words, error);
        }
        if (!taken) return false;
        words += taken;
    }
    return ow_flag(arguments, HELP.name) || check_complete(arguments, options, error);
}

void ow_arguments_clear(OwArguments *arguments) {
    g_clear_pointer(&arguments->operands, g_ptr_array_unref);
    g_clear_pointer(&arguments->values, g_hash_table_unref);
}

const char *ow_operand(const OwArguments *arguments, int index) {
    return index < (int)arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

bool ow_flag(const OwArguments *arguments, const char *name) {
    return g_hash_table_contains(arguments->values, name);
}

const char *ow_option(const OwArguments *arguments, const char *name) {
    const GPtrArray *values = g_hash_table_lookup(arguments->values, name);
    return values ? values->pdata[values->len - 2] : NULL;
}

const char *const *ow_option_values(const OwArguments *arguments, const char *name) {
    static const char *const none[] = {NULL};
    const GPtrArray *values = g_hash_table_lookup(arguments->values, name);
    return values ? (const char *const *)values->pdata : none;
}

static bool parse_int(const char *text, int min, int max, int *number) {
    gint64 wide;
    if (!g_ascii_string_to_signed(text, 10, min, max, &wide, NULL)) return false;
    *number = (int)wide;
    return true;
}

// Two numbers around a separator, or one that stands for both.
static bool parse_pair(const char *text, const char *separator, int min, int max, int *first, int *second) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) parts = g_strsplit(lower, separator, 2);
    return parse_int(parts[0], min, max, first) && parse_int(parts[parts[1] != NULL], min, max, second);
}

bool ow_option_int(const OwArguments *arguments, const char *name, int min, int max, int *number, GError **error) {
    const char *text = ow_option(arguments, name);
    return !text || parse_int(text, min, max, number) ||
           ow_fail_usage(error, "--%s takes a whole number from %d to %d, not \"%s\"", name, min, max, text);
}

bool ow_option_number(const OwArguments *arguments, const char *name, double min, double max, double *number,
                      GError **error) {
    const char *text = ow_option(arguments, name);
    if (!text) return true;
    char *end;
    *number = g_ascii_strtod(text, &end);
    if (*end) return ow_fail_usage(error, "--%s takes a number such as 1.5, not \"%s\"", name, text);
    return (*number >= min && *number <= max) ||
           ow_fail_usage(error, "--%s takes a number from %.10g to %.10g, not \"%s\"", name, min, max, text);
}

bool ow_option_choice(const OwArguments *arguments, const char *name, const char *const *choices, int *index,
                      GError **error) {
    OwSpelling spelling = {.typed = ow_option(arguments, name)};
    if (!spelling.typed) return true;
    for (int i = 0; choices[i]; i++) {
        ow_spelling_offer(&spelling, choices[i]);
        if (g_ascii_strcasecmp(spelling.typed, choices[i])) continue;
        *index = i;
        return true;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return ow_fail_usage(error, "--%s takes one of %s, not \"%s\"%s", name, list, spelling.typed,
                         ow_spelling_hint(&spelling));
}

bool ow_option_size(const OwArguments *arguments, const char *name, int *width, int *height, GError **error) {
    const char *text = ow_option(arguments, name);
    if (!text) return true;
    if (!parse_pair(text, strstr(text, "×") ? "×" : "x", 1, G_MAXINT, width, height))
        return ow_fail_usage(error, "--%s takes a width and a height such as 1920x1080, not \"%s\"", name, text);
    if (MAX(*width, *height) <= OW_MAX_PICTURE_SIDE && *width * *height <= OW_MAX_PICTURE_PIXELS) return true;
    return ow_fail(error, "--%s %s is over the limit of %d pixels a side and %d in all", name, text,
                   OW_MAX_PICTURE_SIDE, OW_MAX_PICTURE_PIXELS);
}

bool ow_option_frames(const OwArguments *arguments, const char *name, int *first, int *last, GError **error) {
    const char *text = ow_option(arguments, name);
    if (!text) return true;
    if (!parse_pair(text, "-", 0, G_MAXINT - 1, first, last) || *last < *first)
        return ow_fail_usage(error, "--%s takes a first and a last frame such as 0-59, not \"%s\"", name, text);
    return *last - *first < OW_MAX_FRAMES ||
           ow_fail(error, "--%s %s is over the limit of %d frames", name, text, OW_MAX_FRAMES);
}

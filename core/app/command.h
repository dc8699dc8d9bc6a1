// A command of the program, and reading its arguments. To add one: define an OwCommand in a file of its own, declare
// it below, and list it in main.c.
#pragma once

#include "base/errors.h"

typedef struct {
    const char *name;  // without its dashes
    const char *value; // what help shows for its value; NULL for a flag
    const char *doc;
    char letter; // its short form, if any
    bool is_required;
} OwOption;

typedef struct OwCommand OwCommand;

typedef struct {
    const OwCommand *command;
    char **words;        // as they were typed, ending with NULL
    GPtrArray *operands; // of strings
    GHashTable *values;  // for each option given, a GPtrArray of its values that ends with NULL
} OwArguments;

enum { OW_OPTION_LISTS = 4 };

struct OwCommand {
    const char *name;
    const char *usage;   // what follows the name: "GRAPH -o OUT"
    const char *summary; // one line, in the imperative
    const char *details; // optional paragraphs
    const char *examples;
    int min_operands, max_operands;
    const OwOption *options[OW_OPTION_LISTS]; // each list ends with an entry of zeros
    // A failure's message is printed as it is and the exit status is 1, or 2 after ow_fail_usage. A command
    // that has said all there is to say may fail with no error.
    bool (*run)(const OwArguments *arguments, GError **error);
};

extern const OwCommand ow_render_command;
extern const OwCommand ow_bake_command;
extern const OwCommand ow_check_command;
extern const OwCommand ow_explain_command;
extern const OwCommand ow_export_command;
extern const OwCommand ow_bench_command;
extern const OwCommand ow_nodes_command;
extern const OwCommand ow_inspect_command;
extern const OwCommand ow_diff_command;
extern const OwCommand ow_preview_command;
extern const OwCommand ow_new_command;
extern const OwCommand ow_schema_command;
extern const OwCommand ow_completion_command;
extern const OwCommand ow_manual_command;
// All of them, ending with NULL.
extern const OwCommand *const ow_commands[];

// Every OwOption of a command, --help first. The caller frees the array.
GPtrArray *ow_command_options(const OwCommand *command);

// Reads the words that follow the command's name, up to a NULL. With --help among them, nothing else is required.
bool ow_arguments_parse(OwArguments *arguments, const OwCommand *command, char **words, GError **error);
void ow_arguments_clear(OwArguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwArguments, ow_arguments_clear)

// NULL past the last.
const char *ow_operand(const OwArguments *arguments, int index);
bool ow_flag(const OwArguments *arguments, const char *name);
// The last value given; NULL when there is none.
const char *ow_option(const OwArguments *arguments, const char *name);
// All the values given, ending with NULL.
const char *const *ow_option_values(const OwArguments *arguments, const char *name);

// These leave their result alone when the option is not given.
bool ow_option_int(const OwArguments *arguments, const char *name, int min, int max, int *number, GError **error);
bool ow_option_number(const OwArguments *arguments, const char *name, double min, double max, double *number,
                      GError **error);
// `choices` ends with NULL.
bool ow_option_choice(const OwArguments *arguments, const char *name, const char *const *choices, int *index,
                      GError **error);
// "WxH", or one number for a square.
bool ow_option_size(const OwArguments *arguments, const char *name, int *width, int *height, GError **error);
// "A-B" with both ends included, or one frame.
bool ow_option_frames(const OwArguments *arguments, const char *name, int *first, int *last, GError **error);

// ow_fail for a command line that is wrong whatever the files hold.
bool ow_fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool ow_is_usage_error(const GError *error);

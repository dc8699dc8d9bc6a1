#include "app/command.h"
#include "base/process.h"
#include "orbweave.h"

#include <errno.h>
#include <stdio.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_BAD_USAGE };

// clang-format off
const OwCommand *const ow_commands[] = {
    &ow_new_command,
    &ow_preview_command,
    &ow_render_command,
    &ow_bake_command,
    &ow_check_command,
    &ow_explain_command,
    &ow_export_command,
    &ow_bench_command,
    &ow_diff_command,
    &ow_nodes_command,
    &ow_schema_command,
    &ow_inspect_command,
    &ow_completion_command,
    &ow_manual_command,
    NULL,
};
// clang-format on

static void print_examples(const char *examples) {
    if (!examples) return;
    g_auto(GStrv) lines = g_strsplit(examples, "\n", 0);
    printf("\nExamples:\n");
    for (char **line = lines; *line; line++)
        if (**line) printf("  %s\n", *line);
}

static void print_overview(void) {
    printf("Orbweave draws effects that are written as JSON node graphs.\n\n"
           "Usage: orbweave COMMAND [ARGUMENTS]\n\nCommands:\n");
    for (const OwCommand *const *command = ow_commands; *command; command++)
        printf("  %-15s%s\n", (*command)->name, (*command)->summary);
    print_examples("orbweave preview graphs/orb.json\n"
                   "orbweave render graphs/orb.json -o orb.gif --set fill=0.4\n"
                   "orbweave bake graphs/orb.json -o sheet.png --size 128x128\n");
    printf("\n\"orbweave COMMAND --help\" explains a command, and \"orbweave --version\" gives the version.\n"
           "Exit status: 0 done, 1 bad input or a failed run, 2 bad usage.\n");
}

static void print_option(const OwOption *option) {
    g_autoptr(GString) form = g_string_new("");
    if (option->letter) g_string_printf(form, "-%c, ", option->letter);
    g_string_append_printf(form, "--%s %s", option->name, option->value ? option->value : "");
    printf("  %-22s %s\n", form->str, option->doc);
}

static void print_help(const OwCommand *command) {
    printf("%s.\n\nUsage: orbweave %s %s\n", command->summary, command->name, command->usage);
    if (command->details) printf("\n%s\n", command->details);
    if (command->options[0]) printf("\nOptions:\n");
    for (int list = 0; list < OW_OPTION_LISTS; list++)
        for (const OwOption *option = command->options[list]; option && option->name; option++) print_option(option);
    print_examples(command->examples);
}

static const OwCommand *find_command(const char *name, GError **error) {
    OwSpelling spelling = {.typed = name};
    for (const OwCommand *const *command = ow_commands; *command; command++) {
        if (g_str_equal(name, (*command)->name)) return *command;
        ow_spelling_offer(&spelling, (*command)->name);
    }
    ow_spelling_offer(&spelling, "--help");
    ow_spelling_offer(&spelling, "--version");
    ow_fail_usage(error, "unknown command \"%s\"%s", name, ow_spelling_hint(&spelling));
    return NULL;
}

// Sets `command` as soon as it is known.
static bool run(char **words, const OwCommand **command, GError **error) {
    if (!words[0]) return ow_fail_usage(error, "a command is missing");
    if (g_str_equal(words[0], "--version")) {
        printf("orbweave %s\n", ow_version());
        return true;
    }
    bool asks_for_help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, words[0]);
    if (asks_for_help && !words[1]) {
        print_overview();
        return true;
    }
    *command = find_command(words[asks_for_help], error);
    g_auto(OwArguments) arguments = {0};
    if (!*command || (!asks_for_help && !ow_arguments_parse(&arguments, *command, words + 1, error))) return false;
    if (!asks_for_help && !ow_flag(&arguments, "help")) return (*command)->run(&arguments, error);
    print_help(*command);
    return true;
}

static int report(const GError *error, const OwCommand *command) {
    g_autofree char *message = g_strchomp(g_strdup(error->message));
    if (!ow_is_usage_error(error)) {
        (void)fprintf(stderr, "%s\n", message);
        return STATUS_FAILED;
    }
    g_autofree char *name = g_strjoin(" ", "orbweave", command ? command->name : NULL, NULL);
    (void)fprintf(stderr, "%s: %s\nUsage: %s %s\n\"%s --help\" tells more.\n", name, message, name,
                  command ? command->usage : "COMMAND [ARGUMENTS]", name);
    return STATUS_BAD_USAGE;
}

int main(int count, char **words) {
    ow_interruption_catch();
    const OwCommand *command = NULL;
    g_autoptr(GError) error = NULL;
    bool is_done = run(words + (count > 0), &command, &error);
    if ((fflush(stdout) || ferror(stdout)) && is_done)
        is_done = ow_fail(&error, "cannot write to standard output: %s", g_strerror(errno));
    // An interruption that is under way ends the process, in place of whatever it made fail.
    ow_interruption_hold();
    ow_interruption_release();
    if (is_done) return STATUS_DONE;
    return error ? report(error, command) : STATUS_FAILED;
}

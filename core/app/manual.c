// The man page, from the table of commands.
#include "app/command.h"
#include "orbweave.h"

#include <stdio.h>

// As troff takes it: nothing in the text is a request or an escape, and dashes and quotes can be pasted in a shell.
static void print_text(const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '.' && (at == text || at[-1] == '\n')) printf("\\&");
        if (letter == '-' || letter == '\\' || letter == '\'') {
            printf("%s", letter == '-' ? "\\-" : letter == '\\' ? "\\e" : "\\(aq");
        } else {
            printf(letter < 128 ? "%c" : "\\[u%04X]", letter);
        }
    }
}

static void print_line(const char *requests, const char *text) {
    printf("%s", requests);
    print_text(text);
    if (!g_str_has_suffix(text, "\n")) printf("\n");
}

static void print_verbatim(const char *text) {
    if (!text) return;
    print_line(".PP\n.nf\n", text);
    printf(".fi\n");
}

static void print_option(const OwOption *option) {
    printf(".TP\n\\fB");
    if (option->letter) printf("\\-%c, ", option->letter);
    printf("\\-\\-");
    print_text(option->name);
    printf("\\fR ");
    print_text(option->value ? option->value : "");
    print_line("\n", option->doc);
}

static void print_command(const OwCommand *command) {
    g_autofree char *heading = g_strjoin(" ", "orbweave", command->name, command->usage, NULL);
    g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
    print_line(".SS ", heading);
    print_line("", summary);
    print_verbatim(command->details);
    g_autoptr(GPtrArray) options = ow_command_options(command);
    for (guint i = 1; i < options->len; i++) print_option(options->pdata[i]);
    print_verbatim(command->examples);
}

static bool manual(const OwArguments *arguments G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    printf(".TH ORBWEAVE 1 \"\" \"orbweave %s\" \"User Commands\"\n.nh\n.ad l\n"
           ".SH NAME\norbweave \\- draw effects that are written as JSON node graphs\n"
           ".SH SYNOPSIS\n\\fBorbweave\\fR COMMAND [ARGUMENTS]\n.br\n\\fBorbweave\\fR COMMAND \\-\\-help\n.br\n"
           "\\fBorbweave\\fR \\-\\-version\n.SH COMMANDS\n",
           ow_version());
    for (const OwCommand *const *command = ow_commands; *command; command++) print_command(*command);
    print_line(".SH EXIT STATUS\n", "0 done, 1 bad input or a failed run, 2 bad usage.");
    print_line(".SH ENVIRONMENT\n.TP\n.B ORBWEAVE_STAGE\n",
               "fragment or compute: overrides the choice of shader stage.");
    print_line(".SH FILES\n", "Under the installation's prefix, share/orbweave/graphs holds the shipped graphs, and "
                              "share/orbweave/docs the full manual.");
    return true;
}

const OwCommand ow_manual_command = {
    .name = "manual",
    .usage = "",
    .summary = "Print the man page",
    .examples = "orbweave manual | man -l -\n",
    .run = manual,
};

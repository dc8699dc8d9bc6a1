// Shell completion scripts, from the table of commands.
#include "app/command.h"

#include <stdio.h>

// The choices in a value such as "8|16|32", with spaces between them; NULL for any other value.
static char *choices_of(const OwOption *option) {
    return option->value && strchr(option->value, '|') ? g_strdelimit(g_strdup(option->value), "|", ' ') : NULL;
}

// In single quotes, as all three shells read them.
static void print_quoted(const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    printf(" %s", quoted);
}

static void print_bash_command(const OwCommand *command) {
    g_autoptr(GPtrArray) options = ow_command_options(command);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < options->len; i++) {
        const OwOption *option = options->pdata[i];
        g_autofree char *choices = choices_of(option);
        g_string_append_printf(names, "--%s ", option->name);
        if (choices) printf("    '%s --%s '*) words='%s' ;;\n", command->name, option->name, choices);
    }
    printf("    '%s '*' -'*) words='%s' ;;\n", command->name, names->str);
}

// With no words to offer, bash falls back to file names.
static void print_bash(void) {
    printf("_orbweave() {\n    local words=\n    case \"${COMP_WORDS[1]} $3 ${2:0:1}\" in\n");
    for (const OwCommand *const *command = ow_commands; *command; command++) print_bash_command(*command);
    printf("    esac\n    [ \"$COMP_CWORD\" != 1 ] || words='--help --version");
    for (const OwCommand *const *command = ow_commands; *command; command++) printf(" %s", (*command)->name);
    printf("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
           "complete -o default -F _orbweave orbweave\n");
}

static void print_zsh_option(const OwOption *option, const char *form) {
    g_autofree char *choices = choices_of(option);
    g_autoptr(GString) spec = g_string_new(option->doc);
    g_string_replace(spec, "]", "\\]", 0);
    g_string_prepend(g_string_prepend_c(spec, '['), form);
    g_string_append_c(spec, ']');
    if (choices) g_string_append_printf(spec, ":choice:(%s)", choices);
    if (option->value && !choices) g_string_append(spec, ":value:_files");
    print_quoted(spec->str);
}

static void print_zsh(void) {
    printf("#compdef orbweave\nif (( CURRENT == 2 )); then\n    local -a names=(");
    for (const OwCommand *const *command = ow_commands; *command; command++) {
        g_autofree char *entry = g_strconcat((*command)->name, ":", (*command)->summary, NULL);
        print_quoted(entry);
    }
    printf(" )\n    _describe command names\n    return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (const OwCommand *const *command = ow_commands; *command; command++) {
        g_autoptr(GPtrArray) options = ow_command_options(*command);
        printf("%s) _arguments", (*command)->name);
        for (guint i = 0; i < options->len; i++) {
            const OwOption *option = options->pdata[i];
            g_autofree char *form = g_strconcat("*--", option->name, option->value ? "=" : "", NULL);
            print_zsh_option(option, form);
            if (option->letter) print_zsh_option(option, (char[]){'-', option->letter, 0});
        }
        printf(" '*:file:_files' ;;\n");
    }
    printf("esac\n");
}

static void print_fish_option(const OwCommand *command, const OwOption *option) {
    g_autofree char *choices = choices_of(option);
    printf("complete -c orbweave -n '__fish_seen_subcommand_from %s' -l %s", command->name, option->name);
    if (option->letter) printf(" -s %c", option->letter);
    if (choices) printf(" -f -a '%s'", choices);
    printf("%s -d", option->value ? " -r" : "");
    print_quoted(option->doc);
    printf("\n");
}

static void print_fish(void) {
    for (const OwCommand *const *command = ow_commands; *command; command++) {
        printf("complete -c orbweave -n __fish_use_subcommand -f -a %s -d", (*command)->name);
        print_quoted((*command)->summary);
        printf("\n");
        g_autoptr(GPtrArray) options = ow_command_options(*command);
        for (guint i = 0; i < options->len; i++) print_fish_option(*command, options->pdata[i]);
    }
}

static bool completion(const OwArguments *arguments, GError **error) {
    static const struct {
        const char *name;
        void (*print)(void);
    } SHELLS[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; i < G_N_ELEMENTS(SHELLS); i++) {
        if (g_ascii_strcasecmp(ow_operand(arguments, 0), SHELLS[i].name)) continue;
        SHELLS[i].print();
        return true;
    }
    return ow_fail_usage(error, "there is no completion for \"%s\"", ow_operand(arguments, 0));
}

const OwCommand ow_completion_command = {
    .name = "completion",
    .usage = "bash|zsh|fish",
    .summary = "Print a shell's completion script",
    .examples = "source <(orbweave completion bash)\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = completion,
};

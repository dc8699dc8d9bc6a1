#include "app/preview/open.h"
#include "base/program.h"

bool ow_preview_open(const OwArguments *arguments, GError **error) {
    g_autofree char *program = ow_program_path("orbweave-preview", error);
    if (!program) return false;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, program);
    g_ptr_array_add(words, (void *)arguments->command->name);
    for (char **word = arguments->words; *word; word++) g_ptr_array_add(words, *word);
    g_ptr_array_add(words, NULL);
    ow_program_replace((char **)words->pdata, error);
    g_prefix_error(error, "the window is a program of its own, which must lie beside orbweave: ");
    return false;
}

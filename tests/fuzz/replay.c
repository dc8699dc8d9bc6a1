// Runs a fuzz target once on each file named, as libFuzzer would, for builds without it.
#include "fuzz.h"

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        g_autofree char *text = NULL;
        size_t size;
        g_assert_true(g_file_get_contents(arguments[i], &text, &size, NULL));
        g_printerr("%s\n", arguments[i]);
        g_autofree uint8_t *exact = g_memdup2(text, MAX(size, 1)); // with no NUL after it to hide an overrun
        LLVMFuzzerTestOneInput(exact, size);
    }
    return count < 2;
}

// The running program, and the files that are installed with it.
#pragma once

#include "base/errors.h"

// Where `relative` leads from the folder of the program's own file. The caller frees it with g_free. NULL on error.
char *ow_program_path(const char *relative, GError **error);
// Makes this process another program. `arguments` starts with its path and ends with NULL. Returns only on failure.
bool ow_program_replace(char *const *arguments, GError **error);
// Gives the calling thread a smaller share of a busy processor, though not so small that it starves.
void ow_thread_lower_priority(void);

#include "base/program.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

char *ow_program_path(const char *relative, GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program) return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    return g_canonicalize_filename(relative, folder);
}

bool ow_program_replace(char *const *arguments, GError **error) {
    execv(arguments[0], arguments);
    return ow_fail(error, "%s: %s", arguments[0], g_strerror(errno));
}

void ow_thread_lower_priority(void) {
#ifdef __linux__ // elsewhere it would slow the whole process
    (void)setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
#endif
}

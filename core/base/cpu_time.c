#include "base/cpu_time.h"

#ifdef _WIN32
#include <windows.h>

double ow_cpu_time(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return (user.dwHighDateTime * 0x1p32 + user.dwLowDateTime) * 1e-7;
}
#else
#include <time.h>

double ow_cpu_time(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
#endif

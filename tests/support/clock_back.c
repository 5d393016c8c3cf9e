/* For LD_PRELOAD: the wall clock is an hour behind while the file CLOCK_BACK_FILE exists. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    const char *file = clock == CLOCK_REALTIME ? getenv("CLOCK_BACK_FILE") : NULL;
    if (file && access(file, F_OK) == 0)
        time->tv_sec -= 3600;
    return result;
}

/* For LD_PRELOAD: the wall clock is an hour behind while the file CLOCK_BACK_FILE exists, and
 * the steady clock is 30 s ahead while CLOCK_AHEAD_FILE does. */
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
    const char *file = getenv(clock == CLOCK_REALTIME ? "CLOCK_BACK_FILE" : "CLOCK_AHEAD_FILE");
    if (file && access(file, F_OK) == 0)
        time->tv_sec += clock == CLOCK_REALTIME ? -3600 : 30;
    return result;
}

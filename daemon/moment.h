/* The time, by two clocks, in milliseconds. */
#pragma once

#include <planlatch/value.h>
#include <time.h>

#define TIME_NEVER INT64_MAX

struct moment {
    int64_t wall;   /* since 1970, for records */
    int64_t steady; /* for deadlines: it cannot be set, and runs on while the machine sleeps */
};

static inline struct moment moment_now(void) {
    struct timespec steady;
    clock_gettime(CLOCK_BOOTTIME, &steady);
    return (struct moment){planlatch_time_now(),
                           (int64_t)steady.tv_sec * 1000 + steady.tv_nsec / 1000000};
}

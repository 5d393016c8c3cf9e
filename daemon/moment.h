/* The time, by two clocks, in milliseconds. */
#pragma once

#include "proto/support/linux.h"
#include <planlatch/value.h>

#define TIME_NEVER INT64_MAX

struct moment {
    int64_t wall;   /* since 1970, for records */
    int64_t steady; /* for deadlines: it cannot be set, and runs on while the machine sleeps */
};

static inline struct moment moment_now(void) {
    return (struct moment){planlatch_time_now(), linux_uptime_ms()};
}

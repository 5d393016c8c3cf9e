/* Deadlines on the monotonic clock, in milliseconds. Not part of the public API. */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <time.h>

#define DEADLINE_NEVER INT64_MAX

/* A negative delay gives DEADLINE_NEVER. */
static inline int64_t deadline_in(int64_t delay_ms) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return delay_ms < 0 ? DEADLINE_NEVER
                        : (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000 + delay_ms;
}

/* As a timeout for poll: 0 once it has passed, -1 for DEADLINE_NEVER. */
static inline int deadline_left(int64_t deadline) {
    if (deadline == DEADLINE_NEVER)
        return -1;
    int64_t left = deadline - deadline_in(0);
    return left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
}

/* The shorter of two poll timeouts. */
static inline int timeout_sooner(int a, int b) {
    return a < 0 || (b >= 0 && b < a) ? b : a;
}

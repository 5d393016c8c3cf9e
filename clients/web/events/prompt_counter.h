/* Counts the prompt outcomes that nobody has seen. It asks the daemon from a
 * worker thread, so that no other event waits for the reply. */
#pragma once

#include "clients/web/api/daemon_client.h"

#include <uv.h>

#define PROMPT_COUNT_MAX 1000

/* Fill in the first four members, and zero the rest. */
struct prompt_counter {
    uv_loop_t *loop;
    const char *socket;
    void (*counted)(void *owner, size_t count);
    void *owner;

    enum {
        COUNTER_IDLE,
        COUNTER_COUNTING,
        COUNTER_OUTDATED
    } state;
    struct daemon_client daemon;
    uv_work_t work;
    int count; /* negative if the daemon did not say */
};

/* Counts now, or once more after the count that is under way. */
void prompt_counter_update(struct prompt_counter *counter);

/* Cuts short the count that is under way. The loop must run for it to end. */
void prompt_counter_stop(struct prompt_counter *counter);

/* Asking the person about one plan. Every adapter, and `planlatch request`, waits through this. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/link.h>
#include <planlatch/plan.h>

struct polled_asking {
    char id[PLANLATCH_ID_SIZE];
    struct planlatch_link *link;    /* NULL unless it is waiting */
    struct planlatch_result result; /* after POLLED_ENDED */
    json_t *result_json;
};

enum polled_asking_event {
    POLLED_IDLE,
    POLLED_STORED, /* again after each reconnection */
    POLLED_LOST,   /* the daemon has gone away; it keeps trying */
    POLLED_ENDED,
    POLLED_FAILED,
};

#define AUTO_ASKING CLEANUP(polled_asking_deinit)

/* Adds what the request lacks of an id, a folder, a host and a terminal, and sends it. */
bool polled_asking_start(struct polled_asking *asking, const char *socket,
                         const struct planlatch_request *request, int patience_ms,
                         struct planlatch_error *error);
void polled_asking_deinit(struct polled_asking *asking);

/* Blocks until there is an event, one of `others` is ready, or the deadline (proto/deadline.h) has
 * passed. With nothing being asked, it waits for the last two alone. */
enum polled_asking_event polled_asking_wait(struct polled_asking *asking, struct pollfd *others,
                                            size_t count, int64_t deadline,
                                            struct planlatch_error *error);

/* Takes the plan out of the inbox. `answered_elsewhere` may be NULL. */
void polled_asking_cancel(struct polled_asking *asking,
                          const struct planlatch_response *answered_elsewhere);

/* How long an agent waits for its plan to be stored: 400 ms, or $PLANLATCH_PATIENCE_MS for a slow
 * tunnel, and more for a long plan. */
int polled_asking_agent_patience(struct planlatch_text plan);

/* An inbox on a store in memory, with a clock that tests move and a listener that takes notes. */
#pragma once

#include "daemon/inbox/inbox.h"
#include "tests/unit/support.h"

#define CONTROL PLANLATCH_VIA_CONTROL
#define AGENT PLANLATCH_VIA_AGENT

/* One plan.request call. It lasts until the test ends. */
struct asker {
    struct waiter waiter;
    json_t *result; /* NULL until it is delivered */
    bool is_slow;   /* its result cannot be written out at once */
    struct asker *next;
};

struct inbox_fixture {
    struct database *database;
    struct inbox *inbox;
    struct moment now;
    struct planlatch_error error;
    json_t *announcements; /* each is {event, params} */
    struct asker *askers;
};

extern struct inbox_fixture fixture;

void fixture_set_up(void);
void fixture_tear_down(void);

/* The result, or NULL for an error. */
json_t *try_call(inbox_method *method, enum planlatch_via via, enum kind among,
                 const json_t *params);

/* NULL when the request is refused. */
struct asker *try_ask(enum planlatch_via via, const json_t *params);
void hang_up(struct asker *asker);

/* Takes the params of plan.respond and gives its result, or NULL for an error. */
json_t *respond(const json_t *params);

/* Takes the params of plan.cancel and gives its `success`. */
bool cancel(enum planlatch_via via, const json_t *params);

/* Moves both clocks, and ticks only when the inbox asks for it, as the daemon's timer does. */
void pass_time(int64_t milliseconds);

/* Moves both clocks, with no tick. */
void skip_time(int64_t milliseconds);

/* Stops the daemon, which drops every waiter, and starts it again. */
void restart(int64_t downtime_ms);

/* The whole record in the store, or NULL. */
json_t *record_of(const char *id);

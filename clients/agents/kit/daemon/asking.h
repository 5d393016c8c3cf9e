/* One item in the inbox, from the request to its result, on a libuv loop. */
#pragma once

#include "proto/items/kind.h"
#include "reports.h"

#include <planlatch/plan.h>
#include <uv.h>

#define ASKING_NO_LIMIT (-1)

/* How long to wait for a daemon that is absent, slow or frozen. */
struct asking_limits {
    /* Until the item is first stored. With a limit, an absent daemon is a failure at once. */
    int first_contact_ms;
    /* From then on, until ASKING_OUTAGE. A frozen daemon counts as away within 10 s. */
    int64_t outage_ms;
    bool sleeps; /* it does not look for a frozen daemon, so that nothing wakes its process */
};

/* For an agent whose own dialog is up, so that waiting costs it nothing. */
struct asking_limits asking_limits_beside_dialog(void);

/* The same for an agent that is idle, perhaps for days. */
struct asking_limits asking_limits_while_idle(void);

/* The one rule for an agent that is held while it waits. First contact may take 400 ms, or
 * $PLANLATCH_PATIENCE_MS, and more for a long text. The daemon may then be away for 20 s. */
struct asking_limits asking_limits_holding_agent(size_t text_bytes);

enum asking_event {
    ASKING_STORED, /* again after each outage */
    ASKING_OUTAGE, /* the daemon has been away for `outage_ms`; the asking goes on unless ended */
    ASKING_ENDED,  /* final: see asking_result */
    ASKING_FAILED, /* final: see asking_error */
};

/* Called from the loop, never from inside a function below. It may free the asking. */
typedef void asking_listener(void *context, enum asking_event event);

struct asking_setup {
    uv_loop_t *loop;
    const char *socket; /* NULL for the default */
    struct asking_limits limits;
    asking_listener *listener;
    void *context;
};

struct asking;

/* Sends `params`, those of item.ask, where no `kind` means a plan, with what origin_add finds, and
 * with a new id unless they name one. Any failure comes as ASKING_FAILED. */
struct asking *asking_start(const struct asking_setup *setup, const json_t *params);

/* Takes NULL. An item that still waits becomes abandoned. The loop must run on to release it. */
void asking_free(struct asking *asking);

/* Takes an item that still waits out of the inbox; no event follows. `answered_elsewhere` may be
 * NULL. It blocks for two REPORTS_TIMEOUT_MS at most. */
void asking_withdraw(struct asking *asking, const json_t *answered_elsewhere);

/* For a kept item: hangs up once it is stored, and leaves it in the inbox. It blocks for a moment.
 */
void asking_leave(struct asking *asking);

/* False once it has ended, and from the start if it is about to fail with no wait. */
bool asking_is_waiting(const struct asking *asking);

/* These last as long as the asking. */
const char *asking_id(const struct asking *asking);
/* A plan's has the shape of plan.request's, which scripts and extensions read. */
const json_t *asking_result_json(const struct asking *asking);
/* Of any item but a plan, it has only the id and the state. */
const struct planlatch_result *asking_result(const struct asking *asking);
const struct planlatch_error *asking_error(const struct asking *asking);

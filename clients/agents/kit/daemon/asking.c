#include "asking.h"

#include "clients/base/system/fd_watch.h"
#include "clients/base/system/loop.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/items/plan_result.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <planlatch/link.h>

#define PATIENCE_MS 400
#define PATIENCE_MAX_MS 600000
#define BYTES_PER_EXTRA_MS 4096
#define HEARTBEAT_MS 5000
#define HOLDING_OUTAGE_MS 20000 /* long enough for a restart of the daemon */

struct asking {
    struct asking_setup setup;
    char id[PLANLATCH_ID_SIZE];
    enum kind kind;
    struct planlatch_link *link; /* NULL unless the item waits */
    uv_timer_t timer;
    struct fd_watch *watch; /* NULL unless the link's descriptor is being watched */
    int64_t outage_at;
    json_t *result_json;
    struct planlatch_result result;
    struct planlatch_error error;
};

struct asking_limits asking_limits_beside_dialog(void) {
    return (struct asking_limits){ASKING_NO_LIMIT, ASKING_NO_LIMIT};
}

struct asking_limits asking_limits_holding_agent(size_t text_bytes) {
    const char *setting = getenv("PLANLATCH_PATIENCE_MS");
    long patience = setting ? strtol(setting, NULL, 10) : 0;
    if (patience < 1 || patience > PATIENCE_MAX_MS)
        patience = PATIENCE_MS;
    patience += (long)(text_bytes / BYTES_PER_EXTRA_MS);
    return (struct asking_limits){(int)patience, HOLDING_OUTAGE_MS};
}

/* The link may close its descriptor, which libuv must have let go of by then. */
static void stop_watching(struct asking *asking) {
    uv_timer_stop(&asking->timer);
    fd_watch_free(TAKE(asking->watch));
}

static void hang_up(struct asking *asking) {
    stop_watching(asking);
    planlatch_link_free(TAKE(asking->link));
}

static void advance(void *context);

static void on_timer(uv_timer_t *timer) {
    advance(timer->data);
}

static void watch(struct asking *asking) {
    struct pollfd wanted = planlatch_link_pollfd(asking->link);
    if (wanted.fd >= 0) {
        asking->watch = fd_watch_new(asking->setup.loop, wanted.fd, advance, asking);
        fd_watch_set(asking->watch, wanted.events);
    }
    int timeout =
        timeout_sooner(planlatch_link_timeout(asking->link), deadline_left(asking->outage_at));
    uv_update_time(asking->setup.loop);
    /* The loop's clock may lag by a millisecond, and a timer that is early would spin. */
    if (timeout >= 0)
        uv_timer_start(&asking->timer, on_timer, (uint64_t)timeout + 1, 0);
}

static bool take_result(struct asking *asking, json_t *sent) {
    json_t *result = asking->result_json =
        asking->kind == KIND_PLAN ? plan_result_flatten(sent) : json_incref(sent);
    asking->result.request_id = fields_peek(result, "requestId");
    asking->result.state = planlatch_state_named(fields_peek(result, "state"));
    if (asking->kind == KIND_PLAN &&
        !planlatch_result_decode(&asking->result, result, &asking->error))
        return false;
    if (!planlatch_text_is(asking->result.request_id, asking->id))
        return planlatch_fail(&asking->error, PLANLATCH_ERROR_INTERNAL,
                              "the daemon answered for another %s", kind_noun(asking->kind));
    return true;
}

/* Steps the link until there is something to tell. False if there is nothing. */
static bool next_event(struct asking *asking, enum asking_event *event) {
    for (;;) {
        json_auto_t *message = NULL;
        switch (planlatch_link_step(asking->link, &message, &asking->error)) {
        case PLANLATCH_LINK_NOTIFICATION:
            break;
        case PLANLATCH_LINK_LOST:
            asking->outage_at = deadline_in(asking->setup.limits.outage_ms);
            break;
        case PLANLATCH_LINK_TAKEN:
            asking->outage_at = DEADLINE_NEVER;
            *event = ASKING_STORED;
            return true;
        case PLANLATCH_LINK_RESULT:
            *event = take_result(asking, message) ? ASKING_ENDED : ASKING_FAILED;
            return true;
        case PLANLATCH_LINK_FAILED:
            *event = ASKING_FAILED;
            return true;
        case PLANLATCH_LINK_IDLE:
            if (deadline_left(asking->outage_at) != 0)
                return false;
            asking->outage_at = DEADLINE_NEVER;
            *event = ASKING_OUTAGE;
            return true;
        }
    }
}

static void advance(void *context) {
    struct asking *asking = context;
    stop_watching(asking);
    enum asking_event event = ASKING_FAILED; /* with no link, it could not be opened */
    if (asking->link && !next_event(asking, &event)) {
        watch(asking);
        return;
    }
    /* The listener comes last, since it may free the asking. */
    if (event == ASKING_ENDED || event == ASKING_FAILED)
        hang_up(asking);
    else
        uv_timer_start(&asking->timer, on_timer, 0, 0);
    asking->setup.listener(asking->setup.context, event);
}

static struct planlatch_link *open_link(struct asking *asking, const json_t *params) {
    json_auto_t *full = alloc_check(json_copy((json_t *)params));
    const char *id = fields_peek(full, "requestId").data;
    if (id)
        snprintf(asking->id, sizeof asking->id, "%s", id);
    else if (planlatch_id_generate(asking->id, &asking->error))
        fields_put_new(full, "requestId", json_string(asking->id));
    else
        return NULL;
    origin_add(full);
    origin_add_prompt(full, fields_peek(params, "prompt"));
    /* ssh passes a full close on as a half close, which would leave a dead agent's item pending. */
    fields_put_new(full, "eofIsHangup", json_true());
    fields_put_new(full, "kind", json_string(kind_name(asking->kind)));

    const struct asking_setup *setup = &asking->setup;
    if (setup->limits.first_contact_ms == ASKING_NO_LIMIT)
        return planlatch_link_open_patient(setup->socket, "item.ask", TAKE(full), &asking->error);
    return planlatch_link_open(setup->socket, "item.ask", TAKE(full),
                               setup->limits.first_contact_ms, &asking->error);
}

struct asking *asking_start(const struct asking_setup *setup, const json_t *params) {
    struct asking *asking = alloc_zeroed(1, sizeof *asking);
    asking->setup = *setup;
    asking->kind = kind_of(params);
    asking->outage_at = DEADLINE_NEVER;
    asking->link = open_link(asking, params);
    if (asking->link)
        planlatch_link_set_heartbeat(asking->link, HEARTBEAT_MS);
    uv_timer_init(setup->loop, &asking->timer);
    asking->timer.data = asking;
    uv_timer_start(&asking->timer, on_timer, 0, 0);
    return asking;
}

void asking_free(struct asking *asking) {
    if (!asking)
        return;
    hang_up(asking);
    json_decref(asking->result_json);
    loop_close_and_free((uv_handle_t *)&asking->timer);
}

void asking_withdraw(struct asking *asking, const json_t *answered_elsewhere) {
    if (asking->link)
        tell_withdrawal(asking->link, asking->kind, asking->id, answered_elsewhere);
    hang_up(asking);
}

bool asking_is_waiting(const struct asking *asking) {
    return asking->link != NULL;
}

const char *asking_id(const struct asking *asking) {
    return asking->id;
}

const json_t *asking_result_json(const struct asking *asking) {
    return asking->result_json;
}

const struct planlatch_result *asking_result(const struct asking *asking) {
    return &asking->result;
}

const struct planlatch_error *asking_error(const struct asking *asking) {
    return &asking->error;
}

#include "asking.h"

#include "clients/base/daemon/loop_link.h"
#include "clients/base/system/loop.h"
#include "origin.h"
#include "proto/fields.h"
#include "proto/items/plan_result.h"
#include "proto/support/alloc.h"

#include <planlatch/response.h>

#define PATIENCE_MS 400
#define PATIENCE_MAX_MS 600000
#define BYTES_PER_EXTRA_MS 4096
#define HEARTBEAT_MS 5000
#define HOLDING_OUTAGE_MS 20000 /* long enough for a restart of the daemon */

struct asking {
    struct asking_setup setup;
    char id[PLANLATCH_ID_SIZE];
    enum kind kind;
    struct loop_link *link; /* NULL unless the item waits */
    uv_timer_t timer;       /* the end of an outage's limit, or the news that no link opened */
    json_t *result_json;
    struct planlatch_result result;
    struct planlatch_error error;
};

struct asking_limits asking_limits_beside_dialog(void) {
    return (struct asking_limits){ASKING_NO_LIMIT, ASKING_NO_LIMIT, false};
}

struct asking_limits asking_limits_while_idle(void) {
    return (struct asking_limits){ASKING_NO_LIMIT, ASKING_NO_LIMIT, true};
}

struct asking_limits asking_limits_holding_agent(size_t text_bytes) {
    const char *setting = getenv("PLANLATCH_PATIENCE_MS");
    long patience = setting ? strtol(setting, NULL, 10) : 0;
    if (patience < 1 || patience > PATIENCE_MAX_MS)
        patience = PATIENCE_MS;
    patience += (long)(text_bytes / BYTES_PER_EXTRA_MS);
    return (struct asking_limits){(int)patience, HOLDING_OUTAGE_MS, false};
}

static void hang_up(struct asking *asking) {
    uv_timer_stop(&asking->timer);
    loop_link_free(TAKE(asking->link));
}

static void on_timer(uv_timer_t *timer) {
    const struct asking *asking = timer->data;
    asking->setup.listener(asking->setup.context, asking->link ? ASKING_OUTAGE : ASKING_FAILED);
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

/* The listener comes last, since it may free the asking. */
static void on_link(void *context, enum planlatch_link_event event, json_t *message,
                    const struct planlatch_error *error) {
    struct asking *asking = context;
    const struct asking_setup *setup = &asking->setup;
    if (event == PLANLATCH_LINK_LOST && setup->limits.outage_ms != ASKING_NO_LIMIT) {
        uv_update_time(setup->loop);
        uv_timer_start(&asking->timer, on_timer, (uint64_t)setup->limits.outage_ms, 0);
    } else if (event == PLANLATCH_LINK_TAKEN) {
        uv_timer_stop(&asking->timer);
        setup->listener(setup->context, ASKING_STORED);
    } else if (event == PLANLATCH_LINK_RESULT) {
        hang_up(asking);
        setup->listener(setup->context,
                        take_result(asking, message) ? ASKING_ENDED : ASKING_FAILED);
    } else if (event == PLANLATCH_LINK_FAILED) {
        hang_up(asking);
        asking->error = *error;
        setup->listener(setup->context, ASKING_FAILED);
    }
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
    *asking = (struct asking){.setup = *setup, .kind = kind_of(params), .timer.data = asking};
    uv_timer_init(setup->loop, &asking->timer);
    asking->link = loop_link_new(
        open_link(asking, params),
        (struct loop_link_setup){setup->loop, on_link, asking,
                                 .heartbeat_ms = setup->limits.sleeps ? 0 : HEARTBEAT_MS,
                                 .sleeps_without_socket = setup->limits.sleeps});
    if (!asking->link)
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

/* On the connection of the item's own request, which the call therefore cannot overtake. */
static void cancel(const struct asking *asking, const json_t *answered_elsewhere) {
    /* A response that cannot be read is left out of the record: the plan must go all the same. */
    if (asking->kind == KIND_PLAN && !planlatch_response_decode_lenient(
                                         &(struct planlatch_response){0}, answered_elsewhere, NULL))
        answered_elsewhere = NULL;
    struct planlatch_link *link = loop_link_use(asking->link);
    json_auto_t *result = planlatch_link_call(
        link, "item.cancel",
        json_pack("{ss sO*}", "requestId", asking->id, "answeredElsewhere", answered_elsewhere),
        REPORTS_TIMEOUT_MS, NULL);
    /* It may have been answered a moment ago, and that answer now goes nowhere. A reply's
     * record must say so, even if the daemon has gone meanwhile. */
    if (result ? !fields_is_true(result, "success") : asking->kind == KIND_TURN)
        reports_confirm(planlatch_link_path(link), asking->id,
                        asking->kind == KIND_TURN ? REASON_TURN_OVERTAKEN : REASON_TOO_LATE);
}

void asking_withdraw(struct asking *asking, const json_t *answered_elsewhere) {
    if (asking->link)
        cancel(asking, answered_elsewhere);
    hang_up(asking);
}

void asking_leave(struct asking *asking) {
    if (asking->link) /* calls are carried out in order */
        json_decref(planlatch_link_call(loop_link_use(asking->link), "daemon.status", NULL,
                                        PATIENCE_MS, NULL));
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

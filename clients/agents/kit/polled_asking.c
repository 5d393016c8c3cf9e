#include "polled_asking.h"

#include "origin.h"
#include "proto/support/deadline.h"
#include "tell.h"

#include <assert.h>
#include <string.h>

#define AGENT_PATIENCE_MS 400
#define PATIENCE_MAX_MS 600000
#define BYTES_PER_EXTRA_MS 4096
#define OTHERS_MAX 7

int polled_asking_agent_patience(struct planlatch_text plan) {
    const char *setting = getenv("PLANLATCH_PATIENCE_MS");
    long patience = setting ? strtol(setting, NULL, 10) : 0;
    if (patience < 1 || patience > PATIENCE_MAX_MS)
        patience = AGENT_PATIENCE_MS;
    return (int)(patience + (long)(plan.length / BYTES_PER_EXTRA_MS));
}

bool polled_asking_start(struct polled_asking *asking, const char *socket,
                         const struct planlatch_request *request, int patience_ms,
                         struct planlatch_error *error) {
    polled_asking_deinit(asking);
    struct planlatch_request full = *request;
    if (full.request_id.data)
        snprintf(asking->id, sizeof asking->id, "%.*s", (int)full.request_id.length,
                 full.request_id.data);
    else if (planlatch_id_generate(asking->id, error))
        full.request_id = planlatch_text_of(asking->id);
    else
        return false;

    struct origin origin;
    origin_find(&origin);
    if (!full.cwd.data)
        full.cwd = planlatch_text_of(origin.cwd);
    full.host = planlatch_text_of(origin.host);
    full.tmux_socket = origin.tmux_socket;
    full.tmux_pane = origin.tmux_pane;

    json_t *params = planlatch_request_encode(&full);
    /* ssh passes a full close on as a half close, which would leave a dead agent's plan pending. */
    json_object_set_new(params, "eofIsHangup", json_true());
    asking->link = planlatch_link_open(socket, "plan.request", params, patience_ms, error);
    return asking->link != NULL;
}

void polled_asking_deinit(struct polled_asking *asking) {
    planlatch_link_free(asking->link);
    json_decref(asking->result_json);
    *asking = (struct polled_asking){0};
}

static enum polled_asking_event step(struct polled_asking *asking, struct planlatch_error *error) {
    while (asking->link) {
        json_auto_t *message = NULL;
        enum planlatch_link_event event = planlatch_link_step(asking->link, &message, error);
        if (event == PLANLATCH_LINK_IDLE)
            break;
        if (event == PLANLATCH_LINK_TAKEN)
            return POLLED_STORED;
        if (event == PLANLATCH_LINK_LOST)
            return POLLED_LOST;
        if (event == PLANLATCH_LINK_NOTIFICATION)
            continue;
        planlatch_link_free(TAKE(asking->link));
        asking->result_json = json_incref(message);
        if (!message || !planlatch_result_decode(&asking->result, message, error))
            return POLLED_FAILED;
        if (planlatch_text_is(asking->result.request_id, asking->id))
            return POLLED_ENDED;
        planlatch_fail(error, PLANLATCH_ERROR_INTERNAL, "the daemon answered for another plan");
        return POLLED_FAILED;
    }
    return POLLED_IDLE;
}

enum polled_asking_event polled_asking_wait(struct polled_asking *asking, struct pollfd *others,
                                            size_t count, int64_t deadline,
                                            struct planlatch_error *error) {
    assert(count <= OTHERS_MAX);
    struct pollfd all[OTHERS_MAX + 1];
    for (size_t i = 0; i < count; i++)
        others[i].revents = 0;
    for (;;) {
        enum polled_asking_event event = step(asking, error);
        if (event != POLLED_IDLE)
            return event;

        for (size_t i = 0; i < count; i++)
            all[i] = others[i];
        all[count] = asking->link ? planlatch_link_pollfd(asking->link) : (struct pollfd){.fd = -1};
        poll(all, count + 1,
             timeout_sooner(deadline_left(deadline),
                            asking->link ? planlatch_link_timeout(asking->link) : -1));
        bool woken = deadline_left(deadline) == 0;
        for (size_t i = 0; i < count; i++) {
            others[i] = all[i];
            woken |= others[i].revents != 0;
        }
        if (woken)
            return POLLED_IDLE;
    }
}

void polled_asking_cancel(struct polled_asking *asking,
                          const struct planlatch_response *answered_elsewhere) {
    if (!asking->link)
        return;
    /* On the request's own connection, so that it cannot overtake the request. */
    json_auto_t *result = planlatch_link_call(asking->link, "plan.cancel",
                                              tell_cancel_params(asking->id, answered_elsewhere),
                                              TELL_TIMEOUT_MS, NULL);
    /* It may have been answered a moment ago, and that answer now goes nowhere. */
    if (json_is_false(json_object_get(result, "success")))
        json_decref(planlatch_link_call(asking->link, "plan.confirm",
                                        tell_confirm_params(asking->id, TELL_TOO_LATE),
                                        TELL_TIMEOUT_MS, NULL));
    planlatch_link_free(TAKE(asking->link));
}

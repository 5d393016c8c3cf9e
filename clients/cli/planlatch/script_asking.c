#include "script_asking.h"

#include "clients/agents/kit/daemon/asking.h"
#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define PATIENCE_MS 5000
#define TIMEOUT_MAX_SECONDS 3e9

/* The daemon keeps the deadline. This much later, the command gives up on an absent one. */
#define DEADLINE_SLACK_MS 2000

bool script_check_utf8(struct planlatch_text text, const char *name,
                       struct planlatch_error *error) {
    json_auto_t *encoded = planlatch_text_encode(text);
    if (text.data && !encoded)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "%s is not UTF-8 text; convert it with iconv", name);
    return true;
}

/* One run of the command, while it waits. */
struct waiting {
    const struct invocation *invocation;
    script_reporter *report;
    enum kind kind;
    struct asking *asking;
    bool announced;
    uv_timer_t deadline;
    int status;
};

static void stop_waiting(struct waiting *waiting, int status) {
    waiting->status = status;
    asking_free(waiting->asking);
    uv_close((uv_handle_t *)&waiting->deadline, NULL);
}

static void take_result(struct waiting *waiting, const json_t *result) {
    int status = waiting->report(waiting->invocation, result);
    if (record_state(result) != PLANLATCH_STATE_ANSWERED) {
        complain("the %s ended with no answer: %s", kind_noun(waiting->kind),
                 planlatch_state_name(record_state(result)));
        status = EXIT_ENDED;
    }
    stop_waiting(waiting, status);
}

static void on_asking_event(void *context, enum asking_event event) {
    struct waiting *waiting = context;
    if (event == ASKING_ENDED) {
        take_result(waiting, asking_result_json(waiting->asking));
    } else if (event == ASKING_FAILED) {
        stop_waiting(waiting, complain_of(asking_error(waiting->asking)));
    } else if (event == ASKING_STORED && !waiting->announced && isatty(STDERR_FILENO)) {
        complain("waiting for an answer to %s", asking_id(waiting->asking));
        waiting->announced = true;
    }
}

static void on_deadline(uv_timer_t *timer) {
    struct waiting *waiting = timer->data;
    complain("the daemon was away when the time ran out");
    json_auto_t *expired = json_pack("{ss ss}", "requestId", asking_id(waiting->asking), "state",
                                     planlatch_state_name(PLANLATCH_STATE_EXPIRED));
    take_result(waiting, expired);
}

int script_ask(const struct invocation *invocation, json_t *params, script_reporter *report) {
    struct planlatch_error error;
    double seconds = 0;
    if (!invocation_number(invocation, "timeout", 0.001, TIMEOUT_MAX_SECONDS, &seconds))
        return EXIT_USAGE;
    int64_t timeout_ms = (int64_t)(seconds * 1000);
    fields_put_new(params, "timeoutMs", timeout_ms ? json_integer(timeout_ms) : NULL);
    fields_put_new(params, "agent", json_string("script"));
    if (!invocation_put_option(params, "requestId", invocation, "id", &error) ||
        !invocation_put_option(params, "sessionId", invocation, "session", &error) ||
        !invocation_put_option(params, "agent", invocation, "agent", &error))
        return complain_of(&error);

    uv_loop_t *loop = alloc_check(uv_default_loop());
    struct waiting waiting = {.invocation = invocation, .report = report, .kind = kind_of(params)};
    waiting.asking = asking_start(&(struct asking_setup){loop,
                                                         invocation->socket,
                                                         {PATIENCE_MS, ASKING_NO_LIMIT, false},
                                                         on_asking_event,
                                                         &waiting},
                                  params);
    uv_timer_init(loop, &waiting.deadline);
    waiting.deadline.data = &waiting;
    if (timeout_ms)
        uv_timer_start(&waiting.deadline, on_deadline, (uint64_t)timeout_ms + DEADLINE_SLACK_MS, 0);
    uv_run(loop, UV_RUN_DEFAULT);
    return waiting.status;
}

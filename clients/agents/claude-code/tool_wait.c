/* The PermissionRequest hook, for a question or a permission prompt. It races Claude's own dialog,
 * and is signalled only if that is refused. So it watches Claude's status and the session's calls.
 *
 * A subagent's dialog does not open until this hook has gone. So that one is held only while
 * somebody is there to answer in the inbox, and is let go at the first key in Claude's terminal. */
#include "calls.h"
#include "clients/agents/kit/hook.h"
#include "clients/agents/kit/review_driver.h"
#include "clients/base/loop.h"
#include "decision.h"
#include "events.h"
#include "notes.h"
#include "process.h"
#include "proto/fields.h"
#include "proto/support/auto_client.h"
#include "tool_ask.h"

#define LOOK_EVERY_MS 100

/* Counted in looks, so that time asleep is not. */
#define LOOKS_FOR_OUTCOME 4 /* once the dialog has gone, to learn what it was told */
#define LOOKS_FOR_DIALOG 50 /* it never opens if another hook has decided */

#define HELD_NOTICE                                                                                \
    "A subagent asks this, and Claude Code shows no dialog for it while it is here. Hand it back " \
    "to answer it there."
#define NO_STATUS_NOTICE                                                                           \
    "If you allow this in Claude Code's own dialog, it stays here until the call has ended."

struct tool_wait {
    const char *socket;
    const json_t *event;
    struct calls calls;
    uv_loop_t loop;
    struct hook_lifeline lifeline;
    uv_timer_t timer;
    struct review_driver *driver;

    bool holds_dialog;
    time_t last_input;
    bool saw_dialog, is_signalled;
    int looks_without_dialog;

    struct tell_item item;
    char id[PLANLATCH_ID_SIZE];
    json_t *decision;
    struct planlatch_error *error;
};

static void withdraw_new(struct tool_wait *wait, json_t *elsewhere) {
    review_driver_feed(wait->driver,
                       (struct review_event){.kind = REVIEW_MOVED_ON, .elsewhere = elsewhere});
    json_decref(elsewhere);
}

/* A signal is Esc or "No" if Claude lives on, and otherwise a closed terminal. */
static json_t *answer_in_closed_dialog(const struct tool_wait *wait,
                                       enum claude_activity activity) {
    if (!wait->saw_dialog || activity == CLAUDE_UNKNOWN || activity == CLAUDE_WAITING)
        return NULL;
    return wait->is_signalled ? tool_ask_refusal(wait->event) : json_object();
}

/* False if it has ended the review. */
static bool look(struct tool_wait *wait) {
    json_auto_t *outcome = calls_next_outcome(&wait->calls);
    if (outcome) {
        withdraw_new(wait, tool_ask_answer_in(wait->event, outcome));
        return false;
    }
    if (wait->holds_dialog && (wait->is_signalled || claude_last_input() != wait->last_input)) {
        withdraw_new(wait, NULL);
        return false;
    }
    enum claude_activity activity =
        wait->holds_dialog ? CLAUDE_UNKNOWN : claude_activity(wait->event, NULL);
    wait->saw_dialog |= activity == CLAUDE_WAITING;
    bool has_no_dialog = wait->is_signalled || activity == CLAUDE_BUSY || activity == CLAUDE_IDLE;
    wait->looks_without_dialog = has_no_dialog ? wait->looks_without_dialog + 1 : 0;
    bool has_closed = wait->saw_dialog || wait->is_signalled;
    if (wait->looks_without_dialog < (has_closed ? LOOKS_FOR_OUTCOME : LOOKS_FOR_DIALOG))
        return true;
    withdraw_new(wait, answer_in_closed_dialog(wait, activity));
    return false;
}

static void on_time_to_look(uv_timer_t *timer) {
    look(timer->data);
}

static void on_dismissal(void *context, enum hook_dismissal dismissal) {
    struct tool_wait *wait = context;
    if (dismissal == HOOK_ORPHANED)
        withdraw_new(wait, NULL);
    else
        wait->is_signalled = true;
}

static void apply(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved) {
    (void)result, (void)approved;
    struct tool_wait *wait = context;
    if (!look(wait))
        return;
    if (wait->is_signalled || (wait->saw_dialog && wait->looks_without_dialog)) {
        withdraw_new(wait, NULL);
        return;
    }
    snprintf(wait->id, sizeof wait->id, "%s", review_driver_id(wait->driver));
    wait->decision = tool_ask_decision(
        wait->event, json_object_get(review_driver_result(wait->driver), "answer"));
    review_driver_feed(wait->driver, (struct review_event){.kind = REVIEW_HANDED_OVER});
}

static void finish(void *context, const char *failure) {
    struct tool_wait *wait = context;
    if (failure)
        planlatch_fail(wait->error, PLANLATCH_ERROR_CONFLICT, "%s", failure);
    review_driver_free(TAKE(wait->driver));
    hook_lifeline_stop(&wait->lifeline);
    uv_close((uv_handle_t *)&wait->timer, NULL);
}

static void await_decision(struct tool_wait *wait, const json_t *params) {
    static const struct review_adapter adapter = {.apply = apply, .finish = finish};
    wait->lifeline = (struct hook_lifeline){.listener = on_dismissal, .context = wait};
    hook_lifeline_start(&wait->lifeline, &wait->loop);
    uv_timer_init(&wait->loop, &wait->timer);
    wait->timer.data = wait;
    uv_timer_start(&wait->timer, on_time_to_look, LOOK_EVERY_MS, LOOK_EVERY_MS);
    size_t bytes = fields_peek(json_object_get(params, "ask"), "detail").length;
    struct asking_limits limits =
        wait->holds_dialog ? asking_limits_holding_agent(bytes) : asking_limits_beside_dialog();
    wait->driver = review_driver_start(
        &(struct review_setup){&wait->loop, wait->socket, limits, &adapter, wait}, params);
    uv_run(&wait->loop, UV_RUN_DEFAULT);
    loop_close(&wait->loop);
}

/* In a follower. An allowed call shows its effect when it has ended, however long that takes. */
static bool look_for_effect(void *context, uv_loop_t *loop, enum agent_process claude) {
    (void)loop;
    struct tool_wait *wait = context;
    bool is_over = claude == AGENT_GONE ||
                   (!wait->holds_dialog && claude_activity(wait->event, NULL) == CLAUDE_IDLE);
    json_auto_t *outcome = calls_next_outcome(&wait->calls);
    if (outcome)
        tell_confirm(wait->socket, wait->item,
                     tool_ask_took_effect(wait->decision, outcome) ? NULL : TELL_TOO_LATE);
    return !outcome && !is_over;
}

static bool somebody_watches_inbox(const char *socket) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    int patience_ms = asking_limits_holding_agent(0).first_contact_ms;
    json_auto_t *status =
        client ? planlatch_client_call(client, "daemon.status", NULL, patience_ms, NULL) : NULL;
    return json_integer_value(json_object_get(status, "uiClients")) > 0;
}

static void add_notice(json_t *params, const struct tool_wait *wait) {
    if (wait->holds_dialog) {
        fields_put_new(params, "notice", json_string(HELD_NOTICE));
        fields_put_new(params, "canHandBack", json_true());
    } else if (kind_of(params) == KIND_PERMISSION &&
               claude_activity(wait->event, NULL) == CLAUDE_UNKNOWN) {
        fields_put_new(params, "notice", json_string(NO_STATUS_NOTICE));
    }
}

static void tool_wait_deinit(struct tool_wait *wait) {
    calls_deinit(&wait->calls);
    json_decref(wait->decision);
}

bool claude_wait_for_tool(struct hook_call *call, struct planlatch_error *error) {
    if (!claude_is_attended())
        return true;
    CLEANUP(tool_wait_deinit)
    struct tool_wait wait = {.socket = call->socket,
                             .event = call->event,
                             .holds_dialog = fields_peek(call->event, "agent_id").data != NULL,
                             .last_input = claude_last_input(),
                             .error = error};
    if (wait.holds_dialog && !somebody_watches_inbox(call->socket))
        return true;
    calls_join(&wait.calls, call->event);
    json_auto_t *params = tool_ask_params(call->event);
    if (!params)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event has no tool call");
    notes_add_origin(params, call->event);
    add_notice(params, &wait);
    if (!loop_open(&wait.loop, error))
        return false;
    await_decision(&wait, params);
    if (!wait.decision)
        return false;

    call->output = claude_hook_decision_new(json_incref(wait.decision));
    calls_stop_asking(&wait.calls);
    wait.item = (struct tell_item){kind_of(params), wait.id};
    struct hook_follower follower = {
        claude_process(), LOOK_EVERY_MS, look_for_effect, &wait, NULL, NULL};
    return !follower.agent || hook_leave_follower(&follower, error);
}

/* Follows one terminal, which may have several sessions in turn. Its hooks say what it is doing. */
#include "events.h"

#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/hooks/machine.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "requests.h"

/* The key of a dialog that the dual output does not have, such as a subagent's. */
#define UNSEEN_DIALOG json_true()
#define DUAL_OUTPUT_LAG_MS 1000

struct qwen {
    struct requests requests;
    const struct session_process *process;
    int64_t prompted_at;
    int64_t dialog_opened_at; /* 0 once it is accounted for */
};

static bool look(void *context) {
    struct qwen *qwen = context;
    struct requests *requests = &qwen->requests;
    requests_follow(requests);
    if (!requests->session || requests->last_asked_at > qwen->dialog_opened_at - DUAL_OUTPUT_LAG_MS)
        qwen->dialog_opened_at = 0;
    if (qwen->dialog_opened_at &&
        planlatch_time_now() > qwen->dialog_opened_at + DUAL_OUTPUT_LAG_MS) {
        qwen->dialog_opened_at = 0;
        session_wait_alone(requests->session, UNSEEN_DIALOG, "Qwen waits for a confirmation");
    }
    struct wakeups *wakeups = qwen->process->wakeups;
    wakeups_on_change(wakeups, dual_output_events_path(&requests->output));
    if (qwen->dialog_opened_at)
        wakeups_in(wakeups, qwen->dialog_opened_at + DUAL_OUTPUT_LAG_MS + 1 - planlatch_time_now());
    return true;
}

static void take_prompt(struct qwen *qwen, const json_t *event) {
    struct requests *requests = &qwen->requests;
    if (!requests->session)
        requests->session = session_new(qwen->process->loop, qwen->process->socket, QWEN_AGENT,
                                        json_object_get(event, "session_id"),
                                        json_object_get(event, "cwd"), requests);
    /* The hook also runs after each batch of tools, with an empty prompt. */
    struct planlatch_text prompt = fields_peek(event, "prompt");
    bool is_typed = !requests_take_prompt(requests, prompt) && prompt.length;
    session_work(requests->session, is_typed ? json_object_get(event, "submitted_prompt") : NULL);
    wait_moved_on_new(session_find(requests->session, UNSEEN_DIALOG), NULL);
}

static void end_turn(struct requests *requests, const json_t *event) {
    if (fields_is(event, "hook_event_name", "Stop"))
        requests_take_reply(requests);
    /* The notice that it is idle follows Stop, and lacks the message. */
    if (!requests_end_turn(requests) && requests->session->state != SESSION_IDLE)
        session_rest(requests->session, json_object_get(event, "last_assistant_message"));
}

static void take(void *context, struct hook_caller *hook, const json_t *event) {
    struct qwen *qwen = context;
    struct requests *requests = &qwen->requests;
    int64_t sent_at = planlatch_time_now();
    planlatch_time_parse(fields_peek(event, "timestamp").data, &sent_at);
    /* Qwen does not wait for a Notification hook, so one may be overtaken. */
    bool is_current =
        requests->session && sent_at >= qwen->prompted_at && sent_at >= requests->last_asked_at;
    bool opens_dialog = fields_is(event, "notification_type", "permission_prompt");
    qwen->dialog_opened_at = opens_dialog && is_current ? sent_at : 0;
    json_t *reply = NULL;
    if (fields_is(event, "hook_event_name", "UserPromptSubmit")) {
        qwen->prompted_at = sent_at;
        take_prompt(qwen, event);
    } else if (fields_is(event, "hook_event_name", "SessionEnd")) {
        session_free(TAKE(requests->session));
    } else if (requests->session && fields_is(event, "hook_event_name", "PostToolUse")) {
        reply = requests_take_plan_result(requests, event);
    } else if (is_current && (fields_is(event, "hook_event_name", "Stop") ||
                              fields_is(event, "notification_type", "idle_prompt"))) {
        end_turn(requests, event);
    }
    hook_caller_reply_new(hook, reply);
}

static void *start(const struct session_process *process, const json_t *event) {
    (void)event;
    struct qwen *qwen = alloc_zeroed(1, sizeof *qwen);
    qwen->process = process;
    dual_output_init(&qwen->requests.output, process->agent);
    return qwen;
}

static void stop(void *context) {
    struct qwen *qwen = context;
    session_free(qwen->requests.session);
    dual_output_deinit(&qwen->requests.output);
    free(qwen);
}

const struct session_machine qwen_machine = {
    .start = start, .take = take, .look = look, .stop = stop, .variable = "QWEN_CODE"};

bool qwen_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    AUTO_FREE char *name = alloc_format("%d", getppid());
    return hook_call(&qwen_machine, QWEN_AGENT, name, socket, event, error);
}

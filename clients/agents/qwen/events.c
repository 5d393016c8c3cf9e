/* Follows one terminal, which may have several sessions in turn. Its hooks say what it is doing. */
#include "events.h"

#include "clients/agents/kit/hooks/hook.h"
#include "clients/agents/kit/hooks/machine.h"
#include "headless.h"
#include "progress.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <inttypes.h>

/* The key of a dialog that the dual output does not have, such as a subagent's. */
#define UNSEEN_DIALOG json_true()
#define DUAL_OUTPUT_LAG_MS 1000

struct qwen {
    struct requests requests;
    struct progress progress;
    const struct session_process *process;
    bool is_headless;
    int64_t prompted_at;
    int64_t resumed_at;       /* when a turn with no prompt was seen to begin */
    int64_t dialog_opened_at; /* 0 once it is accounted for */
};

static bool look(void *context) {
    struct qwen *qwen = context;
    struct requests *requests = &qwen->requests;
    for (json_t *event; (event = dual_output_next(&requests->output)); json_decref(event)) {
        if (!requests->session)
            continue;
        bool was_idle = requests->session->state == SESSION_IDLE;
        progress_take_event(&qwen->progress, requests, event);
        if (was_idle && requests->session->state != SESSION_IDLE)
            qwen->resumed_at = planlatch_time_now();
        requests_take_event(requests, event);
    }
    if (!requests->session || requests->last_asked_at > qwen->dialog_opened_at - DUAL_OUTPUT_LAG_MS)
        qwen->dialog_opened_at = 0;
    if (qwen->dialog_opened_at &&
        planlatch_time_now() > qwen->dialog_opened_at + DUAL_OUTPUT_LAG_MS) {
        qwen->dialog_opened_at = 0;
        session_wait_alone(requests->session, UNSEEN_DIALOG, "Qwen waits for a confirmation");
    }
    struct wakeups *wakeups = qwen->process->wakeups;
    left_running_look(&qwen->progress.left_running, requests->session, wakeups);
    wakeups_on_change(wakeups, dual_output_events_path(&requests->output));
    if (qwen->dialog_opened_at)
        wakeups_in(wakeups, qwen->dialog_opened_at + DUAL_OUTPUT_LAG_MS + 1 - planlatch_time_now());
    return true;
}

static void open_session(struct qwen *qwen, const json_t *event) {
    static const struct turn_adapter
        in_terminal = {.why_no_reply = "Qwen takes no reply: if its prompt were in shell mode, it "
                                       "would run the text as a command."},
        headless = {.why_no_reply = "A headless Qwen takes no reply.", .is_headless = true};
    const struct session_process *process = qwen->process;
    struct session *session = qwen->requests.session = session_new(
        process->loop, process->socket, QWEN_AGENT, json_object_get(event, "session_id"),
        json_object_get(event, "cwd"), &qwen->requests);
    fields_put_new(session->origin, "instance", json_sprintf("%d", process->agent));
    session_note_window(session, process->agent);
    qwen->is_headless = qwen_is_headless(process->agent);
    session_offer(session, qwen->is_headless ? &headless : &in_terminal);
}

static void close_session(struct qwen *qwen, bool by_person) {
    if (!by_person)
        session_lose_agent(qwen->requests.session, planlatch_text_of_json(qwen->progress.message));
    session_free(TAKE(qwen->requests.session));
    json_decref(TAKE(qwen->progress.message));
}

static void take_prompt(struct qwen *qwen, const json_t *event) {
    struct requests *requests = &qwen->requests;
    /* /resume takes up another session, and need not end the last. */
    if (requests->session && !json_equal(json_object_get(requests->session->origin, "sessionId"),
                                         json_object_get(event, "session_id")))
        close_session(qwen, true);
    if (!requests->session)
        open_session(qwen, event);
    /* The hook also runs after each batch of tools, with an empty prompt. */
    struct planlatch_text prompt = fields_peek(event, "prompt");
    bool is_typed = !requests_take_prompt(requests, prompt) && prompt.length;
    if (is_typed) {
        json_decref(TAKE(qwen->progress.message));
        qwen->progress.is_sequel = false;
    }
    session_work(requests->session, is_typed ? json_object_get(event, "submitted_prompt") : NULL);
    session_end_call(requests->session, NULL);
    wait_moved_on_new(session_find(requests->session, UNSEEN_DIALOG), NULL);
}

static struct planlatch_text running_task(const struct qwen *qwen, const json_t *stop) {
    size_t i;
    const json_t *task;
    json_array_foreach (json_object_get(stop, "background_tasks"), i, task)
        if (fields_is(task, "status", "running"))
            return fields_peek(task, "description");
    return planlatch_text_of_json(qwen->progress.left_running.command);
}

static void finish_turn(struct qwen *qwen, const json_t *event) {
    struct requests *requests = &qwen->requests;
    struct turn_ending ending = {TURN_FINISHED, .left_running = running_task(qwen, event),
                                 .is_sequel = qwen->progress.is_sequel};
    if (!fields_is(event, "last_assistant_message", "[no response text]"))
        ending.message = fields_peek(event, "last_assistant_message");
    requests_take_reply(requests);
    if (!requests_end_turn(requests))
        session_end_turn(requests->session, ending);
}

static void fail_turn(struct requests *requests, const json_t *event) {
    /* The notice that it is idle is often quicker, and has then ended the turn as a stop. */
    session_work(requests->session, NULL);
    struct planlatch_text shown = fields_peek(event, "last_assistant_message");
    if (!requests_end_turn(requests))
        session_end_turn(
            requests->session,
            (struct turn_ending){TURN_FAILED,
                                 .error = shown.length ? shown : fields_peek(event, "error")});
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
        /* A headless run that fails also says no more than that it ends. */
        close_session(qwen, !qwen->is_headless);
    } else if (requests->session && fields_is(event, "hook_event_name", "PostToolUse")) {
        reply = requests_take_plan_result(requests, event);
    } else if (is_current && fields_is(event, "hook_event_name", "Stop")) {
        finish_turn(qwen, event);
    } else if (is_current && fields_is(event, "hook_event_name", "StopFailure")) {
        fail_turn(requests, event);
    } else if (is_current && fields_is(event, "notification_type", "idle_prompt") &&
               sent_at >= qwen->resumed_at && !requests_end_turn(requests)) {
        session_end_turn(requests->session, (struct turn_ending){.outcome = TURN_STOPPED});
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
    close_session(qwen, false);
    json_decref(qwen->progress.command);
    json_decref(qwen->progress.left_running.command);
    dual_output_deinit(&qwen->requests.output);
    free(qwen);
}

const struct session_machine qwen_machine = {
    .start = start, .take = take, .look = look, .stop = stop, .variable = "QWEN_CODE"};

static char *name_of(pid_t qwen) {
    return alloc_format("%" PRIx64 "-%d", process_namespace(), qwen);
}

/* Qwen runs this hook through a process of its own, and reads no reply. */
static bool report_failure(const char *socket, const json_t *event, struct planlatch_error *error) {
    struct process_status go_between = {0};
    process_read_status(getppid(), &go_between);
    AUTO_FREE char *name = name_of(go_between.parent);
    json_auto_t *reply = hook_ask(
        &(struct hook_target){.agent = QWEN_AGENT, .name = name, .socket = socket}, event, error);
    return reply != NULL;
}

bool qwen_hook_run(const char *socket, struct planlatch_error *error) {
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    if (fields_is(event, "hook_event_name", "StopFailure"))
        return report_failure(socket, event, error);
    AUTO_FREE char *name = name_of(getppid());
    return hook_call(&qwen_machine, QWEN_AGENT, name, socket, event, error);
}

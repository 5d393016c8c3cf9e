/* Follows one terminal, which may have several sessions in turn. Its hooks say what it is doing. */
#include "follower.h"

#include "clients/agents/kit/session/hook.h"
#include "clients/agents/kit/session/hook_server.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "requests.h"

/* The key of a dialog that the channel does not have, such as a subagent's. */
#define UNSEEN_DIALOG json_true()
#define CHANNEL_LAG_MS 1000

struct follower {
    struct requests requests;
    const struct hook_server *server;
    int64_t prompted_at;
    int64_t dialog_opened_at; /* 0 once it is accounted for */
};

static bool look(void *context) {
    struct follower *follower = context;
    struct requests *requests = &follower->requests;
    requests_follow(requests);
    if (!requests->session || requests->last_asked_at > follower->dialog_opened_at - CHANNEL_LAG_MS)
        follower->dialog_opened_at = 0;
    if (follower->dialog_opened_at &&
        planlatch_time_now() > follower->dialog_opened_at + CHANNEL_LAG_MS) {
        follower->dialog_opened_at = 0;
        session_wait_alone(requests->session, UNSEEN_DIALOG, "Qwen waits for a confirmation");
    }
    struct wakeups *wakeups = follower->server->wakeups;
    wakeups_on_change(wakeups, channel_events_path(&requests->channel));
    if (follower->dialog_opened_at)
        wakeups_in(wakeups, follower->dialog_opened_at + CHANNEL_LAG_MS + 1 - planlatch_time_now());
    return true;
}

static void take_prompt(struct follower *follower, const json_t *event) {
    struct requests *requests = &follower->requests;
    if (!requests->session)
        requests->session = session_new(follower->server->loop, follower->server->socket,
                                        QWEN_AGENT, json_object_get(event, "session_id"),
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
    struct follower *follower = context;
    struct requests *requests = &follower->requests;
    int64_t sent_at = planlatch_time_now();
    planlatch_time_parse(fields_peek(event, "timestamp").data, &sent_at);
    /* Qwen does not wait for a Notification hook, so one may be overtaken. */
    bool is_current =
        requests->session && sent_at >= follower->prompted_at && sent_at >= requests->last_asked_at;
    bool opens_dialog = fields_is(event, "notification_type", "permission_prompt");
    follower->dialog_opened_at = opens_dialog && is_current ? sent_at : 0;
    json_t *reply = NULL;
    if (fields_is(event, "hook_event_name", "UserPromptSubmit")) {
        follower->prompted_at = sent_at;
        take_prompt(follower, event);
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

static void *start(const struct hook_server *server, const json_t *event) {
    (void)event;
    struct follower *follower = alloc_zeroed(1, sizeof *follower);
    follower->server = server;
    channel_init(&follower->requests.channel, server->agent);
    return follower;
}

static void stop(void *context) {
    struct follower *follower = context;
    session_free(follower->requests.session);
    channel_deinit(&follower->requests.channel);
    free(follower);
}

bool qwen_hook_run(const char *socket, struct planlatch_error *error) {
    static const struct hook_server_adapter adapter = {
        .start = start, .take = take, .look = look, .stop = stop, .variable = "QWEN_CODE"};
    json_auto_t *event = hook_read_event(error);
    if (!event)
        return false;
    AUTO_FREE char *name = alloc_format("%d", getppid());
    return hook_server_call(&adapter, QWEN_AGENT, name, socket, event, error);
}

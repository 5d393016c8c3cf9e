#include "calls.h"

#include "call_step.h"
#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/messages.h"
#include "clients/agents/claude-code/plans/proposal.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "tool_ask.h"

#define KEYS_EVERY_MS 250 /* nothing announces a key in another process's terminal */

#define HELD_NOTICE                                                                                \
    "A subagent asks this, and Claude Code shows no dialog for it while it is here. Hand it back " \
    "to answer it there."
#define NO_STATUS_NOTICE                                                                           \
    "If you allow this in Claude Code's own dialog, it stays here until the call has ended."

/* The context of a wait. */
struct waiting_call {
    struct call call;
    struct hook_caller *hook; /* NULL once it has its reply */
    time_t last_input;
};

/* False if that has ended the wait. */
static bool feed(struct wait *wait, enum call_event_kind kind, const json_t *json) {
    const struct claude *claude = wait->session->context;
    struct waiting_call *waiting = wait->context;
    struct call_order order = call_step(
        &waiting->call, (struct call_event){kind, claude->activity, claude_now(claude), json});
    if (order.task == CALL_WAIT)
        return true;
    if (order.task == CALL_DECIDE &&
        hook_caller_reply_new(TAKE(waiting->hook),
                              claude_hook_decision_new(json_incref(waiting->call.decision))))
        return true;
    if (order.task == CALL_APPLIED)
        wait_applied(wait);
    else if (order.task == CALL_UNCONFIRMED)
        wait_unconfirmed(wait);
    else
        wait_moved_on_new(wait, order.elsewhere);
    return false;
}

static void apply(struct wait *wait) {
    claude_look_again(wait->session->context);
    feed(wait, CALL_ANSWER, wait->answer.json);
}

static void give_up(struct wait *wait, const char *failure) {
    struct waiting_call *waiting = wait->context;
    hook_caller_reply_new(TAKE(waiting->hook), json_pack("{ss*}", CLAUDE_FAILURE, failure));
}

static void release(struct wait *wait) {
    struct waiting_call *waiting = wait->context;
    claude_look_again(wait->session->context);
    hook_caller_reply_new(waiting->hook, NULL);
    json_decref(waiting->call.decision);
    free(waiting);
}

static bool somebody_watches_inbox(const char *socket) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    int patience_ms = asking_limits_holding_agent(0).first_contact_ms;
    json_auto_t *status =
        client ? planlatch_client_call(client, "daemon.status", NULL, patience_ms, NULL) : NULL;
    return json_integer_value(json_object_get(status, "uiClients")) > 0;
}

/* A subagent is held only while somebody is there to answer in the inbox. */
void calls_ask(struct claude *claude, struct hook_caller *hook, const json_t *event) {
    static const struct wait_adapter adapter = {
        .apply = apply, .release = release, .give_up = give_up};
    bool holds_dialog = fields_peek(event, "agent_id").data != NULL;
    bool is_wanted =
        claude_is_attended() && (!holds_dialog || somebody_watches_inbox(claude->process->socket));
    json_t *params = is_wanted ? tool_ask_params(event) : NULL;
    if (!params) {
        hook_caller_reply_new(hook, json_pack("{ss*}", CLAUDE_FAILURE,
                                              is_wanted ? "the event has no tool call" : NULL));
        return;
    }
    proposal_add_origin(params, event);
    if (holds_dialog) {
        fields_put_new(params, "notice", json_string(HELD_NOTICE));
    } else if (kind_of(params) == KIND_PERMISSION && claude->activity == CLAUDE_UNKNOWN) {
        fields_put_new(params, "notice", json_string(NO_STATUS_NOTICE));
    }
    struct waiting_call *waiting = alloc_zeroed(1, sizeof *waiting);
    *waiting = (struct waiting_call){
        {.request = event, .holds_dialog = holds_dialog}, hook, claude_last_input()};
    session_wait(claude->session,
                 (struct wait_setup){.request = event,
                                     .params = params,
                                     .adapter = &adapter,
                                     .hold = holds_dialog ? HOLD_DIALOG : HOLD_NOTHING,
                                     .context = waiting});
}

#define EACH_CALL(each, claude)                                                                    \
    SESSION_EACH_WAIT (each, (claude)->session)                                                    \
        if ((each)->kind == KIND_QUESTION || (each)->kind == KIND_PERMISSION)

void calls_take_hook(const struct claude *claude, const json_t *event) {
    EACH_CALL (wait, claude) {
        feed(wait, CALL_HOOK, event);
    }
}

void calls_lose_hook(const struct claude *claude, const struct hook_caller *hook) {
    EACH_CALL (wait, claude) {
        struct waiting_call *waiting = wait->context;
        if (waiting->hook != hook)
            continue;
        waiting->hook = NULL;
        feed(wait, CALL_HOOK_LOST, NULL);
    }
}

void calls_look(const struct claude *claude) {
    EACH_CALL (wait, claude) {
        const struct waiting_call *waiting = wait->context;
        bool is_held = waiting->call.holds_dialog && waiting->hook;
        bool has_key = is_held && claude_last_input() != waiting->last_input;
        if (feed(wait, has_key ? CALL_KEY : CALL_STATUS, NULL))
            claude_wake_at(claude,
                           is_held ? claude_now(claude) + KEYS_EVERY_MS : waiting->call.due);
    }
}

void calls_end(const struct claude *claude) {
    EACH_CALL (wait, claude) {
        feed(wait, CALL_SESSION_GONE, NULL);
    }
}

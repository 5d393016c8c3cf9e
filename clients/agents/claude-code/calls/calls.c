#include "calls.h"

#include "call_step.h"
#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/messages.h"
#include "clients/agents/claude-code/plans/proposal.h"
#include "clients/agents/kit/items/notice.h"
#include "form_ask.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "tool_ask.h"

#define KEYS_EVERY_MS 250 /* nothing announces a key in another process's terminal */

#define HELD_NOTICE                                                                                \
    "A subagent asks this, and Claude Code shows no dialog for it while it is here. Hand it back " \
    "to answer it there."
#define FORM_NOTICE "Claude Code shows no form while this is here. Hand it back to answer it there."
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
    bool is_form = form_ask_is_form(wait->request);
    if (order.task == CALL_DECIDE) {
        json_t *decision = json_incref(waiting->call.decision);
        if (hook_caller_reply_new(TAKE(waiting->hook),
                                  is_form ? decision : claude_hook_decision_new(decision)))
            return true;
    }
    if (order.task == CALL_APPLIED && is_form && !planlatch_text_is_blank(wait->answer.feedback))
        wait_unheard(wait, "the form was declined, and an MCP server takes no feedback");
    else if (order.task == CALL_APPLIED)
        wait_applied(wait);
    else if (order.task == CALL_UNCONFIRMED)
        wait_unconfirmed(wait);
    else
        wait_moved_on_new(wait, order.elsewhere);
    return false;
}

static void apply(struct wait *wait) {
    claude_look_again(wait->session->context);
    struct planlatch_error error;
    bool is_form = form_ask_is_form(wait->request);
    json_auto_t *output =
        is_form ? form_ask_output(wait->request, wait->answer.json, &error) : NULL;
    if (is_form && !output)
        wait_fail(wait, error.message);
    else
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
    return fields_peek_integer(status, "uiClients") > 0;
}

/* A dialog is held back only while somebody is there to answer in the inbox. */
void calls_ask(struct claude *claude, struct hook_caller *hook, const json_t *event) {
    static const struct wait_adapter adapter = {
        .apply = apply, .release = release, .give_up = give_up};
    bool is_form = form_ask_is_form(event);
    bool holds_dialog = is_form || fields_peek(event, "agent_id").data != NULL;
    bool is_wanted =
        claude_is_attended() && (!holds_dialog || somebody_watches_inbox(claude->process->socket));
    json_t *params = !is_wanted ? NULL : is_form ? form_ask_params(event) : tool_ask_params(event);
    if (!params) {
        hook_caller_reply_new(
            hook, json_pack("{ss*}", CLAUDE_FAILURE,
                            is_wanted && !is_form ? "the event has no tool call" : NULL));
        return;
    }
    proposal_add_origin(params, event);
    if (holds_dialog)
        notice_add(params, is_form ? FORM_NOTICE : HELD_NOTICE);
    else if (kind_of(params) == KIND_PERMISSION && claude->activity == CLAUDE_UNKNOWN)
        notice_add(params, NO_STATUS_NOTICE);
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

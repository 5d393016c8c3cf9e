#include "mod.h"

#include "clients/agents/claude-code/messages.h"
#include "clients/agents/claude-code/state.h"
#include "proto/fields.h"

#define NO_MOD                                                                                     \
    "Claude Code takes a reply only through planlatch's mod, which is not running in this "        \
    "session. Run `planlatch setup` and restart Claude Code, unless your organization forbids "    \
    "mods."
#define HEADLESS "A headless Claude Code takes no reply."

#define PLAN_MODE_IS_ON                                                                            \
    "Plan mode is active, so change nothing yet. Use read-only tools, and write only to your "     \
    "plan file. If you have not been told its path, that comes with your first tool result. "      \
    "Present the plan with ExitPlanMode."
#define PLAN_MODE_IS_OFF "The user has turned plan mode off, so you may now make changes."

void mod_offer_nothing(const struct claude *claude) {
    static const struct turn_adapter attended = {.why_no_reply = NO_MOD};
    static const struct turn_adapter headless = {.why_no_reply = HEADLESS, .is_headless = true};
    session_offer(claude->session, claude_is_attended() ? &attended : &headless);
}

/* An order that has not been printed has not been carried out. */
static void lose_mod(struct claude *claude, const json_t *order) {
    mod_offer_nothing(claude);
    if (json_object_get(order, "reply"))
        session_reply_failed(claude->session, "planlatch's mod has left Claude Code");
}

static void send_order(struct claude *claude) {
    struct mod *mod = &claude->mod;
    if (!mod->listener || !mod->order)
        return;
    json_auto_t *order = TAKE(mod->order);
    if (!hook_caller_reply_new(TAKE(mod->listener), json_incref(order)))
        lose_mod(claude, order);
}

static void order_new(struct claude *claude, json_t *order) {
    json_decref(claude->mod.order);
    claude->mod.order = order;
    send_order(claude);
}

static void reply(struct session *session, json_t *text) {
    struct claude *claude = session->context;
    order_new(claude, json_pack("{sO sI}", "reply", text, "number", ++claude->mod.number));
}

static void stop(struct session *session) {
    struct claude *claude = session->context;
    /* A command that waits in a dialog will not go on running. */
    if (claude->activity == CLAUDE_WAITING)
        json_decref(TAKE(claude->progress.turn.command));
    /* The next start of a turn repeats the stop. */
    if (!json_object_get(claude->mod.order, "reply"))
        order_new(claude, json_pack("{sb}", "stop", true));
}

static void take_listener(struct claude *claude, struct hook_caller *hook) {
    static const struct turn_adapter adapter = {.reply = reply, .command_marks = "/", .stop = stop};
    hook_caller_reply_new(claude->mod.listener, NULL);
    claude->mod.listener = hook;
    session_offer(claude->session, &adapter);
    send_order(claude);
}

static void take_result(const struct claude *claude, const json_t *event) {
    if (fields_peek_integer(event, "number") != claude->mod.number)
        return;
    const char *failure = fields_peek(event, "failure").data;
    if (failure)
        session_reply_failed(claude->session, failure);
    else
        session_reply_arrived(claude->session);
}

bool mod_take_own_event(struct claude *claude, struct hook_caller *hook, const json_t *event) {
    if (fields_is(event, "hook_event_name", CLAUDE_MOD_LISTEN)) {
        take_listener(claude, hook);
        return true;
    }
    if (!fields_is(event, "hook_event_name", CLAUDE_MOD_SUBMITTED))
        return false;
    take_result(claude, event);
    hook_caller_reply_new(hook, NULL);
    return true;
}

/* Claude adds its reminders to a typed prompt at once, and to a mod's only after a tool call. */
static json_t *reminder_for(const struct claude *claude, bool is_planning) {
    if (!session_reply_text(claude->session) || (!is_planning && !claude->mod.was_planning))
        return NULL;
    return json_pack("{s{ss ss}}", "hookSpecificOutput", "hookEventName", "UserPromptSubmit",
                     "additionalContext", is_planning ? PLAN_MODE_IS_ON : PLAN_MODE_IS_OFF);
}

json_t *mod_take_hook(struct claude *claude, const json_t *event) {
    if (json_object_get(event, "agent_id"))
        return NULL;
    /* Until a turn has started, the mod has none to abort. */
    if (fields_is(event, "hook_event_name", CLAUDE_MOD_STARTED) &&
        claude->session->turn.is_stopping)
        stop(claude->session);
    bool is_planning = fields_is(event, "permission_mode", "plan");
    if (fields_is(event, "hook_event_name", "UserPromptSubmit"))
        return reminder_for(claude, is_planning);
    if (json_object_get(event, "permission_mode"))
        claude->mod.was_planning = is_planning;
    return NULL;
}

void mod_lose_hook(struct claude *claude, const struct hook_caller *hook) {
    if (claude->mod.listener != hook)
        return;
    claude->mod.listener = NULL;
    lose_mod(claude, NULL);
}

void mod_end(struct claude *claude) {
    json_decref(TAKE(claude->mod.order));
    hook_caller_reply_new(TAKE(claude->mod.listener), NULL);
}

#include "plan.h"

#include "app_server.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "proto/fields.h"

#define IMPLEMENT "Implement the plan." /* as the dialog says it */

/* The keys of all other waits are of other types. */
#define KEY json_null()

struct wait *plan_wait(const struct thread *thread) {
    return thread->session ? session_find(thread->session, KEY) : NULL;
}

static void apply(struct wait *wait) {
    struct thread *thread = wait->session->context;
    thread->stage = wait->answer.accepts ? PLAN_SWITCHING : PLAN_ENDING_TURN;
    if (wait->answer.accepts)
        app_server_call_new(thread, "config/read", json_pack("{sO*}", "cwd", thread->cwd));
    else
        app_server_call_new(thread, "turn/interrupt",
                            json_pack("{sO*}", "turnId", thread->turn.id));
}

static void let_hook_go(struct wait *wait) {
    struct thread *thread = wait->session->context;
    thread->stage = PLAN_NONE;
    hook_caller_reply_new(TAKE(thread->stop_hook), NULL);
}

static void give_up(struct wait *wait, const char *failure) {
    (void)failure;
    let_hook_go(wait);
}

static json_t *offer(const struct thread *thread) {
    json_t *params = plan_offer(planlatch_text_of_json(thread->plan_text),
                                "Codex implements the plan, with the sandbox and the approval "
                                "policy that the session has.",
                                true);
    plan_offer_action(
        params, PLANLATCH_ACTION_EXIT_ONLY,
        "Codex leaves plan mode and stops; nothing is implemented until you prompt it.");
    json_object_set(params, "model", thread->model);
    return params;
}

static void set_mode(const struct thread *thread, const char *mode, json_t *effort) {
    app_server_call_new(thread, "thread/settings/update",
                        json_pack("{s{ss s{sO* sO? sn}}}", "collaborationMode", "mode", mode,
                                  "settings", "model", thread->model, "reasoning_effort", effort,
                                  "developer_instructions"));
}

void plan_take_stop(struct thread *thread, struct hook_caller *hook) {
    static const struct wait_adapter adapter = {
        .apply = apply, .give_up = give_up, .release = let_hook_go};
    if (!thread->plan_text || !thread->session) {
        hook_caller_reply_new(hook, NULL);
        return;
    }
    /* Another Stop hook has made the model go on, and the approval was not of this plan. */
    if (thread->stage == PLAN_ENDING_TURN) {
        set_mode(thread, "plan", NULL);
        wait_fail(plan_wait(thread), REASON_PLAN_CHANGED);
    }
    json_t *params = thread->server ? offer(thread) : NULL;
    session_wait(thread->session,
                 (struct wait_setup){.key = KEY,
                                     .title = "Codex asks whether to implement its plan",
                                     .params = params,
                                     .hold = HOLD_DIALOG,
                                     .adapter = &adapter});
    json_keep(&thread->plan_text, NULL);
    if (params)
        thread->stop_hook = hook;
    else
        hook_caller_reply_new(hook, NULL);
}

void plan_lose_hook(struct thread *thread) {
    thread->stop_hook = NULL;
    /* Our own interrupt kills it. After any other end, the turn's end tells whether a dialog is up.
     */
    if (thread->stage != PLAN_ENDING_TURN && plan_wait(thread))
        wait_fail(plan_wait(thread), REASON_TOO_LATE);
}

static bool only_exits(const struct wait *wait) {
    return wait->answer.plan.response.selected_action == PLANLATCH_ACTION_EXIT_ONLY;
}

static void implement(struct thread *thread, struct wait *wait, const char *opening) {
    json_t *words =
        words_beside_approval(opening, (struct planlatch_text){0}, wait->answer.feedback);
    app_server_call_new(thread, "turn/start", app_server_message_new(wait, words));
}

/* With no turn to carry them, an edit and notes go straight into the history. */
static void leave_words(const struct thread *thread, json_t *words) {
    app_server_call_new(thread, "thread/inject_items",
                        json_pack("{s[{ss ss s[{ss so}]}]}", "items", "type", "message", "role",
                                  "user", "content", "type", "input_text", "text", words));
}

static void start_next_turn(struct thread *thread, struct wait *wait) {
    const struct wait_answer *answer = &wait->answer;
    thread->stage = PLAN_STARTING;
    json_t *words;
    if (answer->accepts && only_exits(wait)) {
        if ((words = words_beside_approval(NULL, answer->plan.edited_plan, answer->feedback)))
            leave_words(thread, words);
        else
            wait_applied(wait);
    } else if (answer->plan.edited_plan.data) {
        words = planlatch_text_encode(answer->plan.edited_plan);
        app_server_call_new(thread, "thread/prepareApprovedPlan",
                            json_pack("{so}", "markdown", words));
    } else if (answer->accepts) {
        implement(thread, wait, IMPLEMENT);
    } else if (!planlatch_text_is_blank(answer->feedback)) {
        words = words_of_refusal(KIND_PLAN, answer->feedback);
        app_server_call_new(thread, "turn/start", app_server_message_new(wait, words));
    } else {
        wait_applied(wait);
    }
}

void plan_take_turn_end(struct thread *thread, bool was_interrupted) {
    struct wait *wait = plan_wait(thread);
    json_keep(&thread->plan_text, NULL);
    if (!wait)
        return;
    if (thread->stage == PLAN_ENDING_TURN && was_interrupted != wait->answer.accepts) {
        start_next_turn(thread, wait);
        return;
    }
    /* The turn had ended before a rejection could interrupt it. */
    if (thread->stage == PLAN_ENDING_TURN)
        wait_fail(wait, REASON_TOO_LATE);
    if (was_interrupted || wait->asking) /* else its dialog is up */
        wait_moved_on_new(wait, NULL);
}

void plan_take_reply(struct thread *thread, const char *method, const json_t *reply) {
    struct wait *wait = plan_wait(thread);
    struct planlatch_text call = planlatch_text_of(method);
    const json_t *result = json_object_get(reply, "result");
    if (!thread->stage)
        return;
    if (!result) {
        wait_fail(wait, app_server_refusal(reply));
    } else if (planlatch_text_is(call, "config/read")) {
        /* A mode names its effort, and the thread reports only that of plan mode. */
        set_mode(thread, "default",
                 json_object_get(json_object_get(result, "config"), "model_reasoning_effort"));
    } else if (planlatch_text_is(call, "thread/settings/update") &&
               thread->stage == PLAN_SWITCHING) {
        thread->stage = PLAN_ENDING_TURN;
        hook_caller_reply_new(TAKE(thread->stop_hook), NULL);
    } else if (planlatch_text_is(call, "thread/prepareApprovedPlan")) {
        implement(thread, wait, fields_peek(result, "prompt").data);
    } else if (planlatch_text_is(call, "thread/inject_items")) {
        wait_applied(wait);
    }
}

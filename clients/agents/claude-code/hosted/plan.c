#include "plan.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/plans/proposal.h"
#include "clients/agents/kit/items/json_text.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/base/complain.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* The context of a wait. Its `request` is the call as a hook's event has it, with `request_id`. */
struct hosted_plan {
    struct buffer line; /* as Claude sent it */
    bool has_hooks;     /* the session's process has seen this call, and will see what follows */
    bool host_has_it;
    bool claude_has_answer; /* and the tool's result will show the effect */
    struct buffer approved; /* what Claude should then read */
};

static json_t *request_id_of(const struct wait *wait) {
    return json_object_get(wait->request, "request_id");
}

static void hand_over(struct wait *wait) {
    struct relay *relay = wait->session->context;
    struct hosted_plan *plan = wait->context;
    if (!plan->host_has_it)
        stream_insert(&relay->proxy.to_host, buffer_text(&plan->line));
    plan->host_has_it = true;
}

static void reply_new(struct relay *relay, const json_t *request_id, json_t *decision) {
    models_send_after_new(&relay->models, &relay->proxy.to_agent,
                          json_pack("{ss s{ss sO? so}}", "type", "control_response", "response",
                                    "subtype", "success", "request_id", request_id, "response",
                                    decision));
}

bool hosted_plan_refuse(struct relay *relay, const json_t *request_id, const char *reason) {
    if (relay->asks_host)
        return false;
    complain("Claude's plan is refused: %s", reason);
    /* A model that proposed it again would meet the same failure, without end. */
    reply_new(relay, request_id,
              json_pack("{ss so}", "behavior", "deny", "message",
                        json_sprintf("This plan is not approved, because planlatch got no answer "
                                     "from a person: %s. Do not implement it or propose it again. "
                                     "Tell the user so, and end your turn.",
                                     reason)));
    return true;
}

static void answer_claude_new(const struct wait *wait, json_t *decision) {
    struct relay *relay = wait->session->context;
    struct hosted_plan *plan = wait->context;
    plan->claude_has_answer = true;
    reply_new(relay, request_id_of(wait), decision);
    if (plan->host_has_it)
        stream_insert_new(&relay->proxy.to_host,
                          json_pack("{ss sO}", "type", "control_cancel_request", "request_id",
                                    request_id_of(wait)));
}

/* Tells the session's process of an answer, for the hooks that follow. False if it is not taken. */
static bool record(const struct wait *wait, json_t *result) {
    const struct hosted_plan *plan = wait->context;
    if (!plan->has_hooks)
        return false;
    json_auto_t *event = json_copy(wait->request);
    json_object_set(event, "result", result);
    fields_put_text(event, "approved", wait->answer.approved);
    json_auto_t *reply = claude_ask_session(wait->session->socket, CLAUDE_ASK_ANSWER, event);
    return fields_is_true(reply, "yes");
}

/* With no hook, the plan is the only text that is sure to reach the model with the approval. */
static void put_notes_in_plan(struct buffer *text, const struct planlatch_response *response,
                              json_t *decision) {
    size_t plan_length = text->length;
    claude_add_notes(text, response);
    if (text->length > plan_length)
        fields_put_text(json_object_get(decision, "updatedInput"), "plan", buffer_text(text));
}

static void apply(struct wait *wait) {
    struct relay *relay = wait->session->context;
    struct hosted_plan *plan = wait->context;
    const struct planlatch_response *response = &wait->answer.plan.response;
    bool hook_follows = response->approved && plan->has_hooks;
    /* PostToolUse checks the text and carries out exit_only. A rejection needs no later hook. */
    if (!record(wait, wait->answer.result) && hook_follows) {
        wait_fail(wait, "planlatch lost track of the session");
        return;
    }
    json_t *decision = claude_decision(
        &wait->answer.plan, fields_is_true(wait->answer.result, "keepMode"), hook_follows);
    if (response->approved) {
        /* Ahead of the approval, since the very next model call implements. */
        relay->models.planning = false;
        models_apply(&relay->models, &relay->proxy.to_agent);
    }
    if (response->approved && !hook_follows) {
        buffer_add(&plan->approved, wait->answer.approved);
        put_notes_in_plan(&plan->approved, response, decision);
    }
    answer_claude_new(wait, decision);
    if (!hook_follows)
        return;
    if (response->defer_implementation == PLANLATCH_TRUE && !relay->deferred)
        relay->deferred = json_incref(wait->request);
    wait_unconfirmed(wait);
}

static void give_up(struct wait *wait, const char *failure) {
    const struct hosted_plan *plan = wait->context;
    if (!failure || plan->claude_has_answer)
        return;
    json_auto_t *refusal =
        json_pack("{s{sb ss}}", "response", "approved", false, "feedback", "refused");
    /* A host may approve anything, so it never decides in the place of a person who has. */
    if (wait->answer.result)
        answer_claude_new(wait, claude_refusal(failure, false));
    else if (hosted_plan_refuse(wait->session->context, request_id_of(wait), failure))
        record(wait, refusal); /* so that the hooks hold back the calls that came with the plan */
    else
        hand_over(wait);
}

static void release(struct wait *wait) {
    struct hosted_plan *plan = wait->context;
    buffer_deinit(&plan->line);
    buffer_deinit(&plan->approved);
    free(plan);
}

static json_t *event_of(const struct relay *relay, const json_t *frame) {
    const json_t *request = json_object_get(frame, "request"), *init = relay->init_frame;
    return json_pack(
        "{sO* sO* sO* sO* sO* sO* sO*}", "session_id", json_object_get(init, "session_id"), "cwd",
        json_object_get(init, "cwd"), "model", json_object_get(init, "model"), "agent_id",
        json_object_get(request, "agent_id"), "tool_use_id",
        json_object_get(request, "tool_use_id"), "tool_input", json_object_get(request, "input"),
        "request_id", json_object_get(frame, "request_id"));
}

/* canDefer then follows from the two configurations. */
static void describe_models(struct planlatch_request *request, const struct models *models) {
    if (!models->switched)
        return;
    request->model = planlatch_text_of(models->plan_model);
    request->plan_config =
        (struct planlatch_model_config){.present = true, .model = request->model};
    request->session_config = (struct planlatch_model_config){
        .present = true, .model = planlatch_text_of(models->session_model)};
}

static json_t *params_of(const struct relay *relay, const json_t *event, struct hosted_plan *plan) {
    struct planlatch_request request = proposal_request(event);
    /* A PreToolUse hook that ran for this very call shows that PostToolUse will too. */
    json_auto_t *claim = claude_ask_session(relay->socket, CLAUDE_ASK_CLAIM, event);
    plan->has_hooks = fields_is_true(claim, "yes");
    if (!plan->has_hooks)
        claude_offer_without_hooks(&request);
    describe_models(&request, &relay->models);
    json_t *params = planlatch_request_encode(&request);
    proposal_add_origin(params, event);
    if (plan->has_hooks)
        json_object_update_missing(params, json_object_get(claim, "params"));
    return params;
}

static bool is_asking(const struct wait *wait) {
    return wait && !((const struct hosted_plan *)wait->context)->claude_has_answer;
}

bool hosted_plan_begin(struct relay *relay, const json_t *frame, struct planlatch_text line) {
    static const struct wait_adapter alone = {apply, give_up, release, proposal_read_text, NULL};
    static const struct wait_adapter with_host = {apply, give_up, release, proposal_read_text,
                                                  hand_over};
    json_auto_t *event = event_of(relay, frame);
    const json_t *request_id = json_object_get(frame, "request_id");
    struct planlatch_text subagent = fields_peek(event, "agent_id");
    json_auto_t *key = json_string(subagent.data ? subagent.data : "");
    struct wait *earlier = session_find(relay->session, key);
    if (is_asking(earlier) ||
        (relay->deferred &&
         planlatch_text_equal(fields_peek(relay->deferred, "agent_id"), subagent)))
        return hosted_plan_refuse(relay, request_id, "an earlier plan still waits");
    wait_unconfirmed(earlier);
    if (planlatch_text_is_blank(proposal_request(event).plan_content))
        return hosted_plan_refuse(relay, request_id, "the plan has no text");

    struct hosted_plan *plan = alloc_zeroed(1, sizeof *plan);
    buffer_add(&plan->line, line);
    struct wait *wait = session_wait(
        relay->session, (struct wait_setup){.key = key,
                                            .request = event,
                                            .params = params_of(relay, event, plan),
                                            .adapter = relay->asks_host ? &with_host : &alone,
                                            .hold = HOLD_AGENT,
                                            .context = plan});
    /* With no daemon the host gets the line now, in its place among the others. */
    if (!relay->asks_host || asking_is_waiting(wait->asking))
        return true;
    wait_moved_on_new(wait, NULL);
    return false;
}

bool hosted_plan_withdraw(struct relay *relay, const json_t *request_id,
                          const json_t *host_decision) {
    struct planlatch_response response = {.approved = fields_is(host_decision, "behavior", "allow"),
                                          .feedback = fields_peek(host_decision, "message")};
    SESSION_EACH_WAIT (wait, relay->session) {
        if (!is_asking(wait) || !json_equal(request_id_of(wait), request_id))
            continue;
        bool host_has_it = ((const struct hosted_plan *)wait->context)->host_has_it;
        wait_moved_on_new(wait, host_decision ? planlatch_response_encode(&response) : NULL);
        return host_has_it;
    }
    return true;
}

void hosted_plans_withdraw(struct relay *relay) {
    SESSION_EACH_WAIT (wait, relay->session)
        if (is_asking(wait))
            wait_moved_on_new(wait, NULL);
    json_decref(TAKE(relay->deferred));
}

static const json_t *result_in(const json_t *frame, struct planlatch_text tool_use_id) {
    size_t i;
    const json_t *block;
    json_array_foreach (json_object_get(json_object_get(frame, "message"), "content"), i, block)
        if (fields_is(block, "type", "tool_result") &&
            planlatch_text_equal(fields_peek(block, "tool_use_id"), tool_use_id))
            return block;
    return NULL;
}

static void confirm(struct wait *wait, struct planlatch_text line) {
    const struct hosted_plan *plan = wait->context;
    struct planlatch_text tool_use_id = fields_peek(wait->request, "tool_use_id");
    if (!tool_use_id.length || !claude_frame_has(line, tool_use_id.data))
        return;
    json_auto_t *frame = json_text_parse(line, NULL);
    const json_t *result = result_in(frame, tool_use_id);
    if (!result)
        return;
    bool has_run = !fields_is_true(result, "is_error");
    struct planlatch_text read = fields_peek(json_object_get(frame, "tool_use_result"), "plan");
    if (has_run != wait->answer.accepts)
        wait_moved_on_new(wait, NULL);
    else if (has_run && read.data && !review_same_text(read, buffer_text(&plan->approved)))
        wait_fail(wait, REASON_PLAN_CHANGED);
    else
        wait_applied(wait);
}

void hosted_plans_confirm(struct relay *relay, struct planlatch_text line) {
    SESSION_EACH_WAIT (wait, relay->session)
        if (!is_asking(wait))
            confirm(wait, line);
}

bool hosted_plan_implement(struct relay *relay) {
    json_auto_t *event = TAKE(relay->deferred);
    /* PostToolUse has compared what Claude read with what was approved. */
    json_auto_t *reply = claude_ask_session(relay->socket, CLAUDE_ASK_APPLIED, event);
    bool starts = fields_is_true(reply, "yes") && relay->proxy.to_agent.to >= 0;
    if (starts)
        stream_insert_new(&relay->proxy.to_agent,
                          json_pack("{ss s{ss ss} sn}", "type", "user", "message", "role", "user",
                                    "content", WORDS_IMPLEMENT, "parent_tool_use_id"));
    return starts;
}

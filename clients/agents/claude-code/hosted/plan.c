#include "plan.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/kit/tell.h"
#include "frames.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

/* A hosted Claude has no dialog to fall back on. So once the daemon has been away for longer than a
 * restart takes, the host is asked as well. */
#define HAND_OVER_MS 30000

static json_t *event_of(const struct relay *relay, const json_t *request) {
    return json_pack(
        "{sO* sO* sO* sO* sO*}", "session_id", json_object_get(relay->session, "session_id"), "cwd",
        json_object_get(relay->session, "cwd"), "model", json_object_get(relay->session, "model"),
        "agent_id", json_object_get(request, "agent_id"), "tool_input",
        json_object_get(request, "input"));
}

/* canDefer then follows from the two configurations. */
static void describe_models(struct hosted_plan *plan, const struct models *models) {
    if (!models->switched)
        return;
    /* A copy: the host may name another model while the plan waits. */
    fields_put(plan->event, "session_model", json_string(models->session_model));
    struct planlatch_request *request = &plan->review.request;
    request->model = planlatch_text_of(models->plan_model);
    request->plan_config =
        (struct planlatch_model_config){.present = true, .model = request->model};
    request->session_config = (struct planlatch_model_config){
        .present = true, .model = fields_peek(plan->event, "session_model")};
}

bool hosted_plan_begin(struct relay *relay, json_t *frame, struct planlatch_text line) {
    const json_t *request = json_object_get(frame, "request");
    struct hosted_plan *plan = relay->plan = alloc_zeroed(1, sizeof *plan);
    plan->frame = json_incref(frame);
    plan->event = event_of(relay, request);
    plan->hand_over_at = DEADLINE_NEVER;
    buffer_add(&plan->line, line);

    struct planlatch_error unused;
    if (review_init(&plan->review, relay->socket, plan->event, &unused) &&
        review_claim_if_hooked(&plan->review, fields_peek(request, "tool_use_id"), &unused)) {
        describe_models(plan, &relay->models);
        if (review_ask(&plan->review, &unused))
            return true;
    }
    hosted_plan_end(relay, NULL);
    return false;
}

bool hosted_plan_has_id(const struct relay *relay, const json_t *request_id) {
    return relay->plan && json_equal(json_object_get(relay->plan->frame, "request_id"), request_id);
}

void hosted_plan_end(struct relay *relay, const json_t *host_decision) {
    AUTO_FREE struct hosted_plan *plan = TAKE(relay->plan);
    if (!plan)
        return;
    struct planlatch_response elsewhere = {
        .approved = planlatch_text_is(fields_peek(host_decision, "behavior"), "allow"),
        .feedback = fields_peek(host_decision, "message"),
    };
    polled_asking_cancel(&plan->review.asking, host_decision ? &elsewhere : NULL);
    review_deinit(&plan->review);
    buffer_deinit(&plan->line);
    json_decref(plan->frame);
    json_decref(plan->event);
}

static void hand_over(struct relay *relay) {
    struct hosted_plan *plan = relay->plan;
    if (!plan->host_has_it)
        stream_insert(&relay->to_host, buffer_text(&plan->line));
    plan->host_has_it = true;
    plan->hand_over_at = DEADLINE_NEVER;
}

/* With no hook, the plan is the only text that is sure to reach the model with the approval. */
static void put_notes_in_plan(json_t *decision, const struct review *review) {
    const struct planlatch_result *result = &review->asking.result;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, claude_approved_text(result, review->request.plan_content));
    size_t plan_length = text.length;
    claude_add_notes(&text, &result->response);
    if (text.length > plan_length)
        fields_put_text(json_object_get(decision, "updatedInput"), "plan", buffer_text(&text));
}

/* Takes over the decision. */
static void answer_claude(struct relay *relay, json_t *decision) {
    struct hosted_plan *plan = relay->plan;
    const struct planlatch_response *response = &plan->review.asking.result.response;
    json_t *request_id = json_object_get(plan->frame, "request_id");
    bool hook_follows = response->approved && review_has_ledger(&plan->review);
    plan->deferred = hook_follows && response->defer_implementation == PLANLATCH_TRUE;

    if (response->approved) {
        /* Ahead of the approval, since the very next model call implements. */
        relay->models.planning = false;
        models_apply(&relay->models, &relay->to_claude);
    }
    if (response->approved && !hook_follows)
        put_notes_in_plan(decision, &plan->review);
    models_send_after(&relay->models, &relay->to_claude,
                      json_pack("{ss s{ss sO so}}", "type", "control_response", "response",
                                "subtype", "success", "request_id", request_id, "response",
                                decision));
    if (plan->host_has_it)
        frame_send(&relay->to_host, json_pack("{ss sO}", "type", "control_cancel_request",
                                              "request_id", request_id));
    if (!hook_follows)
        tell_confirm(relay->socket, plan->review.id, NULL);
    if (!plan->deferred)
        hosted_plan_end(relay, NULL);
}

void hosted_plan_advance(struct relay *relay, enum polled_asking_event event) {
    struct hosted_plan *plan = relay->plan;
    struct polled_asking *asking = &plan->review.asking;
    struct planlatch_error unused;
    json_t *decision = event == POLLED_ENDED && asking->result.state == PLANLATCH_STATE_ANSWERED
                           ? review_conclude(&plan->review, &unused)
                           : NULL;
    if (decision) {
        plan->hand_over_at = DEADLINE_NEVER;
        answer_claude(relay, decision);
    } else if (!asking->link) {
        hand_over(relay);
        hosted_plan_end(relay, NULL);
    } else if (event == POLLED_LOST) {
        plan->hand_over_at = deadline_in(HAND_OVER_MS);
    } else if (event == POLLED_STORED) {
        plan->hand_over_at = DEADLINE_NEVER;
    } else if (deadline_left(plan->hand_over_at) == 0) {
        hand_over(relay);
    }
}

bool hosted_plan_implement(struct relay *relay) {
    /* PostToolUse has compared what Claude read with what was approved. */
    struct review *review = &relay->plan->review;
    bool applied = ledger_lock(&review->ledger, NULL) && review->ledger.entry.applied &&
                   planlatch_text_is(review->ledger.entry.request_id, review->id) &&
                   relay->to_claude.to >= 0;
    hosted_plan_end(relay, NULL);
    if (applied)
        frame_send_prompt(&relay->to_claude, planlatch_text_of("Implement the approved plan."));
    return applied;
}

#include "plan.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/turns/outcomes.h"
#include "clients/agents/kit/daemon/reports.h"
#include "clients/base/complain.h"
#include "frames.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static json_t *request_id_of(const struct hosted_plan *plan) {
    return json_object_get(plan->frame, "request_id");
}

static struct planlatch_text tool_use_id_of(const struct hosted_plan *plan) {
    return fields_peek(json_object_get(plan->frame, "request"), "tool_use_id");
}

struct hosted_plan *hosted_plan_in_stage(const struct relay *relay, enum hosted_stage stage) {
    struct hosted_plan *plan = LIST_FIRST(&relay->plans);
    while (plan && plan->stage != stage)
        plan = LIST_NEXT(plan, siblings);
    return plan;
}

struct hosted_plan *hosted_plan_asked_as(const struct relay *relay, const json_t *request_id) {
    struct hosted_plan *plan = LIST_FIRST(&relay->plans);
    while (plan && (plan->stage != HOSTED_ASKING || !json_equal(request_id_of(plan), request_id)))
        plan = LIST_NEXT(plan, siblings);
    return plan;
}

void hosted_plan_end(struct hosted_plan *plan, const json_t *host_decision) {
    json_auto_t *elsewhere = planlatch_response_encode(&(struct planlatch_response){
        .approved = fields_is(host_decision, "behavior", "allow"),
        .feedback = fields_peek(host_decision, "message"),
    });
    bool was_asking = plan->stage == HOSTED_ASKING;
    plan->stage = HOSTED_OVER;
    if (was_asking)
        review_driver_feed(plan->review,
                           (struct review_event){.kind = REVIEW_MOVED_ON,
                                                 .elsewhere = host_decision ? elsewhere : NULL});
    LIST_REMOVE(plan, siblings);
    review_driver_free(plan->review);
    buffer_deinit(&plan->line);
    buffer_deinit(&plan->approved);
    json_decref(plan->frame);
    json_decref(plan->event);
    free(plan);
}

static void hand_over(void *context) {
    struct hosted_plan *plan = context;
    if (!plan->host_has_it)
        stream_insert(&plan->relay->proxy.to_host, buffer_text(&plan->line));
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

static void answer_claude_new(const struct hosted_plan *plan, json_t *decision) {
    struct relay *relay = plan->relay;
    reply_new(relay, request_id_of(plan), decision);
    if (plan->host_has_it)
        frame_send_new(&relay->proxy.to_host, json_pack("{ss sO}", "type", "control_cancel_request",
                                                        "request_id", request_id_of(plan)));
}

static void read_text(void *context, const struct planlatch_result *result) {
    struct hosted_plan *plan = context;
    plan->person_answered = true;
    proposal_read_text(plan->review, plan->event, result);
}

static void asked_again(void *context, struct planlatch_text text) {
    (void)text;
    struct hosted_plan *plan = context;
    plan->person_answered = false;
}

/* Tells the session's process of an answer, for the hooks that follow. False if it was not taken.
 */
static bool record(const struct hosted_plan *plan, const json_t *result,
                   struct planlatch_text approved) {
    if (!plan->has_hooks)
        return false;
    json_auto_t *event = json_copy(plan->event);
    json_object_set(event, "result", (json_t *)result);
    fields_put_text(event, "approved", approved);
    json_auto_t *reply = claude_ask_session(plan->relay->socket, CLAUDE_ASK_ANSWER, event);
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

static void apply(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved) {
    struct hosted_plan *plan = context;
    struct relay *relay = plan->relay;
    const struct planlatch_response *response = &result->response;
    plan->person_answered = true;
    const json_t *sent = review_driver_result(plan->review);
    bool hook_follows = response->approved && plan->has_hooks;
    /* PostToolUse checks the text and carries out exit_only. A rejection needs no later hook. */
    if (!record(plan, sent, approved) && hook_follows) {
        review_driver_feed(plan->review,
                           (struct review_event){.kind = REVIEW_FAILED,
                                                 .reason = "planlatch lost track of the session"});
        return;
    }
    json_t *decision = claude_decision(result, fields_is_true(sent, "keepMode"), hook_follows);
    if (response->approved) {
        /* Ahead of the approval, since the very next model call implements. */
        relay->models.planning = false;
        models_apply(&relay->models, &relay->proxy.to_agent);
    }
    if (response->approved && !hook_follows) {
        buffer_add(&plan->approved, approved);
        put_notes_in_plan(&plan->approved, response, decision);
    }
    answer_claude_new(plan, decision);
    if (!hook_follows) {
        plan->stage = HOSTED_CONFIRMING;
        return;
    }
    if (response->defer_implementation == PLANLATCH_TRUE)
        plan->stage = HOSTED_DEFERRED;
    review_driver_feed(plan->review, (struct review_event){.kind = REVIEW_HANDED_OVER});
}

/* As after a rejection, the hooks then hold back the calls that came with the plan. */
static void note_refusal(const struct hosted_plan *plan) {
    json_auto_t *refusal =
        json_pack("{s{sb ss}}", "response", "approved", false, "feedback", "refused");
    record(plan, refusal, (struct planlatch_text){0});
}

static void finish(void *context, const char *failure) {
    struct hosted_plan *plan = context;
    if (plan->stage == HOSTED_DEFERRED || plan->stage == HOSTED_OVER)
        return;
    /* A host may approve anything, so it never decides in the place of a person who has. */
    if (failure && plan->stage == HOSTED_ASKING) {
        if (plan->person_answered)
            answer_claude_new(plan, claude_refusal(failure, false));
        else if (hosted_plan_refuse(plan->relay, request_id_of(plan), failure))
            note_refusal(plan);
        else
            hand_over(plan);
    }
    plan->stage = HOSTED_OVER;
    hosted_plan_end(plan, NULL);
}

static json_t *event_of(const struct relay *relay, const json_t *request) {
    return json_pack(
        "{sO* sO* sO* sO* sO* sO*}", "session_id", json_object_get(relay->session, "session_id"),
        "cwd", json_object_get(relay->session, "cwd"), "model",
        json_object_get(relay->session, "model"), "agent_id", json_object_get(request, "agent_id"),
        "tool_use_id", json_object_get(request, "tool_use_id"), "tool_input",
        json_object_get(request, "input"));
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

static bool ask(struct hosted_plan *plan, struct planlatch_error *error) {
    static const struct review_adapter alone = {read_text, apply, asked_again, NULL, finish};
    static const struct review_adapter with_host = {read_text, apply, asked_again, hand_over,
                                                    finish};
    struct relay *relay = plan->relay;
    struct planlatch_request request = proposal_request(plan->event);
    if (planlatch_text_is_blank(request.plan_content))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the plan has no text");
    /* A PreToolUse hook that ran for this very call shows that PostToolUse will too. */
    json_auto_t *claim = claude_ask_session(relay->socket, CLAUDE_ASK_CLAIM, plan->event);
    plan->has_hooks = fields_is_true(claim, "yes");
    if (!plan->has_hooks)
        claude_offer_without_hooks(&request);
    describe_models(&request, &relay->models);
    json_auto_t *params = planlatch_request_encode(&request);
    proposal_add_origin(params, plan->event);
    if (plan->has_hooks)
        json_object_update_missing(params, json_object_get(claim, "params"));
    struct review_setup setup = {.loop = &relay->proxy.loop,
                                 .socket = relay->socket,
                                 .limits = asking_limits_holding_agent(request.plan_content.length),
                                 .adapter = relay->asks_host ? &with_host : &alone,
                                 .context = plan};
    plan->review = review_driver_start(&setup, params);
    /* Otherwise the review gives the reason, from the loop. */
    return !relay->asks_host || review_driver_is_asking(plan->review);
}

static struct hosted_plan *plan_of_agent(const struct relay *relay,
                                         struct planlatch_text agent_id) {
    struct hosted_plan *plan = LIST_FIRST(&relay->plans);
    while (plan && !planlatch_text_equal(fields_peek(plan->event, "agent_id"), agent_id))
        plan = LIST_NEXT(plan, siblings);
    return plan;
}

bool hosted_plan_begin(struct relay *relay, json_t *frame, struct planlatch_text line) {
    const json_t *request = json_object_get(frame, "request");
    struct hosted_plan *earlier = plan_of_agent(relay, fields_peek(request, "agent_id"));
    if (earlier && earlier->stage != HOSTED_CONFIRMING)
        return hosted_plan_refuse(relay, json_object_get(frame, "request_id"),
                                  "an earlier plan still waits");
    if (earlier)
        hosted_plan_end(earlier, NULL);

    struct hosted_plan *plan = alloc_zeroed(1, sizeof *plan);
    *plan = (struct hosted_plan){.relay = relay,
                                 .stage = HOSTED_OVER,
                                 .frame = json_incref(frame),
                                 .event = event_of(relay, request)};
    LIST_INSERT_HEAD(&relay->plans, plan, siblings);
    struct planlatch_error error = {0};
    if (!ask(plan, &error)) {
        hosted_plan_end(plan, NULL);
        return hosted_plan_refuse(relay, json_object_get(frame, "request_id"), error.message);
    }
    plan->stage = HOSTED_ASKING;
    buffer_add(&plan->line, line);
    return true;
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

static void confirm(struct hosted_plan *plan, struct planlatch_text line) {
    struct planlatch_text tool_use_id = tool_use_id_of(plan);
    if (!tool_use_id.length || !claude_frame_has(line, tool_use_id.data))
        return;
    json_auto_t *frame = claude_parse_frame(line);
    const json_t *result = result_in(frame, tool_use_id);
    if (!result)
        return;
    bool has_run = !fields_is_true(result, "is_error");
    bool is_approved = plan->approved.length > 0;
    struct planlatch_text read = fields_peek(json_object_get(frame, "tool_use_result"), "plan");
    struct review_event effect = {.kind = REVIEW_APPLIED};
    if (has_run != is_approved)
        effect.kind = REVIEW_MOVED_ON;
    else if (has_run && read.data && !review_same_text(read, buffer_text(&plan->approved)))
        effect = (struct review_event){.kind = REVIEW_FAILED, .reason = REASON_PLAN_CHANGED};
    review_driver_feed(plan->review, effect);
}

void hosted_plans_confirm(struct relay *relay, struct planlatch_text line) {
    for (struct hosted_plan *plan = LIST_FIRST(&relay->plans), *next; plan; plan = next) {
        next = LIST_NEXT(plan, siblings);
        if (plan->stage == HOSTED_CONFIRMING)
            confirm(plan, line);
    }
}

bool hosted_plan_implement(struct hosted_plan *plan) {
    struct stream *to_claude = &plan->relay->proxy.to_agent;
    /* PostToolUse has compared what Claude read with what was approved. */
    json_auto_t *reply = claude_ask_session(plan->relay->socket, CLAUDE_ASK_APPLIED, plan->event);
    bool starts = fields_is_true(reply, "yes") && to_claude->to >= 0;
    hosted_plan_end(plan, NULL);
    if (starts)
        frame_send_prompt(to_claude, planlatch_text_of("Implement the approved plan."));
    return starts;
}

#include "relay.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/agents/claude-code/outcomes.h"
#include "plan.h"
#include "proto/fields.h"

static bool is(const json_t *object, const char *name, const char *value) {
    return planlatch_text_is(fields_peek(object, name), value);
}

static bool is_deferring(const struct relay *relay) {
    return relay->plan && relay->plan->deferred;
}

/* Claude writes `type` first in control frames. True while the head does not rule that out. */
static bool may_be_control_frame(struct planlatch_text head) {
    const char *expected = "{\"type\":\"control_";
    for (size_t i = 0; i < head.length && *expected; i++)
        if (head.data[i] != ' ' && head.data[i] != *expected++)
            return false;
    return true;
}

static enum stream_hold decide_from_claude(void *context, struct planlatch_text head,
                                           bool whole_head) {
    const struct relay *relay = context;
    if (is_deferring(relay))
        return STREAM_HOLD; /* a result frame has its type near its end */
    if (!whole_head)
        return may_be_control_frame(head) ? STREAM_UNDECIDED : STREAM_PASS;
    bool wanted = claude_frame_has(head, "\"" CLAUDE_PLAN_TOOL "\"") ||
                  (relay->plan && claude_frame_has(head, "\"control_cancel_request\"")) ||
                  (relay->models.requests && claude_frame_has(head, "\"" MODELS_REQUEST_PREFIX));
    return wanted && claude_frame_has(head, "\"control_") ? STREAM_HOLD : STREAM_PASS;
}

/* False to keep the frame from the host. */
static bool take_held_frame(struct relay *relay, json_t *frame, struct planlatch_text line) {
    const json_t *request = json_object_get(frame, "request");
    if (is(frame, "type", "control_request") && is(request, "subtype", "can_use_tool") &&
        is(request, "tool_name", CLAUDE_PLAN_TOOL))
        return relay->plan || relay->to_claude.from < 0 || !json_object_get(frame, "request_id") ||
               !hosted_plan_begin(relay, frame, line);

    if (is(frame, "type", "control_cancel_request") &&
        hosted_plan_has_id(relay, json_object_get(frame, "request_id"))) {
        bool host_has_it = relay->plan->host_has_it;
        hosted_plan_end(relay, NULL);
        return host_has_it;
    }
    if (is(frame, "type", "control_response"))
        return !models_take_reply(&relay->models, &relay->to_claude,
                                  json_object_get(frame, "response"));
    /* A host takes the first result for the end of its prompt, so it gets only the second turn's.
     */
    return !(is(frame, "type", "result") && is_deferring(relay) && hosted_plan_implement(relay));
}

/* Init frames, and the status frames of a change of mode. */
static void follow_session(struct relay *relay, struct planlatch_text line) {
    json_auto_t *frame = claude_parse_frame(line);
    if (!is(frame, "type", "system") || !fields_peek(frame, "permissionMode").data)
        return;
    if (is(frame, "subtype", "init")) {
        json_decref(relay->session);
        relay->session = json_incref(frame);
    }
    relay->models.planning = is(frame, "permissionMode", "plan");
    models_apply(&relay->models, &relay->to_claude);
}

static bool on_line_from_claude(void *context, struct planlatch_text line, bool held) {
    struct relay *relay = context;
    json_array_append_new(relay->outcomes, claude_outcome_frame(line));
    struct planlatch_text head = {line.data, line.length < 64 ? line.length : 64};
    if (claude_frame_has(head, "\"system\"") && claude_frame_has(line, "\"permissionMode\""))
        follow_session(relay, line);
    json_auto_t *frame = held ? claude_parse_frame(line) : NULL;
    return !frame || take_held_frame(relay, frame, line);
}

static bool owes_model_switch(const struct models *models) {
    return models->plan_model && models->switched != models->planning;
}

static enum stream_hold decide_from_host(void *context, struct planlatch_text head,
                                         bool whole_head) {
    (void)head, (void)whole_head;
    const struct relay *relay = context;
    return owes_model_switch(&relay->models) ? STREAM_HOLD : STREAM_PASS;
}

static bool on_line_from_host(void *context, struct planlatch_text line, bool held) {
    struct relay *relay = context;
    bool wanted = held || (relay->plan && relay->plan->host_has_it) ||
                  (relay->models.plan_model && claude_frame_has(line, "\"set_model\""));
    json_auto_t *frame = wanted ? claude_parse_frame(line) : NULL;
    const json_t *request = json_object_get(frame, "request");
    const json_t *response = json_object_get(frame, "response");

    /* After the host's own set-up, and ahead of its first prompt. */
    if (held && is(frame, "type", "user"))
        models_apply(&relay->models, &relay->to_claude);
    if (is(request, "subtype", "set_model")) {
        models_set_session(&relay->models, fields_peek(request, "model"));
        relay->models.switched = false;
    }
    if (hosted_plan_has_id(relay, json_object_get(response, "request_id")) && !is_deferring(relay))
        hosted_plan_end(relay, json_object_get(response, "response"));
    return true;
}

void relay_init(struct relay *relay) {
    relay->to_host.owner = (struct stream_owner){relay, decide_from_claude, on_line_from_claude};
    relay->to_claude.owner = (struct stream_owner){relay, decide_from_host, on_line_from_host};
    relay->outcomes = json_array();
}

void relay_deinit(struct relay *relay) {
    hosted_plan_end(relay, NULL);
    claude_report_outcomes(relay->socket, relay->outcomes);
    stream_deinit(&relay->to_claude);
    stream_deinit(&relay->to_host);
    models_deinit(&relay->models);
    json_decref(relay->session);
    json_decref(relay->outcomes);
}

void relay_wait(struct relay *relay, struct pollfd *others, size_t count) {
    claude_report_outcomes(relay->socket, relay->outcomes);
    /* With its input closed, Claude gives the plan up, and could not hear an answer. */
    if (relay->to_claude.from < 0)
        hosted_plan_end(relay, NULL);
    if (!relay->plan || relay->plan->deferred) {
        poll(others, count, -1);
        return;
    }
    struct planlatch_error unused;
    struct hosted_plan *plan = relay->plan;
    hosted_plan_advance(relay, polled_asking_wait(&plan->review.asking, others, count,
                                                  plan->hand_over_at, &unused));
}

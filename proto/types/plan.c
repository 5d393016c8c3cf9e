#include <planlatch/plan.h>

#include "proto/fields.h"

static const char *const state_names[PLANLATCH_STATE_COUNT] = {
    [PLANLATCH_STATE_PENDING] = "pending",     [PLANLATCH_STATE_ANSWERED] = "answered",
    [PLANLATCH_STATE_CANCELLED] = "cancelled", [PLANLATCH_STATE_SUPERSEDED] = "superseded",
    [PLANLATCH_STATE_EXPIRED] = "expired",     [PLANLATCH_STATE_ABANDONED] = "abandoned",
};

const char *planlatch_state_name(enum planlatch_state state) {
    return state_names[state];
}

enum planlatch_state planlatch_state_named(struct planlatch_text name) {
    return fields_name_index(name, state_names, PLANLATCH_STATE_COUNT);
}

const char *planlatch_via_name(enum planlatch_via via) {
    return via == PLANLATCH_VIA_AGENT ? "agent" : "control";
}

static enum planlatch_state read_state(struct fields *fields) {
    enum planlatch_state state = planlatch_state_named(fields_text(fields, "state"));
    if (!state)
        fields_fail(fields, "state", "is not a known state");
    return state;
}

static bool read_answer(struct planlatch_plan *plan, struct fields *fields) {
    const json_t *answered_by = fields_object(fields, "answeredBy");
    plan->answered_by_name = fields_peek(answered_by, "name");
    plan->answered_by_pid = fields_peek_integer(answered_by, "pid");
    plan->comments = fields_array(fields, "comments");
    plan->general_feedback = fields_text(fields, "generalFeedback");
    plan->edited_plan = fields_text(fields, "editedPlan");
    plan->delivered = fields_boolean(fields, "delivered");
    plan->applied = fields_flag(fields, "applied");
    plan->applied_reason = fields_text(fields, "appliedReason");
    return fields->ok && planlatch_response_decode(&plan->response, fields_get(fields, "response"),
                                                   fields->error);
}

bool planlatch_plan_decode(struct planlatch_plan *plan, const json_t *json,
                           struct planlatch_error *error) {
    struct fields fields = fields_open(json, "plan", error);
    fields_require(&fields, "requestId");
    fields_require(&fields, "createdAt");
    fields_require(&fields, "revision");
    *plan = (struct planlatch_plan){
        .state = read_state(&fields),
        .via = planlatch_text_is(fields_text(&fields, "via"), "agent") ? PLANLATCH_VIA_AGENT
                                                                       : PLANLATCH_VIA_CONTROL,
        .revision = fields_integer(&fields, "revision", 1, INT64_MAX),
        .previous_request_id = fields_text(&fields, "previousRequestId"),
        .created_at = fields_time(&fields, "createdAt"),
        .completed_at = fields_time(&fields, "completedAt"),
    };
    if (!fields.ok || !planlatch_request_decode(&plan->request, json, error))
        return false;
    if (plan->state == PLANLATCH_STATE_ANSWERED)
        return read_answer(plan, &fields);

    const json_t *elsewhere = fields_get(&fields, "answeredElsewhere");
    plan->was_answered_elsewhere = elsewhere != NULL;
    return !elsewhere ||
           planlatch_response_decode_lenient(&plan->answered_elsewhere, elsewhere, error);
}

static void put_answer(json_t *json, const struct planlatch_plan *plan) {
    fields_put_new(json, "response", planlatch_response_encode(&plan->response));
    fields_put_new(json, "comments", json_incref(plan->comments));
    fields_put_text(json, "generalFeedback", plan->general_feedback);
    fields_put_text(json, "editedPlan", plan->edited_plan);

    json_t *answered_by = json_object();
    fields_put_text(answered_by, "name", plan->answered_by_name);
    fields_put_new(answered_by, "pid", json_integer(plan->answered_by_pid));
    fields_put_new(json, "answeredBy", answered_by);

    fields_put_new(json, "delivered", json_boolean(plan->delivered));
    fields_put_flag(json, "applied", plan->applied);
    fields_put_text(json, "appliedReason", plan->applied_reason);
}

json_t *planlatch_plan_encode(const struct planlatch_plan *plan) {
    json_t *json = planlatch_request_encode(&plan->request);
    fields_put_new(json, "state", json_string(state_names[plan->state]));
    fields_put_new(json, "via", json_string(planlatch_via_name(plan->via)));
    fields_put_new(json, "revision", json_integer(plan->revision));
    fields_put_text(json, "previousRequestId", plan->previous_request_id);
    fields_put_new(json, "createdAt", planlatch_time_encode(plan->created_at));
    if (plan->state != PLANLATCH_STATE_PENDING)
        fields_put_new(json, "completedAt", planlatch_time_encode(plan->completed_at));
    if (plan->state == PLANLATCH_STATE_ANSWERED)
        put_answer(json, plan);
    if (plan->was_answered_elsewhere)
        fields_put_new(json, "answeredElsewhere",
                       planlatch_response_encode(&plan->answered_elsewhere));
    return json;
}

json_t *planlatch_plan_encode_brief(const struct planlatch_plan *plan) {
    struct planlatch_plan brief = *plan;
    brief.request.plan_content = brief.edited_plan = (struct planlatch_text){0};
    return planlatch_plan_encode(&brief);
}

bool planlatch_result_decode(struct planlatch_result *result, const json_t *json,
                             struct planlatch_error *error) {
    struct fields fields = fields_open(json, "result", error);
    fields_require(&fields, "requestId");
    *result = (struct planlatch_result){
        .request_id = fields_text(&fields, "requestId"),
        .state = read_state(&fields),
    };
    if (result->state != PLANLATCH_STATE_ANSWERED)
        return fields.ok;
    result->edited_plan = fields_text(&fields, "editedPlan");
    return fields.ok &&
           planlatch_response_decode(&result->response, fields_get(&fields, "response"), error);
}

json_t *planlatch_result_encode(const struct planlatch_result *result) {
    static const struct planlatch_response fail_safe = {.approved = false};
    bool answered = result->state == PLANLATCH_STATE_ANSWERED;
    json_t *json = json_object();
    fields_put_text(json, "requestId", result->request_id);
    fields_put_new(json, "state", json_string(state_names[result->state]));
    fields_put_new(json, "response",
                   planlatch_response_encode(answered ? &result->response : &fail_safe));
    if (answered)
        fields_put_text(json, "editedPlan", result->edited_plan);
    return json;
}

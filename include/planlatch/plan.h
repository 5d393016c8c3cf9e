/* The plan record, and the result that a waiting agent gets. */
#pragma once

#include <planlatch/request.h>

enum planlatch_state {
    PLANLATCH_STATE_NONE,
    PLANLATCH_STATE_PENDING,
    PLANLATCH_STATE_ANSWERED,
    PLANLATCH_STATE_CANCELLED,
    PLANLATCH_STATE_SUPERSEDED,
    PLANLATCH_STATE_EXPIRED,
    PLANLATCH_STATE_ABANDONED,
    PLANLATCH_STATE_COUNT,
};

const char *planlatch_state_name(enum planlatch_state state);
enum planlatch_state planlatch_state_named(struct planlatch_text name);

/* The socket that something came by. */
enum planlatch_via {
    PLANLATCH_VIA_CONTROL,
    PLANLATCH_VIA_AGENT,
};

const char *planlatch_via_name(enum planlatch_via via);

struct planlatch_plan {
    struct planlatch_request request;
    enum planlatch_state state;
    enum planlatch_via via;
    int64_t revision;
    struct planlatch_text previous_request_id;
    int64_t created_at;
    int64_t completed_at; /* 0 while pending */

    /* Only when the state is ANSWERED. */
    struct planlatch_response response;
    json_t *comments;                       /* borrowed array, or NULL */
    struct planlatch_text general_feedback; /* the feedback before the comments were added to it */
    struct planlatch_text edited_plan;
    struct planlatch_text answered_by_name;
    int64_t answered_by_pid;
    bool delivered;
    enum planlatch_flag applied;
    struct planlatch_text applied_reason;

    /* Only when the state is CANCELLED. */
    bool was_answered_elsewhere;
    struct planlatch_response answered_elsewhere;
};

bool planlatch_plan_decode(struct planlatch_plan *plan, const json_t *json,
                           struct planlatch_error *error);
json_t *planlatch_plan_encode(const struct planlatch_plan *plan);

/* Without planContent and editedPlan, as in lists. */
json_t *planlatch_plan_encode_brief(const struct planlatch_plan *plan);

/* The result of plan.request. Unless the state is ANSWERED, the response is a bare rejection. */
struct planlatch_result {
    struct planlatch_text request_id;
    enum planlatch_state state;
    struct planlatch_response response;
    struct planlatch_text edited_plan;
};

bool planlatch_result_decode(struct planlatch_result *result, const json_t *json,
                             struct planlatch_error *error);
json_t *planlatch_result_encode(const struct planlatch_result *result);

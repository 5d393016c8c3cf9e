/* UIExitPlanModeResponse: a person's answer to a plan. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

enum planlatch_action {
    PLANLATCH_ACTION_NONE,
    PLANLATCH_ACTION_EXIT_ONLY,
    PLANLATCH_ACTION_INTERACTIVE,
    PLANLATCH_ACTION_AUTOPILOT,
    PLANLATCH_ACTION_AUTOPILOT_FLEET,
    PLANLATCH_ACTION_COUNT,
};

/* NONE has no name (NULL), and is what an unknown name gives. */
const char *planlatch_action_name(enum planlatch_action action);
enum planlatch_action planlatch_action_named(struct planlatch_text name);

struct planlatch_response {
    bool approved;
    enum planlatch_action selected_action;
    enum planlatch_flag auto_approve_edits;
    enum planlatch_flag defer_implementation;
    struct planlatch_text feedback;
};

/* Takes camelCase or snake_case. An unknown field is an error: it may be part of the decision. */
bool planlatch_response_decode(struct planlatch_response *response, const json_t *json,
                               struct planlatch_error *error);

/* The same, but ignores unknown fields. For an answer that is only recorded. */
bool planlatch_response_decode_lenient(struct planlatch_response *response, const json_t *json,
                                       struct planlatch_error *error);

json_t *planlatch_response_encode(const struct planlatch_response *response);

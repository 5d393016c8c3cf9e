/* The params of plan.request: a plan, where it comes from, and what its agent can do. */
#pragma once

#include <planlatch/response.h>

#define PLANLATCH_ID_MAX 128
#define PLANLATCH_ID_SIZE (PLANLATCH_ID_MAX + 1)

struct planlatch_model_config {
    bool present;
    struct planlatch_text model, reasoning_effort, context_tier;
};

struct planlatch_request {
    struct planlatch_text request_id, plan_content, summary;
    struct planlatch_text agent, session_id, cwd, host, model;
    struct planlatch_text tmux_socket, tmux_pane;
    /* In the agent's order, up to the first NONE. An empty list is sent as the default, all. */
    enum planlatch_action actions[PLANLATCH_ACTION_COUNT];
    struct planlatch_text action_notes[PLANLATCH_ACTION_COUNT]; /* indexed by action */
    enum planlatch_action recommended_action;
    struct planlatch_model_config plan_config, session_config;
    enum planlatch_flag can_defer;
    bool can_edit;
    int64_t timeout_ms; /* 0 for none */
};

/* Fills in the defaults of summary, actions and can_defer. */
bool planlatch_request_decode(struct planlatch_request *request, const json_t *json,
                              struct planlatch_error *error);
json_t *planlatch_request_encode(const struct planlatch_request *request);

bool planlatch_request_offers(const struct planlatch_request *request,
                              enum planlatch_action action);

/* Checks a response against what the request offered, and gives it the form that the agent gets:
 * an approval has its action filled in, and a rejection keeps only its feedback. */
bool planlatch_request_admit(const struct planlatch_request *request,
                             struct planlatch_response *response, struct planlatch_error *error);

/* Makes an unguessable request id. */
bool planlatch_id_generate(char id[PLANLATCH_ID_SIZE], struct planlatch_error *error);

#include <planlatch/request.h>

#include "proto/fields.h"
#include "proto/items/summary.h"

#include <stdio.h>
#include <string.h>

#define IN_REQUEST(member) offsetof(struct planlatch_request, member)
#define IN_CONFIG(member) offsetof(struct planlatch_model_config, member)

static const struct text_member request_texts[] = {{"requestId", IN_REQUEST(request_id)},
                                                   {"summary", IN_REQUEST(summary)},
                                                   {"planContent", IN_REQUEST(plan_content)},
                                                   {"agent", IN_REQUEST(agent)},
                                                   {"sessionId", IN_REQUEST(session_id)},
                                                   {"cwd", IN_REQUEST(cwd)},
                                                   {"host", IN_REQUEST(host)},
                                                   {"model", IN_REQUEST(model)},
                                                   {0}};
static const struct text_member terminal_texts[] = {
    {"tmuxSocket", IN_REQUEST(tmux_socket)}, {"tmuxPane", IN_REQUEST(tmux_pane)}, {0}};
static const struct text_member config_texts[] = {{"model", IN_CONFIG(model)},
                                                  {"reasoningEffort", IN_CONFIG(reasoning_effort)},
                                                  {"contextTier", IN_CONFIG(context_tier)},
                                                  {0}};

bool planlatch_request_offers(const struct planlatch_request *request,
                              enum planlatch_action action) {
    for (const enum planlatch_action *offered = request->actions; *offered; offered++)
        if (*offered == action)
            return true;
    return false;
}

static void read_actions(struct planlatch_request *request, struct fields *fields) {
    const json_t *names = fields_array(fields, "actions");
    size_t count = 0;
    for (int action = 1; !names && action < PLANLATCH_ACTION_COUNT; action++)
        request->actions[count++] = action;

    size_t i;
    json_t *name;
    json_array_foreach (names, i, name) {
        enum planlatch_action action = planlatch_action_named(planlatch_text_of_json(name));
        if (!json_is_string(name))
            fields_fail(fields, "actions", "must hold strings");
        if (action && !planlatch_request_offers(request, action))
            request->actions[count++] = action;
    }
    if (!count)
        fields_fail(fields, "actions", "holds no known action");

    enum planlatch_action recommended =
        planlatch_action_named(fields_text(fields, "recommendedAction"));
    if (planlatch_request_offers(request, recommended))
        request->recommended_action = recommended;
}

/* Reads an optional object of strings, and tells whether it was there. */
static bool read_texts(struct fields *fields, const char *name, const struct text_member *members,
                       void *into) {
    if (!fields_get(fields, name))
        return false;
    struct fields inner = fields_open_member(fields, name);
    fields_read_texts(&inner, members, into);
    return true;
}

static void read_action_notes(struct planlatch_request *request, struct fields *fields) {
    struct text_member notes[PLANLATCH_ACTION_COUNT] = {0};
    for (size_t i = 0; request->actions[i]; i++)
        notes[i] = (struct text_member){planlatch_action_name(request->actions[i]),
                                        request->actions[i] * sizeof *request->action_notes};
    read_texts(fields, "actionNotes", notes, request->action_notes);
}

static bool configs_differ(const struct planlatch_model_config *a,
                           const struct planlatch_model_config *b) {
    return a->present && b->present &&
           !(planlatch_text_equal(a->model, b->model) &&
             planlatch_text_equal(a->reasoning_effort, b->reasoning_effort) &&
             planlatch_text_equal(a->context_tier, b->context_tier));
}

bool planlatch_request_decode(struct planlatch_request *request, const json_t *json,
                              struct planlatch_error *error) {
    struct fields fields = fields_open(json, "", error);
    *request = (struct planlatch_request){
        .request_id = fields_request_id(&fields),
        .can_defer = fields_flag(&fields, "canDefer"),
        .can_edit = fields_boolean(&fields, "canEdit"),
        .timeout_ms = fields_timeout(&fields),
    };
    fields_read_texts(&fields, request_texts, request);
    read_texts(&fields, "terminal", terminal_texts, request);
    read_actions(request, &fields);
    read_action_notes(request, &fields);
    struct planlatch_model_config *plan = &request->plan_config,
                                  *session = &request->session_config;
    plan->present = read_texts(&fields, "planConfig", config_texts, plan);
    session->present = read_texts(&fields, "sessionConfig", config_texts, session);

    if (request->can_defer == PLANLATCH_ABSENT)
        request->can_defer = planlatch_flag_of(configs_differ(plan, session));
    if (planlatch_text_is_blank(request->summary))
        request->summary = summary_of(request->plan_content);
    if (planlatch_text_is_blank(request->summary))
        fields_fail(&fields, "planContent", "or summary must hold some text");
    return fields.ok;
}

static void put_unless_empty(json_t *object, const char *name, json_t *members) {
    if (json_object_size(members) || json_array_size(members))
        fields_put_new(object, name, members);
    else
        json_decref(members);
}

static json_t *config_encode(const struct planlatch_model_config *config) {
    return config->present ? fields_encode_texts(config_texts, config) : NULL;
}

json_t *planlatch_request_encode(const struct planlatch_request *request) {
    json_t *json = fields_encode_texts(request_texts, request);
    put_unless_empty(json, "terminal", fields_encode_texts(terminal_texts, request));
    json_t *actions = json_array();
    for (const enum planlatch_action *action = request->actions; *action; action++)
        json_array_append_new(actions, json_string(planlatch_action_name(*action)));
    put_unless_empty(json, "actions", actions);
    json_t *notes = json_object();
    for (int action = 1; action < PLANLATCH_ACTION_COUNT; action++)
        fields_put_text(notes, planlatch_action_name(action), request->action_notes[action]);
    put_unless_empty(json, "actionNotes", notes);
    fields_put_new(json, "recommendedAction",
                   json_string(planlatch_action_name(request->recommended_action)));

    fields_put_new(json, "planConfig", config_encode(&request->plan_config));
    fields_put_new(json, "sessionConfig", config_encode(&request->session_config));
    fields_put_flag(json, "canDefer", request->can_defer);
    fields_put_new(json, "canEdit", json_boolean(request->can_edit));
    if (request->timeout_ms)
        fields_put_new(json, "timeoutMs", json_integer(request->timeout_ms));
    return json;
}

static bool refuse_action(const struct planlatch_request *request, enum planlatch_action action,
                          bool defaulted, struct planlatch_error *error) {
    char offered[80] = "";
    for (size_t i = 0, length = 0; request->actions[i]; i++, length = strlen(offered))
        snprintf(offered + length, sizeof offered - length, "%s%s", i ? ", " : "",
                 planlatch_action_name(request->actions[i]));
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                          "selectedAction %s%s is not offered for this plan; choose from: %s",
                          planlatch_action_name(action), defaulted ? " (the default)" : "",
                          offered);
}

bool planlatch_request_admit(const struct planlatch_request *request,
                             struct planlatch_response *response, struct planlatch_error *error) {
    if (!response->approved) {
        *response = (struct planlatch_response){.feedback = response->feedback};
        return true;
    }
    enum planlatch_action action = response->selected_action;
    if (!action)
        action = response->auto_approve_edits == PLANLATCH_TRUE ? PLANLATCH_ACTION_AUTOPILOT
                                                                : PLANLATCH_ACTION_INTERACTIVE;
    if (!planlatch_request_offers(request, action))
        return refuse_action(request, action, !response->selected_action, error);

    bool defers = response->defer_implementation == PLANLATCH_TRUE;
    if (defers && request->can_defer != PLANLATCH_TRUE)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "deferImplementation needs canDefer, and this plan's agent has no "
                              "other model, reasoning effort or context tier to go back to");
    if (defers && action == PLANLATCH_ACTION_EXIT_ONLY)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "deferImplementation cannot go with exit_only, which implements "
                              "nothing");
    response->selected_action = action;
    return true;
}

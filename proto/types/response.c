#include <planlatch/response.h>

#include "proto/fields.h"

static const char *const action_names[PLANLATCH_ACTION_COUNT] = {
    [PLANLATCH_ACTION_EXIT_ONLY] = "exit_only",
    [PLANLATCH_ACTION_INTERACTIVE] = "interactive",
    [PLANLATCH_ACTION_AUTOPILOT] = "autopilot",
    [PLANLATCH_ACTION_AUTOPILOT_FLEET] = "autopilot_fleet",
};

const char *planlatch_action_name(enum planlatch_action action) {
    return action_names[action];
}

enum planlatch_action planlatch_action_named(struct planlatch_text name) {
    return fields_name_index(name, action_names, PLANLATCH_ACTION_COUNT);
}

static bool read_response(struct planlatch_response *response, struct fields *fields) {
    fields_require(fields, "approved");
    response->approved = fields_boolean(fields, "approved");
    response->selected_action =
        fields_choice(fields, fields_spelling(fields, "selectedAction", "selected_action"),
                      action_names, PLANLATCH_ACTION_COUNT);
    response->auto_approve_edits =
        fields_flag(fields, fields_spelling(fields, "autoApproveEdits", "auto_approve_edits"));
    response->defer_implementation =
        fields_flag(fields, fields_spelling(fields, "deferImplementation", "defer_implementation"));
    response->feedback = fields_text(fields, "feedback");
    return fields->ok;
}

bool planlatch_response_decode(struct planlatch_response *response, const json_t *json,
                               struct planlatch_error *error) {
    static const char *const known[] = {
        "approved",
        "selectedAction",
        "selected_action",
        "autoApproveEdits",
        "auto_approve_edits",
        "deferImplementation",
        "defer_implementation",
        "feedback",
        NULL,
    };
    struct fields fields = fields_open(json, "response", error);
    fields_allow_only(&fields, known);
    return read_response(response, &fields);
}

bool planlatch_response_decode_lenient(struct planlatch_response *response, const json_t *json,
                                       struct planlatch_error *error) {
    struct fields fields = fields_open(json, "answeredElsewhere", error);
    return read_response(response, &fields);
}

json_t *planlatch_response_encode(const struct planlatch_response *response) {
    json_t *json = json_object();
    fields_put_new(json, "approved", json_boolean(response->approved));
    fields_put_flag(json, "autoApproveEdits", response->auto_approve_edits);
    fields_put_new(json, "selectedAction", json_string(action_names[response->selected_action]));
    fields_put_flag(json, "deferImplementation", response->defer_implementation);
    fields_put_text(json, "feedback", response->feedback);
    return json;
}

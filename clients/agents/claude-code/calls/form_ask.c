#include "form_ask.h"

#include "clients/agents/kit/items/schema_form.h"
#include "proto/fields.h"

bool form_ask_is_form(const json_t *event) {
    return fields_is(event, "hook_event_name", "Elicitation");
}

json_t *form_ask_params(const json_t *event) {
    const json_t *schema = json_object_get(event, "requested_schema");
    return json_is_object(schema) && !fields_is(event, "mode", "url")
               ? schema_form_params(fields_peek(event, "mcp_server_name"),
                                    fields_peek(event, "message"), schema)
               : NULL;
}

json_t *form_ask_output(const json_t *event, const json_t *answer, struct planlatch_error *error) {
    json_t *result = schema_form_result(json_object_get(event, "requested_schema"), answer, error);
    if (!result)
        return NULL;
    fields_put_new(result, "hookEventName", json_string("Elicitation"));
    return json_pack("{so}", "hookSpecificOutput", result);
}

bool form_ask_ends_call(const json_t *event, const json_t *later) {
    return (fields_is(later, "hook_event_name", "PostToolUse") ||
            fields_is(later, "hook_event_name", "PostToolUseFailure")) &&
           json_equal(json_object_get(json_object_get(later, "mcp_server"), "name"),
                      json_object_get(event, "mcp_server_name"));
}

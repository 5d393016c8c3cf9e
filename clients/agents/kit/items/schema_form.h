/* A form that is given as a JSON Schema, as an MCP server's is, as a question. Each of its
 * properties is a part: a text, a number, a yes or no, or one or several of a list. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* The `kind` and `ask` of item.ask. `server` names who asks, and may be absent. A form with no
 * properties has the one option "Accept". NULL if the inbox could not fill the form in. */
json_t *schema_form_params(struct planlatch_text server, struct planlatch_text message,
                           const json_t *schema);

/* MCP's {action, content?}, from that question's answer, which may decline the form. It fails for a
 * value that the schema does not allow, such as words for a number. */
json_t *schema_form_result(const json_t *schema, const json_t *answer,
                           struct planlatch_error *error);

/* An Elicitation, which is an MCP server's form, as an item, and the item's answer as its result.
 */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

bool form_ask_is_form(const json_t *event);

/* The `kind` and the `ask` of item.ask. NULL if the inbox could not fill it in. */
json_t *form_ask_params(const json_t *event);

/* What the hook prints for this answer. It fails for a value that the form does not allow. */
json_t *form_ask_output(const json_t *event, const json_t *answer, struct planlatch_error *error);

/* Whether a later hook's input is the end of a call to the form's server. No event says which of
 * its calls has asked. */
bool form_ask_ends_call(const json_t *event, const json_t *later);

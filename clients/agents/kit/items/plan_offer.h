/* A plan, and the answers that its agent can carry out. */
#pragma once

#include <planlatch/response.h>

/* The params of plan.request for an agent whose one action is `interactive`, with that note. NULL
 * if the text is blank or is not UTF-8. */
json_t *plan_offer(struct planlatch_text plan, const char *note, bool can_edit);
void plan_offer_action(json_t *params, enum planlatch_action action, const char *note);

/* The text of a plan file as a JSON string, or NULL. */
json_t *plan_file_read(const char *path);

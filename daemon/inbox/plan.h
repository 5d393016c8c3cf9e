/* What is particular to plans: what one asks, what may answer it, and what its agent gets. */
#pragma once

#include "inbox.h"

/* Checks the params of plan.request, and gives the start of a record: all that they say but the
 * long text, which *content borrows if there is one. */
json_t *plan_decode_ask(const json_t *params, const json_t **content,
                        struct planlatch_error *error);

/* Checks an answer against what the plan offers, and writes it into the record. */
bool plan_take_answer(struct database *database, struct item *item,
                      const struct inbox_answer *answer, struct planlatch_error *error);

/* The result of plan.request, for a plan that has ended. */
json_t *plan_result(const struct item *item, struct planlatch_text edit);

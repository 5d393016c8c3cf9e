#pragma once

#include <planlatch/value.h>

/* Adds the draft of one revision to the draft of another. A comment follows its lines if they are
 * all still there, and otherwise joins the feedback, under a quote of them. An edited plan is not
 * carried: it would silently undo what the agent changed. */
void carry_draft(const json_t *from, struct planlatch_text from_plan, json_t *into,
                 struct planlatch_text into_plan);

/* The {feedback?, comments?} of a plan's answer. If an edit was approved, they are carried to that.
 */
json_t *carry_sent_remarks(const json_t *record);

#pragma once

#include <planlatch/value.h>

/* Adds the draft of one revision to the draft of another. A comment follows its lines if they are
 * all still there, and otherwise joins the feedback, under a quote of them. An edited plan does not
 * move: it would silently undo what the agent changed. */
void draft_move_to_revision(const json_t *from, struct planlatch_text from_plan, json_t *into,
                            struct planlatch_text into_plan);

/* form_draft_sent, with the comments moved to the edit if one was approved. */
json_t *draft_sent_on_final_text(const json_t *record);

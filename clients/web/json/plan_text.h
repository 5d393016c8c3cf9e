/* A plan's text, or a turn's message, as the page shows it. page/types.js has the shapes. */
#pragma once

#include "clients/view/baseline.h"

/* A PlanText. It has `previous` if the baseline has a record. */
json_t *plan_text_json(const json_t *record, const struct baseline *baseline);

/* A Diff. */
json_t *diff_json(struct planlatch_text before, struct planlatch_text after);

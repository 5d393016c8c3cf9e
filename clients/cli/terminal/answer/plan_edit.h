/* `approve --edit`: the plan in the person's editor. */
#pragma once

#include "clients/base/system/editor.h"

/* Leaves edit->contents empty if the plan is to be approved as it is. `response` is what will go
 * with the edit. */
bool plan_edit(const json_t *record, const json_t *response, struct edit *edit,
               struct planlatch_error *error);

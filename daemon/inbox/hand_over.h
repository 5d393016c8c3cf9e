/* What a session's next turn takes over from its last. */
#pragma once

#include "daemon/store/records/items.h"

/* For a turn that ends. It is dropped unless history keeps it, or it holds a person's unsent words.
 * Its marks on files are put by in either case. */
bool hand_over_prepare(struct database *database, struct item *ended);

/* For one that arrives. *draft stays NULL if there is nothing to start it with. `previous` may have
 * no record, and is changed if it gives up a draft. */
bool hand_over_take(struct database *database, struct item *item, struct item *previous,
                    json_t **draft);

/* Deleting history. The text is overwritten, and store_update_index wipes what is left of it. */
#pragma once

#include "store.h"

struct deletion {
    int64_t plans, prompts;
    bool more; /* it stopped so as not to hold up other work: call it again */
};

/* The plan must have ended. */
bool store_delete_plan(struct store *store, int64_t seq, struct planlatch_error *error);

/* Deletes prompt outcomes, and plans that ended, before a time. An answer that its agent has not
 * collected is kept. */
bool store_delete_before(struct store *store, int64_t time, struct deletion *deletion,
                         struct planlatch_error *error);

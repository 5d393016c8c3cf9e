/* Deleting history, in steps that are each one short commit. The text is overwritten in the
 * database, but stays in the search index and the log until those are brought up to date. */
#pragma once

#include "database.h"
#include "step.h"

/* What to delete: one of these. */
struct deletion_target {
    struct planlatch_text id; /* of an item that has ended */
    int64_t prompt_id;
    int64_t before; /* prompt outcomes, and items that ended, but no answer still to be collected */
};

/* Start from the first three members. */
struct deletion {
    struct deletion_target target;
    json_t *ids, *prompt_ids; /* arrays, which gain the items and the prompt outcomes that go */
    int64_t plans;            /* how many of those items are plans */
    int64_t item_cursor, prompt_cursor;
};

enum step deletion_step(struct database *database, struct deletion *deletion,
                        struct planlatch_error *error);

/* Gives the room of what was deleted back to the file system, once the log is emptied. */
enum step deletion_shrink_step(struct database *database, struct planlatch_error *error);

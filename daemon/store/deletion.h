/* Deleting history, in steps that are each one short commit. The text is overwritten in the
 * database, but stays in the search index and the log until those are brought up to date. */
#pragma once

#include "database.h"
#include "step.h"

/* Start from one of the first two members, and `ids`. */
struct deletion {
    struct planlatch_text id; /* of one item that has ended, else: */
    int64_t before; /* prompt outcomes, and items that ended, but no answer still to be collected */
    json_t *ids;    /* an array, which gains the items that go */
    int64_t plans, prompts; /* how many of those are plans; how many prompt outcomes went */
    int64_t item_cursor, prompt_cursor;
};

enum step deletion_step(struct database *database, struct deletion *deletion,
                        struct planlatch_error *error);

/* Gives the room of what was deleted back to the file system, once the log is emptied. */
enum step deletion_shrink_step(struct database *database, struct planlatch_error *error);

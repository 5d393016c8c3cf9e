/* Deleting history, in steps that are each one short commit. The text is overwritten in the
 * database, but stays in the search index and the log until those are brought up to date. */
#pragma once

#include "daemon/store/database.h"

/* Start from one of the first three members, and the two arrays. */
struct deletion {
    struct planlatch_text id; /* of an item that has ended */
    int64_t prompt_id;
    int64_t before; /* blocked prompts, and items that ended, but no answer still to be collected */

    json_t *ids, *prompt_ids;      /* these gain the items and the blocked prompts that go */
    int64_t items, plans, prompts; /* how many have gone; plans are among the items */
    int64_t cursor;
    bool is_past_items;
};

enum step deletion_step(struct database *database, struct deletion *deletion);

/* Gives the room of what was deleted back to the file system, once the log is emptied. */
enum step deletion_shrink_step(struct database *database);

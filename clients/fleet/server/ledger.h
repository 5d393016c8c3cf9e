/* The topics under which a machine may have something on the server. A machine may not read its own
 * stream, so only this file tells the next run what to erase. It has a line `TOPIC PARTS` for each.
 */
#pragma once

#include <planlatch/error.h>

struct ledger {
    char *path;
    json_t *parts; /* by topic, the most that it has had */
};

/* A file that is missing or damaged costs only time: the server drops everything after a day. */
bool ledger_open(struct ledger *ledger, const char *machine, struct planlatch_error *error);
void ledger_deinit(struct ledger *ledger);

void ledger_note(struct ledger *ledger, const char *topic, size_t parts);

/* Once the topics of earlier boots have been erased. */
void ledger_keep_only(struct ledger *ledger, const char *boot);

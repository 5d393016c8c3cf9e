/* The private file through which the hooks of one Claude Code session share their ledger_step.h
 * entry. PostToolUse reads the answer here and not from the daemon, which may have just died.
 *
 * The lock is on a FIFO that doubles as a bell: opening it to write and closing it again hangs up
 * on every hook that listens to it, with no process ids and no polling. */
#pragma once

#include "clients/base/file.h"
#include "ledger_step.h"

struct ledger {
    char *path, *bell_path;
    /* Before and after the last event. They last until the next, and as long as its texts do. */
    struct ledger_entry earlier, entry;
    json_t *json;
    struct file_contents contents;
};

#define AUTO_LEDGER CLEANUP(ledger_deinit)

/* Start from {0}. Without `create`, a session that has no ledger is a failure. */
bool ledger_open(struct ledger *ledger, const json_t *hook_event, bool create,
                 struct planlatch_error *error);
void ledger_deinit(struct ledger *ledger);

/* Takes one step under the lock, then makes the order's report and rings if it says so. False if
 * the entry could not be read or stored; *order is set even then. */
bool ledger_feed(struct ledger *ledger, const char *socket, struct ledger_event event,
                 struct ledger_order *order, struct planlatch_error *error);

/* The dialog's answer to that plan as a new reference, if the last event showed one; else NULL. */
json_t *ledger_dialog_answer(const struct ledger *ledger, const char *request_id);

/* Gives a descriptor that hangs up at the next ring, or -1. */
int ledger_listen(const struct ledger *ledger);

/* It rings too. */
void ledger_remove(const struct ledger *ledger);

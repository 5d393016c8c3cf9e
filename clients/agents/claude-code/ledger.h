/* What the hooks of one Claude Code session know about its current plan.
 *
 * Hooks are separate processes that can run out of order, so they share a private file, under a
 * lock. PostToolUse reads the answer here and not from the daemon, which may have just died.
 *
 * The lock is on a FIFO that doubles as a bell: opening it to write and closing it again hangs up
 * on every hook that waits on it, with no process ids and no polling. */
#pragma once

#include "clients/base/file.h"
#include <planlatch/request.h>

struct ledger_entry {
    struct planlatch_text request_id; /* absent when the ledger is empty; NUL-terminated */
    struct planlatch_text tool_use_id;
    struct planlatch_text plan; /* as proposed; once answered, as approved */
    bool claimed;               /* a PermissionRequest hook has seen it */
    bool answered;              /* through planlatch, with `response` */
    bool ended;                 /* Claude has moved on */
    bool answered_elsewhere;    /* in Claude's dialog, with `response` */
    bool applied;               /* it has ended, and the answer from planlatch took effect */
    struct planlatch_response response;
};

struct ledger {
    char *path, *bell_path;
    int bell; /* poll it with no events */
    struct ledger_entry entry;
    json_t *json;
    struct file_contents contents;
};

#define LEDGER_INIT ((struct ledger){.bell = -1})
#define AUTO_LEDGER CLEANUP(ledger_deinit)

/* Without `create`, a session that has no ledger is a failure. */
bool ledger_open(struct ledger *ledger, const json_t *event, bool create,
                 struct planlatch_error *error);
void ledger_deinit(struct ledger *ledger);

/* Locks, reads the entry, and re-arms the bell. Call nothing that waits before unlocking. */
bool ledger_lock(struct ledger *ledger, struct planlatch_error *error);
bool ledger_write(struct ledger *ledger, const struct ledger_entry *entry,
                  struct planlatch_error *error);
void ledger_unlock(struct ledger *ledger);

void ledger_ring(const struct ledger *ledger);
void ledger_remove(const struct ledger *ledger);

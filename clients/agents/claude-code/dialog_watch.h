/* Claude ignores a hook's approval where a permission rule says to ask about plans, and tells no
 * hook: its dialog just stays. So a follower waits for PostToolUse. If that does not come, it marks
 * the approval as not applied, and keeps a reminder in the inbox until the dialog is answered. */
#pragma once

#include "proposal.h"
#include "transcript.h"

/* Call it with the approval in the ledger, before Claude is given it. */
bool dialog_watch_leave(struct proposal *proposal, struct line_tail *transcript,
                        struct planlatch_error *error);

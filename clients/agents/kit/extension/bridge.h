/* The extension transport. An extension that runs inside an agent starts `planlatch hook NAME`, and
 * the two exchange one JSON object a line. bridge.mjs is the extension's side.
 *
 * From the extension:
 *   {"ask": REQUEST, "readsText": true, "outageMs"?: N | true | null}
 *                        starts a review of any kind of item. outageMs says that waiting
 *                        holds the agent: there must be a daemon, and it may then be away for
 *                        that long (true: as for any held agent; null: without limit)
 *   {"text": TEXT}       the reply to "read"
 *   {"confirm": "applied" | "late" | "changed"}
 *                        the reply to "result"
 *   {"confirm": "failed", "reason": TEXT}
 *   {"cancel": ANSWER | null}
 *                        the agent waits no more, and took this answer from elsewhere
 *   {"report": REPORT}   a prompt outcome
 *   {"session": REPORT, "agent"?: {"pid": N, "childWith"?: ARGUMENT, "variable": NAME}}
 *                        what the session is doing now, and which process runs its commands: that
 *                        one, or its child that has this argument
 *   {"ping": true}       gets {"pong": true}, unless this process has stalled
 *
 * To the extension:
 *   {"read": true}       which text would the agent act on?
 *   {"result": RESULT, "approvedText"?: TEXT}
 *                        put this answer to the agent
 *   {"error": TEXT}      the review is over, and no answer took effect
 *
 * The end of input ends the session, and withdraws the item or marks an unconfirmed answer as not
 * applied.
 *
 * An agent keeps the modules of version 0.1.0 loaded across an upgrade. They send no readsText,
 * since they check the text and ask again by themselves, and they expect one line for each "ask".
 */
#pragma once

#include <planlatch/error.h>

/* Serves stdin until it ends. A line that makes no sense ends it too, with an "error". */
bool bridge_run(const char *socket, struct planlatch_error *error);

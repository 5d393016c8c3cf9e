/* `planlatch hook copilot`: the JavaScript adapter's way to the daemon. One JSON object a line.
 *
 *   {"ask": REQUEST, "outageMs"?: N}  prints {"result": RESULT} when the plan ends, or
 *                                     {"error": TEXT}; with outageMs, also once the daemon has
 *                                     been gone for that long
 *   {"confirm": "applied" | "late" | "changed" | "failed", "reason"?: TEXT}
 *                                     what became of the answer; a reason goes with "failed"
 *   {"cancel": RESPONSE | null}       withdraws the plan, with the answer given elsewhere
 *   {"report": REPORT}                a prompt outcome
 *
 * The end of input withdraws the plan, and marks an unconfirmed answer as not applied. */
#pragma once

#include <planlatch/error.h>

bool copilot_bridge_run(const char *socket, struct planlatch_error *error);

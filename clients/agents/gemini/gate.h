/* A hook cannot approve a plan; only a policy rule can. A plain rule would also approve when the
 * hook crashes, so ours matches only plans that are named by a link in one private folder. Gemini
 * refuses a name that does not lead into the session's plans. To approve, we make such a link.
 *
 * It leads through /proc to a descriptor of this process, so it cannot outlive us. */
#pragma once

#include <stdbool.h>

#define GATE_FOLDER "planlatch-approved" /* in Gemini's folder */

struct gate {
    char *link; /* NULL while it is shut */
    int plan;
};

/* The rule, for a file of policies. Free it. */
char *gate_rule(const char *gemini_folder);

bool gate_open(struct gate *gate, const char *plan_file);
void gate_shut(struct gate *gate);

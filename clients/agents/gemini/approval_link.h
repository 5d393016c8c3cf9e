/* A hook cannot approve a plan; only a policy rule can. A plain rule would also approve when the
 * hook crashes, so ours matches only plans that are named by a link in one private folder. Gemini
 * refuses a name that does not lead into the session's plans. To approve, we make such a link.
 *
 * It leads to a descriptor of this process, so it cannot outlive us.
 *
 * Headless, Gemini's own rule approves every plan, into YOLO mode. Ours deny it instead, unless the
 * link's name says that the person was told of that mode. */
#pragma once

#include <stdbool.h>

#define APPROVAL_LINK_FOLDER "planlatch-approved" /* in Gemini's folder */

struct approval_link {
    char *path; /* NULL while there is none */
    int plan;
};

/* The rules, for a file of policies. Free it. */
char *approval_link_rules(const char *gemini_folder);

bool approval_link_make(struct approval_link *link, const char *plan_file, bool is_headless);
void approval_link_remove(struct approval_link *link);

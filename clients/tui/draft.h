/* A review in progress, kept in step with the daemon's copy. One that could not be saved stays in
 * the list, also after its plan is closed, until the daemon is back. */
#pragma once

#include "clients/base/buffer.h"
#include "clients/base/feed.h"

struct draft {
    char *request_id;
    json_t *body;          /* {feedback?, comments?, editedPlan?} */
    json_t *typed_comment; /* the one in `comments` that the input box is changing */
    json_int_t version;
    int64_t save_at; /* DEADLINE_NEVER when the daemon has all of it */
    struct draft *next;
};

/* Gives the plan's draft, up to date unless the daemon is away. The list owns it. */
struct draft *drafts_get(struct draft **drafts, struct feed *feed, const char *request_id);

/* Saves those that are due, or all. Gives when to call it again. */
int64_t drafts_save(struct draft *drafts, struct feed *feed, bool all);

/* Prints on stderr any draft that the daemon never got. */
void drafts_free(struct draft *drafts);

void draft_changed(struct draft *draft);
void draft_refresh(struct draft *draft, struct feed *feed);
void draft_replace(struct draft *draft, json_t *body); /* takes over the body */

/* An empty text removes the member. */
void draft_set_text(struct draft *draft, const char *member, struct planlatch_text text);
json_t *draft_add_comment(struct draft *draft, int start_line, int end_line);
void draft_remove_comment(struct draft *draft, const json_t *comment);
void draft_keep_only_edit(struct draft *draft);
bool draft_has_words(const struct draft *draft); /* feedback or comments */
bool draft_is_empty(const struct draft *draft);

/* All of it as plain text, for copying. */
char *draft_text(const struct draft *draft);

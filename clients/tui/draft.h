/* An answer in progress. It sends its changes, and daemon/inbox/drafts/merge.h joins them with
 * those of other windows. One that could not be saved stays in the list, also after its item is
 * closed, until the daemon is back. */
#pragma once

#include "clients/base/daemon/feed.h"
#include "clients/base/text/buffer.h"
#include "proto/items/comment.h"

#include <planlatch/plan.h>

struct draft {
    const char *purpose;   /* of one that has no item, and so is never saved; else NULL */
    json_t *item;          /* the record of its item, without the texts */
    json_t *body;          /* {feedback?, comments?, editedPlan?, choice?, texts?, read?} */
    json_t *base;          /* what the next change is made from */
    json_t *unconfirmed;   /* the params of a save that got no reply; NULL for none */
    json_t *typed_comment; /* the one in `comments` that the input box is changing */
    json_t *displaced;     /* edits that lost to another window's; NULL or empty for none */
    json_int_t version, serial;
    char writer[PLANLATCH_ID_SIZE];
    bool is_unsaved;
    struct planlatch_error failure; /* of the last save; its code is 0 for none */
    int64_t save_at; /* DEADLINE_NEVER once it is saved, or when its item has been deleted */
    struct draft *next;
};

/* drafts.c has these five. */

/* Gives the item's draft, up to date unless the daemon is away. The list owns it. */
struct draft *drafts_get(struct draft **drafts, struct feed *feed, const json_t *record);

/* Gives the draft for something that is no item, such as "a new agent". It lasts as the list does.
 */
struct draft *drafts_get_local(struct draft **drafts, const char *purpose);

enum drafts_choice {
    DRAFTS_DUE,
    DRAFTS_ALL,
};

/* Gives when to call it again. */
int64_t drafts_save(struct draft *drafts, struct feed *feed, enum drafts_choice which);

/* Prints on stderr any draft that the daemon never got. */
void drafts_free(struct draft *drafts);

/* Deletes the displaced edits for good. */
bool draft_drop_displaced(struct draft *draft, struct feed *feed, struct planlatch_error *error);

/* draft.c has the rest, which never calls the daemon. */

void draft_changed(struct draft *draft);
void draft_replace_new(struct draft *draft, json_t *body);

/* A deep copy of the body, without the marks of what has been read. It is equal for drafts that
 * would send the same. */
json_t *draft_copy(const struct draft *draft);

/* These borrow, and may give NULL for none. */
json_t *draft_comments(const struct draft *draft);
const json_t *draft_read_marks(const struct draft *draft);

/* The first of those, made if there is none. */
json_t *draft_comments_to_change(struct draft *draft);

/* Gives whether the file that has this mark now counts as read. */
bool draft_flip_read_mark(struct draft *draft, const char *mark);

/* Absent if there is none. */
struct planlatch_text draft_edit(const struct draft *draft);

/* A field is the index of a question's part, for the person's own words, or this. */
#define DRAFT_FEEDBACK (-1)

/* Empty if there is nothing. */
struct planlatch_text draft_field(const struct draft *draft, int field);
void draft_set_field(struct draft *draft, int field, struct planlatch_text text);

/* An empty text removes the member. */
void draft_set_text(struct draft *draft, const char *member, struct planlatch_text text);

/* It has no text yet. */
json_t *draft_add_comment(struct draft *draft, struct comment comment);
void draft_remove_comment(struct draft *draft, const json_t *comment);
void draft_keep_only_edit(struct draft *draft);
bool draft_has_feedback(const struct draft *draft);
bool draft_has_words(const struct draft *draft); /* feedback, comments or own words */
bool draft_is_empty(const struct draft *draft);

/* Makes the next save displace the edit that the daemon has, rather than replace it. */
void draft_keep_saved_edit(struct draft *draft);

/* Adds the comments and the edit of another draft, such as what has just been deleted. */
void draft_put_back(struct draft *draft, const json_t *part);

/* Takes out what the item's answer holds. Its reply may have been lost, or gone to another window.
 */
void draft_drop_sent(struct draft *draft, const json_t *sent);

/* The daemon moves what it has saved of a turn's draft to the session's next turn. This brings
 * along the words, comments and marks that it had not saved. */
void draft_hand_on(struct draft *draft, struct draft *next);

/* All of it as plain text, for copying. */
char *draft_text(const struct draft *draft);

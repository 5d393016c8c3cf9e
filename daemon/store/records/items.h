/* Reading and writing one item, with its long texts and its draft. */
#pragma once

#include "daemon/store/database.h"
#include "item.h"

/* In these five, a missing item is no failure: it has no record. A damaged one has only its seq. */
bool items_load(struct database *database, struct planlatch_text id, struct item *item);

/* The oldest pending item after `seq`. */
bool items_load_next_pending(struct database *database, int64_t seq, struct item *item);

/* The same for a turn whose reply awaits delivery. */
bool items_load_next_undelivered_turn(struct database *database, int64_t seq, struct item *item);

/* The latest item of the same session, subagent and kind as `like`. */
bool items_load_latest(struct database *database, const struct item *like, struct item *item);

/* The latest plan of the session that `origin` names, if that is pending or abandoned. The control
 * socket also finds the agent socket's. With no host, it finds none unless just one has such a
 * plan. */
bool items_load_open_plan(struct database *database, const json_t *origin, enum planlatch_via via,
                          struct item *item);

/* How an item ended that was dropped lately, or PLANLATCH_STATE_NONE. */
bool items_load_dropped_state(struct database *database, struct planlatch_text id,
                              enum planlatch_state *state);

/* Here a missing item is NOT_FOUND, and so is one that is damaged, or not `among` the kinds. */
bool items_require(struct database *database, struct planlatch_text id, enum kind among,
                   struct item *item);
bool items_fail_missing(struct database *database, struct planlatch_text id, enum kind among);

enum long_text {
    LONG_TEXT_CONTENT,
    LONG_TEXT_EDIT,
};

/* A JSON string, or JSON null when the item has no such text. A damaged one is NOT_FOUND. */
json_t *items_load_text(struct database *database, const struct item *item, enum long_text which);

/* The record with its long texts, all as of one moment. A missing item is an error. */
json_t *items_load_whole(struct database *database, struct planlatch_text id, enum kind among);

/* Gives the item its seq, which is no lower than the one it has. In the same commit it updates
 * `replaced`, and gives the item a first `draft`. Both may be NULL. */
bool items_add(struct database *database, struct item *item, struct planlatch_text content,
               struct item *replaced, json_t *draft);

/* `edit` is a JSON string, or NULL to keep the stored one. An item that `is_dropped` is deleted. On
 * a full disk, it uses the reserve. */
bool items_update(struct database *database, struct item *item, const json_t *edit);

/* Puts the agent's own copy in place of a stored text that differs. A failure is only logged. */
void items_repair_content(struct database *database, int64_t seq, struct planlatch_text content);

/* Ends a pending item that has no record left, so that it can be deleted. */
void items_abandon_damaged(struct database *database, int64_t seq, int64_t time);

/* With its texts and its draft. */
bool items_delete(struct database *database, int64_t seq);

/* A draft is stored as the result of draft.get. With none, or a damaged one, that has version 0. */
json_t *items_load_draft(struct database *database, struct planlatch_text id);
bool items_save_draft(struct database *database, int64_t seq, const json_t *saved);

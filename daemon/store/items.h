/* Reading and writing one item. */
#pragma once

#include "database.h"
#include "item.h"

struct session_key {
    struct planlatch_text agent, host, session_id, subagent_id;
    enum planlatch_via via;
};

/* In these four, a missing item is no failure: it has no record. A damaged one has only its seq. */
bool items_load(struct database *database, struct planlatch_text id, struct item *item,
                struct planlatch_error *error);

/* The oldest pending item after `seq`. */
bool items_load_next_pending(struct database *database, int64_t seq, struct item *item,
                             struct planlatch_error *error);
bool items_load_latest_plan(struct database *database, const struct session_key *session,
                            struct item *item, struct planlatch_error *error);

/* The session's latest plan, if that is pending or abandoned. The control socket also finds the
 * agent socket's. With no host in the key, it finds none unless just one host has such a plan. */
bool items_load_open_plan(struct database *database, const struct session_key *session,
                          struct item *item, struct planlatch_error *error);

/* Here a missing item is NOT_FOUND, and so is one that is damaged, or not `among` the kinds. */
bool items_require(struct database *database, struct planlatch_text id, enum kind among,
                   struct item *item, struct planlatch_error *error);
bool items_fail_missing(struct planlatch_text id, enum kind among, struct planlatch_error *error);

/* These give a JSON string, or JSON null when the item has no such text. A damaged one is
 * NOT_FOUND. */
json_t *items_load_content(struct database *database, const struct item *item,
                           struct planlatch_error *error);
json_t *items_load_edit(struct database *database, const struct item *item,
                        struct planlatch_error *error);

/* The record with its long texts, all as of one moment. A missing item is an error. */
json_t *items_load_whole(struct database *database, struct planlatch_text id, enum kind among,
                         struct planlatch_error *error);

/* Gives the item its seq. `replaced` may be NULL; otherwise it is updated in the same commit. */
bool items_add(struct database *database, struct item *item, struct planlatch_text content,
               struct item *replaced, struct planlatch_error *error);

/* `edit` may be absent, which leaves the stored one as it is. On a full disk, it uses the reserve.
 */
bool items_update(struct database *database, struct item *item, struct planlatch_text edit,
                  struct planlatch_error *error);

/* Puts the agent's own copy in place of a stored text that differs. */
bool items_mend_content(struct database *database, const struct item *item,
                        struct planlatch_text content, struct planlatch_error *error);

/* For an item that has no record left to tell. */
bool items_came_by_control(struct database *database, int64_t seq, bool *did,
                           struct planlatch_error *error);

/* Ends a pending item that has no record left, so that it can be deleted. */
bool items_abandon_damaged(struct database *database, int64_t seq, int64_t time,
                           struct planlatch_error *error);

/* With its texts and its draft, inside the caller's transaction. */
bool items_delete(struct database *database, int64_t seq, struct planlatch_error *error);

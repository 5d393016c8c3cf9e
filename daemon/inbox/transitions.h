/* The steps of an item's life, for the inbox's own files. */
#pragma once

#include "state.h"

/* `content` may be NULL. */
void inbox_announce_item(struct inbox *inbox, enum inbox_event event, struct item *item,
                         const json_t *content);
void inbox_announce_json(struct inbox *inbox, enum inbox_event event, enum kind kind,
                         const json_t *params);

/* From the table if it is pending, else from the store. */
bool inbox_load(struct inbox *inbox, struct planlatch_text id, struct item *item);
bool inbox_may_touch(enum planlatch_via caller, const struct item *item);

/* Reads `requestId`, and checks the types of `digest` and `nonce`. The second compares those two,
 * where given, with the item: they name the text and the asking that the person was shown. */
struct planlatch_text inbox_read_shown(struct fields *params);
bool inbox_check_shown(const struct item *item, struct fields *params);

void inbox_schedule(struct inbox *inbox, int64_t due);

/* Gives each of a pending item's waiters the result. WRITTEN if one of them has it already. */
enum delivery inbox_release_waiters(struct inbox *inbox, struct pending *pending, json_t *result);

/* True if the record changed. A failure is only logged: the agent has its answer. */
bool inbox_record_delivery(struct inbox *inbox, struct item *item);

/* Commits a change to an item that stays pending, and announces it. */
bool inbox_change_pending(struct inbox *inbox, struct pending *pending, struct item *item);

/* For an item that has become pending. */
void inbox_tell_session(struct inbox *inbox, struct pending *pending, const struct item *item,
                        struct moment now);

/* Every ending passes through here, once it is committed. `edit` may be NULL. */
void inbox_publish_ending(struct inbox *inbox, struct item *item, const json_t *edit,
                          struct moment now);

/* Commits an ending, and publishes it. */
bool inbox_end(struct inbox *inbox, struct item *item, enum planlatch_state state,
               const json_t *edit, struct moment now);

/* For an ending that cannot be committed now. The item takes no answer from here on. */
void inbox_end_at_next_tick(struct inbox *inbox, struct pending *pending, const struct item *ended,
                            struct moment now);

/* An agent gets its timeout, or its cancel, even when the store fails. The item stays in the table,
 * where nobody can answer it, until its ending is stored. */
void inbox_release_unstored(struct inbox *inbox, struct pending *pending, struct moment now);

/* Every change to what is stored, as a state machine with no socket, thread or clock: callers pass
 * the time.
 *
 * A change is committed before the table changes or a listener hears of it, so a failed call leaves
 * nothing to undo. Listeners must not call back into the inbox. A function that takes a call, and
 * inbox_tick, uses the database; the others may run while another thread has it. */
#pragma once

#include "state.h"

/* Items that the store has as pending stay so for the grace period, with no waiter. */
struct inbox *inbox_new(struct database *database, struct inbox_listener listener, int64_t grace_ms,
                        struct moment now);

/* Changes no item's state. Every waiter must have left. */
void inbox_free(struct inbox *inbox);

/* Takes the params of plan.request or item.ask. On success the waiter is the inbox's until it is
 * delivered, which may be at once, or leaves. */
bool inbox_request(struct inbox *inbox, const struct inbox_call *call, struct waiter *waiter);

/* An item that loses its last waiter can no longer be answered. The next tick records this, and
 * also a late delivery. */
void inbox_leave(struct inbox *inbox, struct waiter *waiter, struct moment now);
void inbox_mark_delivered(struct inbox *inbox, const char *id);

/* The stored copy of a pending item has been found damaged, so its agent must send it again. */
void inbox_recall_damaged(struct inbox *inbox, struct planlatch_text id, struct moment now);

/* Each gives the result of its method, or NULL. */
typedef json_t *inbox_method(struct inbox *inbox, const struct inbox_call *call);
inbox_method inbox_answer, inbox_attach, inbox_cancel, inbox_confirm, inbox_mark, inbox_save_draft,
    inbox_report_prompt, inbox_mark_prompts_seen;

/* Gives the result of session.report. It does not use the database. */
json_t *inbox_report_session(struct inbox *inbox, const struct inbox_call *call,
                             struct session_source source);

/* Deleting takes long, and so is done elsewhere. It never touches a pending item. */
void inbox_note_deleted(struct inbox *inbox, json_t *ids, const json_t *prompt_ids);

/* Does some of what is due. Call it again at `next_tick`, which may have passed. */
void inbox_tick(struct inbox *inbox, struct moment now);

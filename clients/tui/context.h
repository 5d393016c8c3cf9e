/* What every part of the terminal inbox shares. */
#pragma once

#include "clients/base/system/editor.h"
#include "draft.h"
#include "input.h"
#include "proto/items/kind.h"

struct context {
    const char *socket; /* the daemon's; NULL for the default */
    struct feed feed;
    struct draft *drafts;
    struct input input;
    struct styled notice;                /* shown until the next key */
    json_t *problems;                    /* as service_status_problems gives them */
    int64_t (*now)(void);                /* on the clock of deadline.h */
    struct planlatch_error read_failure; /* its code is 0 for none */
    int64_t retry_at;                    /* when to read everything again after that */
};

/* Calls a method that changes nothing. A failure that may pass becomes a notice, and a retry. */
json_t *context_read_new(struct context *context, const char *method, json_t *params,
                         struct planlatch_error *error);

/* The same for item.get. The daemon forgets most turns as they end, so for those it gives `known`,
 * the last that was heard of the item. That may be NULL. */
json_t *context_read_item(struct context *context, const char *id, const json_t *known,
                          struct planlatch_error *error);

/* Whether the feed has this very item as pending. */
bool context_is_pending(const struct context *context, const json_t *record);

/* These borrow from the feed, and give NULL for none. The first gives the session of any record,
 * and the second that session's most urgent pending item, of one kind or of KIND_ANY. */
json_t *context_session_of(const struct context *context, const json_t *record);
json_t *context_item_of(const struct context *context, const json_t *record, enum kind kind);

/* Moves the unsaved words of turns that have ended to their sessions' next. `typed_in` is left for
 * later, and may be NULL. */
void context_hand_on_drafts(struct context *context, const struct draft *typed_in);

/* Saves every draft now, rather than when it is due. */
void context_save_drafts(struct context *context);

/* The text is untrusted. */
void context_notice(struct context *context, enum tone tone, const char *text);

/* Shows at once, in place of the key hints, what the inbox is about to wait for. */
void context_show_wait(const char *text);

/* For an item that has just been answered from here. */
void context_notice_answered(struct context *context, const json_t *record);

/* Saves the drafts, and gives the terminal to $EDITOR. A failure becomes a notice. */
enum edit_result context_edit(struct context *context, struct planlatch_text text,
                              struct edit *edit);

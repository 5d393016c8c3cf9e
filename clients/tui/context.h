/* What every part of the terminal inbox shares. */
#pragma once

#include "clients/base/system/editor.h"
#include "draft.h"
#include "input.h"

struct context {
    struct feed feed;
    struct draft *drafts;
    struct input input;
    struct styled notice;                /* shown until the next key */
    int64_t (*now)(void);                /* on the clock of deadline.h */
    struct planlatch_error read_failure; /* its code is 0 for none */
    int64_t retry_at;                    /* when to read everything again after that */
};

/* Calls a method that changes nothing. A failure that may pass becomes a notice, and a retry. */
json_t *context_read_new(struct context *context, const char *method, json_t *params,
                         struct planlatch_error *error);

/* The same for item.get. */
json_t *context_read_item(struct context *context, const char *id, struct planlatch_error *error);

/* Saves every draft now, rather than when it is due. */
void context_save_drafts(struct context *context);

/* The text is untrusted. */
void context_notice(struct context *context, enum tone tone, const char *text);

/* For an item that has just been answered from here. */
void context_notice_answered(struct context *context, const json_t *record);

/* Saves the drafts, and gives the terminal to $EDITOR. A failure becomes a notice. */
enum edit_result context_edit(struct context *context, struct planlatch_text text,
                              struct edit *edit);

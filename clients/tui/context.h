/* What every part of the terminal inbox shares. */
#pragma once

#include "clients/base/editor.h"
#include "draft.h"
#include "input.h"

struct context {
    struct feed feed;
    struct draft *drafts;
    json_t *picks; /* what has been picked and typed for each question or permission prompt */
    struct input input;
    struct styled notice; /* shown until the next key */
};

/* `text` is untrusted. */
void context_notice(struct context *context, enum tone tone, const char *text);

/* For an item that has just been answered from here. */
void context_notice_answered(struct context *context, const json_t *record);

/* Gives the terminal to $EDITOR. A failure becomes a notice. */
enum edit_result context_edit(struct context *context, struct planlatch_text text,
                              struct edit *edit);

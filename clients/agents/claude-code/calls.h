/* How a hook that waits learns what became of its tool call, which Claude does not tell it. The
 * hooks that follow a call add a line to a private file, but only while some process reads it. */
#pragma once

#include "clients/agents/kit/line_tail.h"

#include <stdbool.h>

#define CALLS_TOLD_BYTES_MAX 200

struct calls {
    int fd; /* holds this process's locks, which a follower inherits; -1 if there is no file */
    struct line_tail lines;
    json_t *own; /* names the call that the hook is for */
};

/* Starts to read, and marks the session as having a hook that asks. It works, and learns nothing,
 * where the file cannot be made. */
void calls_join(struct calls *calls, const json_t *hook_event);
void calls_stop_asking(const struct calls *calls);
void calls_deinit(struct calls *calls);

/* Whether the session has a hook that asks, so that its wait is in the inbox. */
bool calls_are_asked(const json_t *hook_event);

/* For PostToolUse, PostToolUseFailure and PostToolBatch. */
void calls_note(const json_t *hook_event);

/* What has become of the call, once that is known; else NULL.
 *
 *   {ran: true, answers?}   `answers` is a question's, by the text of each part
 *   {told: [text]}          it did not run. The start of what the model was told of each call */
json_t *calls_next_outcome(struct calls *calls);

void calls_remove(const json_t *hook_event);

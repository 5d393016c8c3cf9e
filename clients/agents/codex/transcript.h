/* A thread's transcript has what the server does not say: a call's output, and all that happens
 * while there is no subscription. Without the shared server, that is every turn. */
#pragma once

#include "thread.h"

/* Follows the file that the event names, from its present end, unless it follows a better one. */
void codex_transcript_open(struct thread *thread, const json_t *event);

void codex_transcript_read(struct thread *thread);

/* Without the shared server, a dialog shows only as a call that has no output yet. */
void codex_transcript_expect_output(const struct thread *thread, const char *title);

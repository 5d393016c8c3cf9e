/* The hook transport: an agent starts a process for each event, gives it JSON on stdin, and reads
 * its reply from stdout. */
#pragma once

#include <planlatch/error.h>

/* It fails behind `planlatch acp`. */
json_t *hook_read_event(struct planlatch_error *error);

/* Prints the reply, unless it is NULL or empty. */
void hook_reply_new(json_t *reply);

/* A hosted Claude's turns. One lasts from an init frame to a result frame.
 *
 * A reply from the inbox is a user frame of our own. The host sees what follows from it, but not
 * the result, which it would take for that of its next prompt. Claude would fold such a prompt into
 * the running turn, so it is held until that has ended. */
#pragma once

#include "state.h"

void hosted_turns_init(struct relay *relay);

/* Before the session is freed. */
void hosted_turns_end(struct relay *relay);

/* Whether a line from Claude that starts so may have to be kept from the host. */
bool hosted_turns_may_hide(const struct relay *relay, struct planlatch_text head);

/* Whether a line from Claude may be a frame for the next function. */
bool hosted_turns_want(const struct relay *relay, struct planlatch_text line);

/* False to keep the frame from the host. */
bool hosted_turns_take_frame(struct relay *relay, const json_t *frame);

/* False if the host's line is held. */
bool hosted_turns_take_from_host(struct relay *relay, const json_t *frame,
                                 struct planlatch_text line);

/* For the end of the host's input. */
void hosted_turns_take_close(struct relay *relay);

/* What one hook of a session learns and a later one needs. A private file holds it:
 *
 *   mode      the last permission mode seen, other than plan mode
 *   prompt    the person's last prompt that passed the hooks, which has a file of its own
 *   turn      the id of the last turn, as Claude's `prompt_id`
 *   cwd       the folder of that turn
 *   finished  that turn has ended, and `message` is what Claude said last */
#pragma once

#include <planlatch/value.h>

/* Empty if there are none. */
json_t *notes_read(const json_t *hook_event);

/* Notes what the event shows. Most events show nothing new, and then nothing is written. */
void notes_take(const json_t *hook_event);

/* The transcript shows that the event's prompt has reached the model. */
void notes_accept_prompt(const json_t *hook_event);

/* Forgets the prompt that the hooks had yet to decide on, and gives it, or NULL. With a `text`, it
 * forgets only that one. */
json_t *notes_drop_prompt(const json_t *hook_event, struct planlatch_text text);

void notes_remove(const json_t *hook_event);

/* Puts into a call's params who asks, from where, and after which prompt. */
void notes_add_origin(json_t *params, const json_t *hook_event);

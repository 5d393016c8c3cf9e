/* What one hook of a session learns and a later one needs. A private file holds it:
 *
 *   mode      the last permission mode seen, other than plan mode
 *   prompt    the person's last prompt
 *   turn      the id of the last turn, as Claude's `prompt_id`
 *   cwd       the folder of that turn
 *   finished  that turn has ended, and `message` is what Claude said last */
#pragma once

#include <jansson.h>

/* Empty if there are none. */
json_t *notes_read(const json_t *hook_event);

/* Notes what the event shows. Most events show nothing new, and then nothing is written. */
void notes_take(const json_t *hook_event);

void notes_remove(const json_t *hook_event);

/* Puts into a call's params who asks, from where, and after which prompt. */
void notes_add_origin(json_t *params, const json_t *hook_event);

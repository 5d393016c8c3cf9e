/* Questions that the model asks in mid-turn, with request_user_input_async, and does not wait for.
 * Each is answered by a message that joins the turn, and the terminal forgets it at the turn's end.
 */
#pragma once

#include "clients/base/text/buffer.h"
#include "thread.h"

/* Of an agent's message, which may have none. */
void open_questions_take(struct thread *thread, const json_t *item);

/* `reply` is to a call that was made for that wait, which may be of another kind. */
void open_questions_take_call_result(struct wait *wait, const json_t *reply);

/* True if a user's message is an answer to some. */
bool open_questions_take_message(const struct thread *thread, struct planlatch_text text);

/* Ends them, and adds those that got no answer to the turn's message, unless that has them. */
void open_questions_take_turn_end(const struct thread *thread, struct buffer *message);

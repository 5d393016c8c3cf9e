/* Questions and permission prompts, of the thread and of its subagents. The server sends each to
 * every subscriber, and the first reply wins. Even an error would count as one, so a request that
 * we cannot ask about gets none.
 *
 * The server does not say whose reply it took. So an answer is applied only if the call's status,
 * or its output in the transcript, agrees with it. Where neither can be seen, it is unconfirmed. */
#pragma once

#include "thread.h"

void requests_take(struct thread *thread, const json_t *request);

/* `reply` is to a call that was made for that wait, which may be of another kind. */
void requests_take_call_result(struct wait *wait, const json_t *reply);

void requests_take_resolved(const struct thread *thread, const json_t *id);

/* That item has begun to run or has ended, or else was declined. */
void requests_take_status(const struct thread *thread, const json_t *item_id, bool was_declined);

/* What the transcript says that a call gave the model. */
void requests_take_output(const struct thread *thread, const json_t *payload);

/* Ends the waits of that thread. If its turn was unhindered, what was not declined still runs. */
void requests_take_turn_end(const struct thread *thread, const json_t *thread_id,
                            bool is_completed);

/* A command outlasts an interrupt, and may have printed nothing. So its answer waits for the server
 * to say which `commands` still run. */
void requests_take_commands(const struct thread *thread);

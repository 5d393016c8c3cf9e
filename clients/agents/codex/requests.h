/* Questions and permission prompts. The server sends each to every subscriber, and the first reply
 * wins. Even an error would count as one, so a request that we cannot ask about gets none.
 *
 * The server does not say whose reply it took. So an answer is applied only if the call's status,
 * or its output in the transcript, agrees with it. */
#pragma once

#include "thread.h"

void requests_take(struct thread *thread, const json_t *request);

/* False unless `reply` is to a call that was made for one of these. */
bool requests_take_call_result(const struct thread *thread, const json_t *reply);

void requests_take_resolved(const struct thread *thread, const json_t *id);

/* That item has begun to run or has ended, or else was declined. */
void requests_take_status(const struct thread *thread, const json_t *item_id, bool was_declined);

/* What the transcript says that a call gave the model. */
void requests_take_output(const struct thread *thread, const json_t *payload);

/* The turn has come to its end unhindered, so what was not declined still runs. */
void requests_take_completed_turn(const struct thread *thread);

/* Questions and permission prompts. The server sends each to every subscriber, and the first reply
 * wins. Even an error would count as one, so a request that we cannot ask about gets none. */
#pragma once

#include "thread.h"

void requests_take(struct thread *thread, const json_t *request);

/* Feedback has been taken in, so the replies that waited for that can go. A second copy of a reply
 * is ignored. */
void requests_take_steered(const struct thread *thread);

/* The server does not say whose reply it took. */
void requests_take_resolved(const struct thread *thread, const json_t *id);

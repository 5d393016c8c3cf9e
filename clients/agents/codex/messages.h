/* The messages that carry an answer to the model. Codex takes each as the user's, so a hook may
 * block it, and its turn may fail. The answer is applied once the model has replied to it. */
#pragma once

#include "thread.h"

/* The params of a call that gives the model `text` for this wait. It takes over `text`. */
json_t *messages_params_new(const struct wait *wait, json_t *text);

/* Whether that item of type userMessage is one of these. */
bool messages_take_user_item(const struct thread *thread, const json_t *item);

void messages_take_models_reply(const struct thread *thread);

/* Ends the waits of the messages that have had no reply, as not applied. */
void messages_fail(const struct thread *thread, const char *why);

/* What the shared server sends: notifications, requests, and replies to our calls. */
#pragma once

#include "thread.h"

/* The listener of a thread's connection. */
void codex_take_message(void *thread, const json_t *message);

/* A session's questions, forms and permission prompts: each is a wait that call_step.h decides on.
 */
#pragma once

#include "clients/agents/claude-code/state.h"

/* Takes a PermissionRequest or an Elicitation, and replies to its hook now or later. */
void calls_ask(struct claude *claude, struct hook_caller *hook, const json_t *event);

/* Shows any hook's input to the calls that wait. */
void calls_take_hook(const struct claude *claude, const json_t *event);

void calls_lose_hook(const struct claude *claude, const struct hook_caller *hook);
void calls_look(const struct claude *claude);
void calls_end(const struct claude *claude);

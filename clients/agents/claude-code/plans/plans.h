/* The plans of a session and of its subagents: each is a wait that plan_step.h decides on. */
#pragma once

#include "clients/agents/claude-code/state.h"

/* Takes any hook's input, and replies to the hook now or later. */
void plans_take_hook(struct claude *claude, struct hook_caller *hook, const json_t *event);

/* The queries of `planlatch run`, which asks the inbox by itself. */
bool plans_is_query_of_run(const json_t *event);
json_t *plans_answer_query(struct claude *claude, const json_t *event);

bool plans_need_transcript(const struct claude *claude);
void plans_take_rejection(const struct claude *claude, const json_t *call_id);

void plans_lose_hook(const struct claude *claude, const struct hook_caller *hook);
void plans_look(const struct claude *claude);
void plans_end(struct claude *claude);

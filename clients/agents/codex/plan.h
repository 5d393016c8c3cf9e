/* Codex has no request for a plan's approval. Its turn ends, and its terminal then offers to start
 * another. No client can close that dialog, and a stray Enter on it would approve. So the Stop hook
 * keeps the turn from ending, and each answer ends it in a way that opens no dialog:
 *
 *   approval    leave plan mode, let the hook go, and start a turn that says to implement it
 *   rejection   interrupt the turn, and start one with the feedback
 *   no answer   let the hook go; this alone opens the dialog */
#pragma once

#include "thread.h"

/* Holds the Stop hook if the turn has proposed a plan. */
void plan_take_stop(struct thread *thread, struct hook_caller *hook);
void plan_lose_hook(struct thread *thread);

/* `reply` answers a call of that method. */
void plan_take_reply(struct thread *thread, const char *method, const json_t *reply);

/* The stage is PLAN_STARTING afterwards if the answer is still on its way. */
void plan_take_turn_end(struct thread *thread, bool was_interrupted);

struct wait *plan_wait(const struct thread *thread);

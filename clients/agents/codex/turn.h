/* The course of a turn, whether the server tells it or the transcript does.
 *
 * The session works from a prompt on, or from the model's first step in a turn that no prompt
 * began. So /compact and a person's own shell command leave it as it was. An answer to a plan takes
 * a second turn of Codex's, and the session works on through both. Of the turns towards a goal,
 * only the last is news. */
#pragma once

#include "thread.h"

/* Says what the inbox can do to the session. */
void codex_turn_offer(const struct thread *thread);

/* Does nothing if that turn has begun already. */
void codex_turn_begin(struct thread *thread, const json_t *id);

/* `goal` is Codex's own, or NULL if there is none. */
void codex_turn_take_goal(struct thread *thread, const json_t *goal);

/* A hook has seen a prompt, which another may yet block. */
void codex_turn_take_prompt(struct thread *thread, const json_t *prompt);

/* A user's message has passed the hooks. */
void codex_turn_take_message(struct thread *thread, const json_t *client_id, const json_t *content);

/* The model has begun to say or do something. */
void codex_turn_take_step(struct thread *thread);

/* An agent's message, whole. */
void codex_turn_take_words(struct thread *thread, const json_t *item, const json_t *text);

/* Whether the end of the turn with that id is the end of this one. */
bool codex_turn_ends_with(const struct thread *thread, const json_t *id);

/* `error` is Codex's own, or NULL. */
void codex_turn_end(struct thread *thread, const json_t *id, bool was_interrupted,
                    const json_t *error);

/* False unless `reply` is to a call that was made here. */
bool codex_turn_take_call_result(struct thread *thread, const json_t *reply);

/* Tells the session of a turn that has ended, once nothing more is to be known of it, and of the
 * end of what that left running. */
void codex_turn_settle(struct thread *thread);

void codex_turn_forget(struct thread *thread);

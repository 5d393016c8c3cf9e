/* A reply starts a turn with no settings of its own, so the thread keeps its mode, model, approval
 * policy and sandbox. `turn/start` would join a turn that is under way without a word, so the
 * thread's status is read just before it. */
#pragma once

#include "thread.h"

void codex_reply_send(struct session *session, json_t *text);

/* False unless the server's `answer` is to a call that was made for a reply. */
bool codex_reply_take_call_result(struct thread *thread, const json_t *answer);

/* True if the user's message with that id is a reply. */
bool codex_reply_take_message(struct thread *thread, const json_t *client_id);

void codex_reply_take_turn_end(struct thread *thread);

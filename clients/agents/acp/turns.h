/* A conversation's turns. One lasts from a session/prompt to the agent's reply to that.
 *
 * A reply from the inbox is a session/prompt of our own. The editor is shown its text and all that
 * follows, but not the agent's reply, which it has not asked for. The agents differ on a second
 * prompt in mid-turn, so one from the editor is held until that turn has ended. */
#pragma once

#include "conversation.h"

struct turn_adapter turns_adapter(bool takes_replies);

/* For the editor's session/prompt. False if its line is held. */
bool turns_take_prompt(struct conversation *conversation, const json_t *request,
                       struct planlatch_text line);

/* For the editor's session/cancel, once that has been passed on. */
void turns_take_cancel(struct conversation *conversation);

/* For a session/update of the session's own. */
void turns_take_update(struct conversation *conversation, const json_t *update);

/* For the agent's reply to the prompt. False to keep it from the editor: the prompt was ours, or
 * the turn goes on with words that were waiting, and the editor is to see only its last reply. */
bool turns_take_end(struct conversation *conversation, const json_t *reply);

/* Before the session is freed. `is_lost` if nobody has closed the agent. */
void turns_close(struct conversation *conversation, bool is_lost);

/* One ACP session, and the pipes that it shares with the others. */
#pragma once

#include "clients/agents/kit/proxy.h"
#include "clients/agents/kit/session.h"

#define ACP_AGENT "acp"

/* The id of each request of our own to the agent. */
#define ACP_OWN_ID "planlatch"

struct pipes {
    struct proxy proxy;
    json_t *answered; /* the ids of the agent's requests whose reply from the editor is too late */
    bool can_steer;   /* the agent takes words in the middle of a turn, as Claude does */
};

/* The session's context is this. */
struct conversation {
    struct pipes *pipes;
    struct session *session;
    json_t *prompt_id;     /* of the editor's request that is running, or NULL */
    json_t *words;         /* for the model, at the first chance */
    bool is_cancelled;     /* by us, for a refusal */
    struct buffer message; /* the start of the agent's last message */
    bool has_spoken;       /* in this turn */
    LIST_ENTRY(conversation) link;
};

void acp_send_new(struct stream *stream, json_t *message);

/* Adds the session's id to `params`. A notification has no `id`. */
void conversation_call_new(const struct conversation *conversation, const json_t *id,
                           const char *method, json_t *params);

void conversation_begin_turn(struct conversation *conversation, const json_t *prompt_request);
void conversation_take_update(struct conversation *conversation, const json_t *update);

/* For the agent's reply to the prompt. False if the turn goes on, with words that were waiting. The
 * editor then sees one turn, and only its last reply. */
bool conversation_end_turn(struct conversation *conversation);

/* Takes NULL. They go at once where the agent can be steered. Otherwise it fetches them, as Qwen
 * does, or gets them when its turn has ended. */
void conversation_add_words_new(struct conversation *conversation, json_t *words);

/* One ACP session, and the pipes that it shares with the others. */
#pragma once

#include "clients/agents/kit/proxy/proxy.h"
#include "clients/agents/kit/session/session.h"

#define ACP_AGENT "acp"

/* The id of a request of our own to the agent is this, and then the session's id. */
#define ACP_OWN_ID "planlatch "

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
    json_t *calls;         /* what the agent has said of each call that has not ended, by its id */
    bool is_cancelled;     /* by us, for a refusal */
    struct buffer message; /* the start of the agent's last message */
    bool has_spoken;       /* the model, in this turn */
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
bool conversation_end_turn(struct conversation *conversation, const json_t *reply);

/* For an answer's feedback or notes, or NULL. They go at once where the agent can be steered.
 * Otherwise it fetches them, as Qwen does, or gets them when its turn has ended. */
void conversation_add_words_new(struct wait *wait, json_t *text);

/* Gives the text that waits to be sent, or NULL, and counts it as sent. */
json_t *conversation_take_words(struct conversation *conversation);

/* For the agent's reply to a request that steered it. */
void conversation_take_steered(struct conversation *conversation, const json_t *reply);

/* The words will not reach the model, so their answer is not applied. */
void conversation_drop_words(struct conversation *conversation, const char *why);

/* A request may leave out what earlier updates said of its call. This gives a copy with all. */
json_t *conversation_complete_request(const struct conversation *conversation,
                                      const json_t *request);

/* One ACP session, and the pipes that it shares with the others. */
#pragma once

#include "clients/agents/kit/proxy/proxy.h"
#include "clients/agents/kit/session/session.h"

#define ACP_AGENT "acp"

/* The id of a request of our own to the agent starts with this. */
#define ACP_OWN_ID "planlatch "

struct pipes {
    struct proxy proxy;
    json_t *answered; /* the ids of the agent's requests whose reply from the editor is too late */
    bool can_steer;   /* the agent takes words in the middle of a turn, as Claude does */
    struct turn_adapter turn_adapter;
};

/* The turn that is under way; see turns.h. */
struct acp_turn {
    json_t *prompt_id;     /* of the request that is running, or NULL */
    bool is_cancelled;     /* by us, for a refusal */
    bool is_stopped;       /* by a person, in the editor or the inbox */
    bool has_news;         /* the model has done something in it */
    bool has_spoken;       /* the same, since the last prompt or feedback */
    int64_t retry_at;      /* when a limit that it has met lifts, or 0 */
    struct buffer message; /* the agent's last */
    json_t *message_id;
    bool is_message_over; /* more text would begin another */
};

/* The session's context is this. */
struct conversation {
    struct pipes *pipes;
    struct session *session;
    struct acp_turn turn;
    json_t *held_prompts; /* the editor's lines that wait for the end of a reply's turn */
    json_t *calls;        /* what the agent has said of each call that has not ended, by its id */
    json_t *subagents;    /* has the id of each one's own session as a key */
    LIST_ENTRY(conversation) link;
};

void acp_send_new(struct stream *stream, json_t *message);

/* Adds the session's id to `params`. A notification has no `id`. */
void conversation_call_new(const struct conversation *conversation, const json_t *id,
                           const char *method, json_t *params);

/* The same for session/prompt, under the id of the turn's request. */
void conversation_prompt_new(const struct conversation *conversation, json_t *text);

/* For a tool_call or a tool_call_update. */
void conversation_take_call(struct conversation *conversation, const json_t *update);

/* Makes it the session's activity. */
void conversation_show_call(const struct conversation *conversation, const json_t *call);

/* The name of a call's tool; NULL if the agent gives none. */
const char *conversation_tool_of(const json_t *call);

/* For an answer's feedback or notes, or NULL. They go at once where the agent can be steered.
 * Otherwise it fetches them, as Qwen does, or gets them when its turn has ended. */
void conversation_add_words_new(struct wait *wait, json_t *text);

/* Gives the text that waits to be sent, or NULL, and counts it as sent. */
json_t *conversation_take_words(struct conversation *conversation);

/* The model gets an approval's words only once the approved call has ended. */
bool conversation_words_await_call(const struct conversation *conversation);

/* For the agent's reply to a request that steered it. */
void conversation_take_steered(struct conversation *conversation, const json_t *reply);

/* The words will not reach the model, so their answer is not applied. */
void conversation_drop_words(struct conversation *conversation, const char *why);

/* The agent has replied to a prompt, so no call will show the effect of an answer any more. */
void conversation_end_calls(struct conversation *conversation);

/* A request may leave out what earlier updates said of its call. This gives a copy with all. */
json_t *conversation_complete_request(const struct conversation *conversation,
                                      const json_t *request);

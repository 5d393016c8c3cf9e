/* Qwen's dialogs. Each is a request in the channel, and the first answer wins. An answer there is a
 * bare yes or no, so any words go after it: as a prompt, or from a hook beside an approval. */
#pragma once

#include "channel.h"
#include "clients/agents/kit/session.h"

#define QWEN_AGENT "qwen"
#define QWEN_PLAN_TOOL "exit_plan_mode"

/* The session's context is this. */
struct requests {
    struct session *session; /* NULL until the first prompt */
    struct channel channel;
    json_t *notes;       /* for the PostToolUse hook of the plan that was just approved */
    bool prompt_is_ours; /* the next one carries an answer */
    int64_t last_asked_at;
};

/* Takes in the channel's new events. */
void requests_follow(struct requests *requests);

/* A hook may show how a dialog ended before the channel does: the plan's tool has run, or the turn
 * is over. */
void requests_settle(struct requests *requests, bool is_yes);

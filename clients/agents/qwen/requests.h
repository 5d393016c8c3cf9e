/* Qwen's dialogs. Each is a request in the dual output, and the first answer wins. An answer there
 * is a bare yes or no, so any words go after it: as a prompt, or from a hook beside an approval. */
#pragma once

#include "clients/agents/kit/session/session.h"
#include "dual_output.h"

#define QWEN_AGENT "qwen"
#define QWEN_PLAN_TOOL "exit_plan_mode"

/* The session's context is this. */
struct requests {
    struct session *session; /* NULL until the first prompt */
    struct dual_output output;
    int64_t last_asked_at;
};

/* An event of the dual output. */
void requests_take_event(struct requests *requests, const json_t *event);

/* Qwen is about to call its model: with a prompt, or with tools' results if that is empty. True if
 * the prompt is the words of an answer. */
bool requests_take_prompt(struct requests *requests, struct planlatch_text prompt);

/* The model has replied, so no hook has blocked the last prompt. */
void requests_take_reply(struct requests *requests);

/* The plan's tool has run. Gives what its PostToolUse hook is to print, or NULL. */
json_t *requests_take_plan_result(struct requests *requests, const json_t *event);

/* The turn is over, which a hook may show before the dual output does. True if words will start
 * another. */
bool requests_end_turn(struct requests *requests);

/* A plan or a question, which waits in a BeforeTool hook. Gemini shows no dialog until that ends.
 */
#pragma once

#include "approval_link.h"
#include "clients/agents/kit/hooks/machine.h"

#define GEMINI_AGENT "gemini"
#define GEMINI_PLAN_TOOL "exit_plan_mode"
#define GEMINI_QUESTION_TOOL "ask_user"

#define GEMINI_NO_ANSWER "Nobody has approved the plan: planlatch got no answer from a person."

/* The hook adds this member to its event, from its environment. */
#define GEMINI_PLANS_FOLDER "plans_folder"

/* Gemini asks one thing at a time. The session's context is this. */
struct held_call {
    struct session *session;
    struct hook_caller *hook; /* NULL once it has its reply */
    struct approval_link link;
    bool is_headless; /* `gemini -p`, which has no dialog and approves by itself */
};

struct wait *held_call_wait(const struct held_call *call);

void held_call_begin(struct held_call *call, struct hook_caller *hook, const json_t *event);

/* The tool has run. Gives what the AfterTool hook is to print, or NULL. */
json_t *held_call_end(struct held_call *call, const json_t *event);

/* Gemini has recorded this error, which may be NULL. One with a refusal's words is its proof. */
void held_call_take_error(const struct held_call *call, const char *error);

/* The reply that ends the turn. */
json_t *held_call_stop(const char *reason);

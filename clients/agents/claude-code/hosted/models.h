/* Which model a hosted Claude runs on: the planning model in plan mode, else the session's own. */
#pragma once

#include "clients/agents/kit/proxy/stream.h"

struct models {
    const char *plan_model; /* NULL when there is none, and then nothing is ever switched */
    char *session_model;    /* NULL for Claude's default */
    bool planning;          /* Claude is in plan mode */
    bool switched;          /* and has been told to use the planning model */
    unsigned requests, replies;
    json_t *held_back; /* a frame for Claude, once it has replied to every request */
};

/* The ids of our own control requests start with this. Their replies are not for the host. */
#define MODELS_REQUEST_PREFIX "planlatch-"

/* Reads --model and --permission-mode from Claude's command line. */
struct models models_of(const char *plan_model, char **command);
void models_deinit(struct models *models);
void models_set_session(struct models *models, struct planlatch_text model);

/* Tells Claude to change model, if `planning` calls for another than it has. */
void models_apply(struct models *models, struct stream *to_claude);

/* Sends a frame once any change of model is done. Claude checks a model before it changes to it,
 * and meanwhile holds back prompts but not approvals. */
void models_send_after_new(struct models *models, struct stream *to_claude, json_t *frame);

/* True if this is the reply to one of our own requests. */
bool models_take_reply(struct models *models, struct stream *to_claude, const json_t *reply);

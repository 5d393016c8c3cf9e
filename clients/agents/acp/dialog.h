/* A request of the agent's that the editor shows as a dialog. The inbox has it too, and the first
 * answer wins. A wait's key is the request's id, and its `request` is the params.
 *
 * An option is always chosen by its id. Its kind says too little: "allow_once" may restore a mode
 * in which nothing asks. */
#pragma once

#include "conversation.h"

/* These fill in what the wait needs to be an item, where it can be one. The first two give false
 * if it is not of their kind. */
bool plan_describe(json_t *request, const json_t *cwd, struct wait_setup *setup);
bool question_describe(const json_t *request, struct wait_setup *setup);
void tool_describe(const json_t *request, const json_t *cwd, struct wait_setup *setup);

/* The option with the first of these ids that the request has, or NULL. The list ends with NULL. */
const json_t *dialog_option(const json_t *request, const char *const *ids);

/* The result that picks it. */
json_t *dialog_pick(const json_t *option);

/* Answers the agent in the editor's place, and asks the editor to close its dialog. */
void dialog_reply_new(const struct wait *wait, json_t *result);

/* Cancels the turn, which is the one way to get feedback to every agent. */
void dialog_refuse(struct wait *wait);

/* After session/cancel, no dialog may be approved any more: of that subagent's session, or with
 * NULL of anyone's. */
void dialog_cancel_all(struct conversation *conversation, const json_t *subagent);

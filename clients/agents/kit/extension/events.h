/* The session machine for an agent that loads an extension. session.mjs is the extension's side,
 * and the two exchange one JSON object a line.
 *
 * From the extension, by `event`:
 *   start    {agent, sessionId, instance?, cwd, process?, offers?}  first. With no `offers`, turns
 *            leave no item. They are {whyNoReply?, isHeadless?, headlessWith?: the agent's options}
 *   exit     a person has closed the session. If the input ends without this, the agent has died
 *   folder   {cwd}
 *   prompt   {text, subagent?}  a user's message has passed the agent's hooks
 *   blocked  {text, reason, eventId}  one has not
 *   work     a turn is under way
 *   call     {id, tool, input}, and called {id}: a tool begins and ends
 *   retry    {attempt?, nextAt?, error?}
 *   said     {text}  the agent's last message so far
 *   rest     {outcome, serial, error?, leftRunning?, isSequel?}  the turn is over
 *   arrived  {failure?}  the reply to `message`
 *   wait     {key, title?, params?, claim?, holds?, outageMs?}  as in wait_setup
 *   end      {key, elsewhere?}  the agent waits no more
 *   text     {key, text}  the reply to `read`
 *   effect   {key, effect | failure}  the reply to `answer`: "applied", "late" or "changed"
 *   words    {key, message?, subagent?}  as wait_expect_reply_new
 *   reply    {subagent?}  a model has replied
 *   silence  {why, subagent?, only?}  it will not, to words that were "sent" or "taken"
 *   ping
 *
 * To the extension:
 *   {key, read: true}       which text would the agent act on?
 *   {key, answer, words...} put this item's result to the agent
 *   {key, failure?}         the item is over
 *   {message, serial}       the person's reply to the turn that ended with that serial
 *   {stop: true}
 *   {}                      the reply to a ping */
#pragma once

#include "clients/agents/kit/session/session.h"

/* Start with the first three members. */
struct extension {
    uv_loop_t *loop;
    const char *socket;
    void (*send_new)(json_t *line);
    struct session *session;
    struct turn_adapter turns;
    json_t *start, *last_message;
    json_t *rest;      /* the last such line */
    bool rest_is_held; /* an answer that is being put to the agent may yet make it go on */
    bool has_exited;
};

/* False for a line that makes no sense. */
bool extension_take(struct extension *extension, const json_t *line, struct planlatch_error *error);

/* Ends the session. An answer whose effect is not known yet is marked as not applied. */
void extension_end(struct extension *extension);

/* The app server that Codex's terminals share: JSON-RPC in WebSocket frames.
 *
 * It tells every client of every thread's status, subscribes them all to each new subagent, and
 * closes no thread that has a subscriber. So an idle session holds no connection. */
#pragma once

#include "thread.h"

/* The params of `initialize`. Without the first capability, a change of mode is refused. */
#define CODEX_INITIALIZE                                                                           \
    "{\"clientInfo\":{\"name\":\"planlatch\",\"version\":\"" PLANLATCH_VERSION "\"},"              \
    "\"capabilities\":{\"experimentalApi\":true,\"optOutNotificationMethods\":["                   \
    "\"item/agentMessage/delta\",\"item/plan/delta\",\"item/reasoning/textDelta\","                \
    "\"item/reasoning/summaryTextDelta\",\"turn/diff/updated\"]}}"

/* NULL unless the agent's process is the shared server. A terminal may run its thread by itself. */
struct websocket *app_server_connect(struct thread *thread);

/* Connects if need be. False if that fails. */
bool app_server_join(struct thread *thread);
void app_server_leave(struct thread *thread);

/* Each of these takes over `params`, which may be NULL, and adds a `threadId` if they have none. */
void app_server_call_as_new(const struct thread *thread, const char *id, const char *method,
                            json_t *params);

/* The reply's id is the method's name. */
void app_server_call_new(const struct thread *thread, const char *method, json_t *params);

/* The reply's id names the wait. */
void app_server_call_for_new(const struct wait *wait, const char *method, json_t *params);

/* NULL unless `reply` is to such a call, and its wait is still there. */
struct wait *app_server_caller(const struct thread *thread, const json_t *reply);

/* Subscribes to that thread. The server then repeats the requests that wait there. */
void app_server_resume(const struct thread *thread, const char *call_id, const char *thread_id);

/* The same for the session's own thread, unless that has been done. */
void app_server_subscribe(struct thread *thread);
#define CALL_SUBSCRIBE "subscribe"

/* Whether a reply to app_server_resume says that a turn is under way. */
bool app_server_says_active(const json_t *reply);

/* The server's reason for refusing a call; NULL if it has not. */
const char *app_server_refusal(const json_t *reply);

/* The id of each message that carries a reply, or an answer's words, starts with this. */
#define CODEX_OWN_MESSAGE "planlatch-"

/* The params of a call that gives the model `text`, as a user's message with that id. */
json_t *app_server_input_new(json_t *id, json_t *text);

/* The same for the words of this wait's answer. */
json_t *app_server_message_new(struct wait *wait, json_t *text);

/* The app server that Codex's terminals share: JSON-RPC in WebSocket frames. */
#pragma once

#include "thread.h"

/* The params of `initialize`. Without the capability, a change of mode is refused. */
#define CODEX_INITIALIZE                                                                           \
    "{\"clientInfo\":{\"name\":\"planlatch\",\"version\":\"" PLANLATCH_VERSION "\"},"              \
    "\"capabilities\":{\"experimentalApi\":true}}"

/* NULL unless that process is the shared server. A terminal may run its thread by itself. */
struct websocket *app_server_join(struct thread *thread, pid_t process,
                                  websocket_listener *listener);

/* Adds the thread's id to `params`, which may be NULL. The reply's id is the method's name. */
void app_server_call_new(const struct thread *thread, const char *method, json_t *params);

/* The id of each message that carries an answer's words starts with this. */
#define CODEX_OWN_MESSAGE "planlatch-"

/* The params of a call that gives the model `text` for this wait, as a user's message. */
json_t *app_server_message_new(struct wait *wait, json_t *text);

/* A WebSocket client on a Unix socket, whose messages are JSON. */
#pragma once

#include <jansson.h>
#include <uv.h>

/* `message` is NULL once the connection has ended; only then may the listener free it. */
typedef void websocket_listener(void *context, const json_t *message);

struct websocket;

/* Takes over `fd`, which is connected. NULL if the other side does not agree within 2 s. */
struct websocket *websocket_open(uv_loop_t *loop, int fd, websocket_listener *listener,
                                 void *context);

/* Both take NULL. */
void websocket_free(struct websocket *socket);
void websocket_send_new(struct websocket *socket, json_t *message);

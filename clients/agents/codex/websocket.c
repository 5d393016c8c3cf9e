#include "websocket.h"

#include "clients/agents/kit/items/json_text.h"
#include "clients/base/system/fd_watch.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <wslay/wslay.h>

#define HANDSHAKE_MS 2000
#define HEADERS_BYTES_MAX 8192
#define MESSAGE_BYTES_MAX ((size_t)64 << 20)

struct websocket {
    int fd;
    struct fd_watch *watch;
    wslay_event_context_ptr frames;
    websocket_listener *listener;
    void *context;
};

/* The key guards against caching proxies, and a Unix socket has none. */
static bool shake_hands(int fd) {
    static const char request[] = "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                                  "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                  "Sec-WebSocket-Key: cGxhbmxhdGNoLWNsaWVudA==\r\n\r\n";
    static const char agreed[] = "HTTP/1.1 101", end[] = "\r\n\r\n";
    if (send(fd, request, strlen(request), MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
        return false;
    /* A byte at a time, since frames may follow. */
    char reply[HEADERS_BYTES_MAX];
    size_t length = 0;
    while (length < strlen(agreed) || memcmp(reply + length - strlen(end), end, strlen(end)) != 0)
        if (length == sizeof reply || poll(&(struct pollfd){fd, POLLIN, 0}, 1, HANDSHAKE_MS) <= 0 ||
            read(fd, reply + length++, 1) != 1)
            return false;
    return memcmp(reply, agreed, strlen(agreed)) == 0;
}

static ssize_t checked(wslay_event_context_ptr frames, ssize_t count) {
    if (count > 0)
        return count;
    wslay_event_set_error(frames, count < 0 && errno == EAGAIN ? WSLAY_ERR_WOULDBLOCK
                                                               : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t receive_bytes(wslay_event_context_ptr frames, uint8_t *bytes, size_t size, int flags,
                             void *context) {
    (void)flags;
    const struct websocket *socket = context;
    return checked(frames, recv(socket->fd, bytes, size, MSG_DONTWAIT));
}

static ssize_t send_bytes(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size,
                          int flags, void *context) {
    (void)flags;
    const struct websocket *socket = context;
    return checked(frames, send(socket->fd, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL));
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context) {
    (void)frames, (void)context;
    return uv_random(NULL, NULL, mask, size, 0, NULL) < 0 ? -1 : 0;
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *frame, void *context) {
    (void)frames;
    const struct websocket *socket = context;
    if (frame->opcode != WSLAY_TEXT_FRAME)
        return;
    json_auto_t *message =
        json_text_parse((struct planlatch_text){(const char *)frame->msg, frame->msg_length}, NULL);
    if (message)
        socket->listener(socket->context, message);
}

static void watch(struct websocket *socket) {
    fd_watch_set(socket->watch, POLLIN | (wslay_event_want_write(socket->frames) ? POLLOUT : 0));
}

static void on_ready(void *context) {
    struct websocket *socket = context;
    if (wslay_event_recv(socket->frames) == 0 && wslay_event_send(socket->frames) == 0 &&
        wslay_event_want_read(socket->frames))
        watch(socket);
    else
        socket->listener(socket->context, NULL);
}

struct websocket *websocket_open(uv_loop_t *loop, int fd, websocket_listener *listener,
                                 void *context) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = receive_bytes,
                                                           .send_callback = send_bytes,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = on_message};
    struct websocket *socket = alloc_zeroed(1, sizeof *socket);
    *socket = (struct websocket){.fd = fd, .listener = listener, .context = context};
    if (!shake_hands(fd) || wslay_event_context_client_init(&socket->frames, &callbacks, socket)) {
        websocket_free(socket);
        return NULL;
    }
    wslay_event_config_set_max_recv_msg_length(socket->frames, MESSAGE_BYTES_MAX);
    socket->watch = fd_watch_new(loop, fd, on_ready, socket);
    watch(socket);
    return socket;
}

void websocket_free(struct websocket *socket) {
    if (!socket)
        return;
    fd_watch_free(socket->watch);
    wslay_event_context_free(socket->frames);
    close(socket->fd);
    free(socket);
}

void websocket_send_new(struct websocket *socket, json_t *message) {
    AUTO_FREE char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!socket || !text)
        return;
    wslay_event_queue_msg(
        socket->frames, &(struct wslay_event_msg){WSLAY_TEXT_FRAME, (uint8_t *)text, strlen(text)});
    watch(socket);
}

#include "json_socket.h"

#include "proto/support/alloc.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

bool json_socket_send(int fd, const json_t *json) {
    size_t length;
    AUTO_FREE char *line = alloc_check(planlatch_message_dump(json, &length));
    return send(fd, line, length, MSG_NOSIGNAL) == (ssize_t)length;
}

void json_socket_send_blank(int fd) {
    send(fd, "\n", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool json_socket_receive(int fd, struct planlatch_framer *lines, json_t **json) {
    char bytes[1 << 16], *line;
    size_t length;
    ssize_t count = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && errno == EAGAIN;
    if (planlatch_framer_feed(lines, bytes, (size_t)count) &&
        planlatch_framer_next(lines, &line, &length) == PLANLATCH_FRAME_LINE)
        *json = planlatch_json_parse(line, length, 0, NULL);
    return true;
}

json_t *json_socket_await(int fd) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer lines = {0};
    json_t *json = NULL;
    do
        poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1);
    while (json_socket_receive(fd, &lines, &json) && !json);
    return json;
}

/* Lines of JSON on a socket between two of our own processes. */
#pragma once

#include <planlatch/framing.h>

/* False if the other side has gone, or has read nothing for too long. */
bool json_socket_send(int fd, const json_t *json);
/* A sign of life. It never blocks. */
void json_socket_send_blank(int fd);

/* Reads once, and sets `json` if that completes a line. False at the end. */
bool json_socket_receive(int fd, struct planlatch_framer *lines, json_t **json);
/* Waits for the other side's one line. NULL if that side has gone. */
json_t *json_socket_await(int fd);

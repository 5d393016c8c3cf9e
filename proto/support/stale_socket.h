/* The file that a Unix socket leaves behind when its server is killed. */
#pragma once

#include <planlatch/error.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Makes way for bind. It fails for any other file, and for a socket in use, whose likely server
 * `rival` names. */
bool stale_socket_remove(const struct sockaddr_un *address, const char *rival,
                         struct planlatch_error *error);

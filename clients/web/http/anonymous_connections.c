#include "anonymous_connections.h"

#include "proto/support/alloc.h"

#include <sys/socket.h>
#include <utlist.h>

#define STRANGERS_MAX 128

struct stranger {
    int fd;
    struct stranger *prev, *next; /* `prev` is NULL once it is off the list */
};

static void unlist(struct strangers *strangers, struct stranger *stranger) {
    if (!stranger->prev)
        return;
    DL_DELETE(strangers->all, stranger);
    stranger->prev = NULL;
    strangers->count--;
}

void strangers_on_connection(void *context, struct MHD_Connection *connection, void **own,
                             enum MHD_ConnectionNotificationCode event) {
    struct strangers *strangers = context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        unlist(strangers, *own);
        free(*own);
        return;
    }
    if (strangers->count == STRANGERS_MAX) {
        shutdown(strangers->all->fd, SHUT_RDWR);
        unlist(strangers, strangers->all);
    }
    struct stranger *stranger = *own = alloc_zeroed(1, sizeof *stranger);
    stranger->fd =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    DL_APPEND(strangers->all, stranger);
    strangers->count++;
}

void strangers_admit(struct strangers *strangers, struct MHD_Connection *connection) {
    unlist(strangers,
           MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
}

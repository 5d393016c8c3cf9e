#include "anonymous_connections.h"

#include <pthread.h>
#include <string.h>
#include <sys/socket.h>

#define ANONYMOUS_MAX 128

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int sockets[ANONYMOUS_MAX]; /* oldest first */
static size_t count;

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void remove_at(size_t index) {
    memmove(&sockets[index], &sockets[index + 1], (--count - index) * sizeof *sockets);
}

void anonymous_remove(struct MHD_Connection *connection) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++)
        if (sockets[i] == socket_of(connection))
            remove_at(i);
    pthread_mutex_unlock(&lock);
}

void anonymous_on_connection(void *unused, struct MHD_Connection *connection, void **own,
                             enum MHD_ConnectionNotificationCode event) {
    (void)unused, (void)own;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        anonymous_remove(connection);
        return;
    }
    pthread_mutex_lock(&lock);
    if (count == ANONYMOUS_MAX) {
        shutdown(sockets[0], SHUT_RDWR);
        remove_at(0);
    }
    sockets[count++] = socket_of(connection);
    pthread_mutex_unlock(&lock);
}

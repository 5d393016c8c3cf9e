#include "service_manager.h"

#include "cleanup.h"
#include "linux.h"

#include <fcntl.h>
#include <planlatch/paths.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>

static uint64_t number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : 0;
}

int service_take_sockets(void) {
    uint64_t given = number_in("LISTEN_PID") == (uint64_t)getpid() ? number_in("LISTEN_FDS") : 0;
    unsetenv("LISTEN_PID");
    unsetenv("LISTEN_FDS");
    unsetenv("LISTEN_FDNAMES");
    int count = 0;
    while ((uint64_t)count < given && fcntl(SERVICE_FIRST_SOCKET + count, F_SETFD, FD_CLOEXEC) == 0)
        count++;
    return count;
}

bool service_notify(const char *format, ...) {
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address;
    socklen_t length = sizeof address;
    if (path && path[0] == '@')
        length = linux_abstract_address(path + 1, &address);
    else if (!path || path[0] != '/' || !planlatch_socket_address(&address, path, NULL))
        return false;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A further line would be a further command. */
    line[strcspn(line, "\n")] = '\0';
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return sendto(fd, line, strlen(line), MSG_NOSIGNAL, (struct sockaddr *)&address, length) >= 0;
}

uint64_t service_watchdog_us(void) {
    bool is_ours = !getenv("WATCHDOG_PID") || number_in("WATCHDOG_PID") == (uint64_t)getpid();
    return is_ours ? number_in("WATCHDOG_USEC") : 0;
}

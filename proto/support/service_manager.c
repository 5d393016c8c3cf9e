#include "service_manager.h"

#include "cleanup.h"
#include "linux.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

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
    if (!path)
        return false;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A further line would be a further command. */
    line[strcspn(line, "\n")] = '\0';
    return linux_send_datagram(path, line);
}

uint64_t service_watchdog_us(void) {
    bool is_ours = !getenv("WATCHDOG_PID") || number_in("WATCHDOG_PID") == (uint64_t)getpid();
    return is_ours ? number_in("WATCHDOG_USEC") : 0;
}

/* What a service and systemd tell each other, as sd_listen_fds(3), sd_notify(3) and
 * sd_watchdog_enabled(3) describe it. With no service manager these do nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SERVICE_FIRST_SOCKET 3

/* How many descriptors this process was handed, from SERVICE_FIRST_SOCKET on. Call it once. */
int service_take_sockets(void);

/* Sends a line such as "READY=1". Gives whether a manager took it. */
bool service_notify(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Within how long each "WATCHDOG=1" must follow the last; 0 if none is wanted. */
uint64_t service_watchdog_us(void);

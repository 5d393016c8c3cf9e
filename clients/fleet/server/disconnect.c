#include "disconnect.h"

#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#define DESCRIPTORS 1024 /* a new one gets the lowest free number, and the process has about 20 */

static bool is_inherited[DESCRIPTORS];
static timer_t call_timer, signal_timer;
static struct {
    void (*handler)(int);
    int64_t ms;
} signals[NSIG];

static bool is_tcp(int fd) {
    int protocol;
    return getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){sizeof protocol}) == 0 &&
           protocol == IPPROTO_TCP;
}

void disconnect_now(void) {
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        if (!is_inherited[fd] && is_tcp(fd))
            shutdown(fd, SHUT_RDWR);
}

static void on_alarm(int number) {
    (void)number;
    int saved = errno;
    disconnect_now();
    errno = saved;
}

bool disconnect_init(struct planlatch_error *error) {
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        is_inherited[fd] = is_tcp(fd);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGALRM};
    return (timer_create(CLOCK_MONOTONIC, &event, &call_timer) == 0 &&
            timer_create(CLOCK_MONOTONIC, &event, &signal_timer) == 0) ||
           planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot make a timer: %s",
                          strerror(errno));
}

static void set_timer(timer_t timer, int64_t ms) {
    struct itimerspec due = {.it_value = {.tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000}};
    timer_settime(timer, 0, &due, NULL);
}

void disconnect_in(int64_t ms) {
    set_timer(call_timer, ms);
}

static void on_signal(int number) {
    set_timer(signal_timer, signals[number].ms);
    signals[number].handler(number);
}

void disconnect_after_signal(int number, int64_t ms) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    signals[number].handler = action.sa_handler;
    signals[number].ms = ms;
    action.sa_handler = on_signal;
    sigaction(number, &action, NULL);
}

/* Every call that only Linux or its C library has. Another system needs another linux.c.
 *
 * These fail as the calls behind them do: with -1 or false, and errno. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Milliseconds on a clock that cannot be set, and runs on while the machine sleeps. */
int64_t linux_uptime_ms(void);

/* Who is at the other end of a Unix socket. The uid is -1 if that is unknown. */
struct socket_peer {
    pid_t pid;
    uid_t uid;
};
struct socket_peer linux_socket_peer(int fd);

/* An address that is no file, and so goes with its socket. Gives its length. */
socklen_t linux_abstract_address(const char *name, struct sockaddr_un *address);

/* A descriptor that is readable when a socket in it has been closed fully, not just half. */
int linux_hangups_open(void);
bool linux_hangups_add(int hangups, int fd, void *owner);
void linux_hangups_take(int hangups, void (*hung_up)(void *owner));

/* A descriptor that is readable when one of these signals, which must be blocked, has come. */
int linux_signals_open(const sigset_t *signals);

/* Gives the signal's number, or 0. */
int linux_signals_take(int fd, bool *is_from_terminal);

void linux_die_with_parent(void);

/* Takes room on the disk for part of a file. Only with `extends` does the file get longer. */
bool linux_allocate(int fd, off_t start, off_t length, bool extends);

/* Reads what is in a pipe now, and leaves it there. */
ssize_t linux_peek_pipe(int fd, char *bytes, size_t size);

/* A descriptor that only holds on to a file, and needs no right to read it. */
int linux_open_handle(const char *path);

/* The path of what the kernel tells of a process, such as "cwd" or "fd/0". Free it. */
char *linux_process_file(pid_t process, const char *name);
void linux_each_process(void (*visit)(pid_t process, void *context), void *context);

struct process_status {
    pid_t pid, parent, session;
    int terminal;       /* its controlling one; 0 for none */
    int64_t start_time; /* with the pid, this names one process */
    bool has_ended, is_suspended, ignores_suspend;
    char name[16];
};

/* Leaves `status` as it was if there is no such process. */
bool linux_process_status(pid_t process, struct process_status *status);

/* A descriptor that is readable once the process has ended. It fails with ESRCH if that has
 * happened already, and otherwise where the kernel is too old or a sandbox forbids it. */
int linux_process_end_open(pid_t process);

/* A variable of the environment that it started with, or NULL. Free it. */
char *linux_process_variable(pid_t process, const char *name);

/* Differs between containers whose pids mean different processes. */
uint64_t linux_pid_namespace(void);

/* Otherwise each thread gets a heap of its own, which keeps what it has ever needed. */
void linux_share_heaps(void);
void linux_give_back_memory(void);

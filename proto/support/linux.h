/* The jobs that need calls which only Linux or its C library has. Another system needs another
 * linux.c and linux_process.c. tests/layers/linux.cmake keeps such calls out of the other files.
 *
 * These fail as the calls behind them do: with -1 or false, and errno. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Milliseconds on a clock that cannot be set, and runs on while the machine sleeps. */
int64_t linux_uptime_ms(void);

/* Differs each time that the kernel starts. Empty if it cannot be read. */
struct boot_id {
    char text[40];
};
struct boot_id linux_boot_id(void);

/* Who is at the other end of a Unix socket. The uid is -1 if that is unknown. */
struct socket_peer {
    pid_t pid;
    uid_t uid;
};
struct socket_peer linux_socket_peer(int fd);

/* The peer's pid, or 0 unless that is a process of this user's. */
pid_t linux_own_peer(int fd);

/* The next connection, which no program that this one starts will inherit. */
int linux_accept(int listener, bool blocks);

/* A private address joins this user's processes in one container, and goes with its listener.
 * Listening fails with EADDRINUSE while another process has the name. The listener never blocks. */
int linux_private_listen(const char *name);

/* After a fork: those who connect will see this process as their peer. */
void linux_private_take_over(int listener);

/* -1 if the listener is another user's. On these sockets, a connect or a send fails after waiting
 * for `seconds`. */
int linux_private_connect(const char *name, int seconds);
int linux_private_accept(int listener, int seconds);

/* Sends to a Unix socket that is named as systemd does it: by a path, or by "@" and a name. */
bool linux_send_datagram(const char *socket_name, const char *text);

/* A descriptor that is readable when a socket in it has been closed fully, not just half. */
int linux_hangups_open(void);
bool linux_hangups_add(int hangups, int fd, void *owner);
void linux_hangups_take(int hangups, void (*hung_up)(void *owner));

/* A descriptor that is readable when one of these signals, which must be blocked, has come. */
int linux_signals_open(const sigset_t *signals);

/* Gives the signal's number, or 0. */
int linux_signals_take(int fd, bool *is_from_terminal);

void linux_die_with_parent(void);

/* For a child that starts no program: closes every other descriptor. Either may be -1. */
void linux_close_all_but(int first, int second);

/* Takes room on the disk for part of a file. Only with `extends` does the file get longer. */
bool linux_allocate(int fd, off_t start, off_t length, bool extends);

/* Reads what is in a pipe now, and leaves it there. */
ssize_t linux_peek_pipe(int fd, char *bytes, size_t size);

/* A descriptor that only holds on to a file, and needs no right to read it. */
int linux_open_handle(const char *path);

/* The argv[0] of this process. */
const char *linux_program_name(void);

/* Without this, each thread gets a heap of its own, which keeps what it has ever needed. */
void linux_share_heaps(void);
void linux_give_back_memory(void);

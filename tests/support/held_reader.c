/* For LD_PRELOAD: the thread of libnats that reads has found the subscription of its first message,
 * and is then held up until the connection is being closed, as a busy computer can hold it up. */
#include <dlfcn.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HEAD_START_MS 100 /* for the other threads to free all that they are going to */

static atomic_int shutdowns;

/* ASan otherwise refuses to start behind a preloaded library. */
const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

int shutdown(int fd, int how) {
    shutdowns++;
    return (int)syscall(SYS_shutdown, fd, how);
}

typedef int make_message(void *message, const char *subject, int subject_length, const char *reply,
                         int reply_length, const char *data, int length, int header_length);
make_message natsMsg_create;

int natsMsg_create(void *message, const char *subject, int subject_length, const char *reply,
                   int reply_length, const char *data, int length, int header_length) {
    if (!shutdowns) {
        dprintf(STDERR_FILENO, "holding the reader\n");
        while (!shutdowns)
            poll(NULL, 0, 1);
        poll(NULL, 0, HEAD_START_MS);
    }
    make_message *real;
    *(void **)&real = dlsym(RTLD_NEXT, "natsMsg_create");
    return real(message, subject, subject_length, reply, reply_length, data, length, header_length);
}

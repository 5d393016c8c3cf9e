#include "stray_hook.h"

#include "clients/base/system/file.h"
#include "proto/support/linux.h"

#include <planlatch/framing.h>
#include <poll.h>
#include <sys/socket.h>

/* An agent writes the event once it has started the hook. A script's stdin may stay silent. */
#define EVENT_DELAY_MAX_MS 500

/* Looks into a file, a socket or a pipe and takes nothing, since a script's loop may be reading it.
 */
static ssize_t peek(char *bytes, size_t size) {
    ssize_t count = pread(STDIN_FILENO, bytes, size, lseek(STDIN_FILENO, 0, SEEK_CUR));
    if (count < 0)
        count = recv(STDIN_FILENO, bytes, size, MSG_PEEK | MSG_DONTWAIT);
    return count >= 0 ? count : linux_peek_pipe(STDIN_FILENO, bytes, size);
}

bool stray_hook_takes_input(void) {
    if (isatty(STDIN_FILENO) || isatty(STDOUT_FILENO) ||
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, EVENT_DELAY_MAX_MS) <= 0)
        return false;
    char head[64];
    ssize_t count = peek(head, sizeof head);
    struct planlatch_text start =
        planlatch_text_trim((struct planlatch_text){head, count > 0 ? (size_t)count : 0});
    if (!start.length || start.data[0] != '{')
        return false;
    /* The event is read to its end, or the agent would see a broken pipe. */
    AUTO_CONTENTS struct file_contents event = {0};
    file_read_fd(STDIN_FILENO, "the event", PLANLATCH_LINE_MAX, &event, NULL);
    return true;
}

#include "document.h"

#include "clients/base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

/* Ordinary Markdown comes to under 30 times its size. */
#define RENDERED_BYTES_MAX (64 * DOCUMENT_BYTES_MAX)

static _Noreturn void render_to(int fd, struct planlatch_text plan) {
    signal(SIGALRM, SIG_DFL);
    alarm(DOCUMENT_SECONDS_MAX);
    const char *text = json_dumps(document_parse(plan), JSON_COMPACT);
    _exit(text && file_write_fd(fd, planlatch_text_of(text)) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static json_t *render_apart(struct planlatch_text plan) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return NULL;
    pid_t child = fork();
    if (child == 0)
        render_to(ends[1], plan);
    close(ends[1]);
    AUTO_CONTENTS struct file_contents rendered = {0};
    bool whole = file_read_fd(ends[0], "the rendering", RENDERED_BYTES_MAX, &rendered, NULL);
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    return whole ? json_loadb(rendered.data, rendered.length, 0, NULL) : NULL;
}

json_t *document_of(struct planlatch_text plan) {
    json_t *document = plan.length <= DOCUMENT_BYTES_MAX ? render_apart(plan) : NULL;
    if (!document) {
        document = document_of_source(plan);
        json_object_set_new(document, "asSource", json_true());
    }
    return document;
}

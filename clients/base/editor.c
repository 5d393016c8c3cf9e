#include "editor.h"

#include "proto/support/alloc.h"

#include <errno.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>
#include <string.h>

static const char *editor_command(void) {
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : "vi";
}

static char *write_private_file(struct planlatch_text text, struct planlatch_error *error) {
    AUTO_FREE char *folder = planlatch_runtime_dir(error);
    if (!folder || !planlatch_make_dirs(folder, error))
        return NULL;
    AUTO_FREE char *path = alloc_format("%s/plan-XXXXXX.md", folder);
    AUTO_CLOSE int fd = mkstemps(path, (int)strlen(".md"));
    if (fd >= 0 && file_write_fd(fd, text))
        return TAKE(path);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return NULL;
}

bool editor_run(struct planlatch_text text, struct file_contents *edited,
                struct planlatch_error *error) {
    AUTO_FREE char *path = write_private_file(text, error);
    if (!path)
        return false;
    /* The editor is a command line, as it is for git. The path stays out of it. */
    setenv("PLANLATCH_FILE", path, 1);
    AUTO_FREE char *command = alloc_format("%s \"$PLANLATCH_FILE\"", editor_command());
    if (system(command) != 0) { // NOLINT(cert-env33-c)
        unlink(path);
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "the editor (%s) failed or was aborted", editor_command());
    }
    if (!file_read(path, PLANLATCH_LINE_MAX, edited, error))
        return false;
    json_auto_t *as_utf8 = planlatch_text_encode(file_text(edited));
    if (!as_utf8)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the editor did not save UTF-8 text; your edit is in %s", path);
    unlink(path);
    return true;
}

void editor_rescue(struct planlatch_text text) {
    AUTO_FREE char *path = write_private_file(text, NULL);
    if (path)
        fprintf(stderr, "Your edit is in %s\n", path);
}

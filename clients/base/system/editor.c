#include "editor.h"

#include "proto/support/alloc.h"

#include <assert.h>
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

void edit_deinit(struct edit *edit) {
    file_contents_deinit(&edit->contents);
    free(TAKE(edit->path));
}

/* Compares the file with `before`, which may point into edit->contents. */
static enum edit_result read_back(struct edit *edit, struct planlatch_text before,
                                  struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents saved = {0};
    if (!file_read(edit->path, PLANLATCH_LINE_MAX, &saved, error))
        return EDIT_FAILED;
    json_auto_t *as_utf8 = planlatch_text_encode(file_text(&saved));
    if (!as_utf8) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "the editor did not save UTF-8 text; your edit is in %s", edit->path);
        return EDIT_FAILED;
    }
    bool is_same =
        planlatch_text_equal(file_text(&saved), before.data ? before : planlatch_text_of(""));
    file_contents_deinit(&edit->contents);
    edit->contents = (struct file_contents){TAKE(saved.data), saved.length};
    return is_same ? EDIT_UNCHANGED : EDIT_CHANGED;
}

static void remove_file(struct edit *edit) {
    unlink(edit->path);
    free(TAKE(edit->path));
}

enum edit_result editor_run(struct planlatch_text text, struct edit *edit,
                            struct planlatch_error *error) {
    edit_deinit(edit);
    edit->path = write_private_file(text, error);
    if (!edit->path)
        return EDIT_FAILED;
    /* The editor is a command line, as it is for git. The path stays out of it. */
    setenv("PLANLATCH_FILE", edit->path, 1);
    AUTO_FREE char *command = alloc_format("%s \"$PLANLATCH_FILE\"", editor_command());
    if (system(command) != 0) { // NOLINT(cert-env33-c)
        remove_file(edit);
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "the editor (%s) failed or was aborted",
                       editor_command());
        return EDIT_FAILED;
    }
    enum edit_result result = read_back(edit, text, error);
    if (result == EDIT_CHANGED)
        remove_file(edit);
    return result;
}

enum edit_result editor_reread(struct edit *edit, struct planlatch_error *error) {
    assert(edit->path);
    return read_back(edit, file_text(&edit->contents), error);
}

void editor_rescue(struct planlatch_text text) {
    AUTO_FREE char *path = write_private_file(text, NULL);
    if (path)
        fprintf(stderr, "Your edit is in %s\n", path);
}

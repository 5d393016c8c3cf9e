#include "session_files.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <planlatch/paths.h>
#include <string.h>

/* Takes over `base`. */
static char *writable_folder_in(char *base, struct planlatch_error *error) {
    AUTO_FREE char *folder = base ? alloc_format("%s/claude-code", base) : NULL;
    free(base);
    if (!folder)
        return NULL;
    if (access(folder, W_OK) == 0)
        return TAKE(folder);
    if (!planlatch_make_dirs(folder, error))
        return NULL;
    if (access(folder, W_OK) == 0)
        return TAKE(folder);
    planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot use %s: %s", folder, strerror(errno));
    return NULL;
}

static char *path_of(const json_t *event, const char *subagent, const char *suffix,
                     struct planlatch_error *error) {
    struct planlatch_text session = fields_peek(event, "session_id");
    if (!session.length) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event has no session_id");
        return NULL;
    }
    /* A sandbox may inherit XDG_RUNTIME_DIR without being able to write there. */
    AUTO_FREE char *folder = writable_folder_in(planlatch_runtime_dir(error), error);
    if (!folder)
        folder = writable_folder_in(planlatch_fallback_dir(error), error);
    if (!folder)
        return NULL;
    AUTO_FREE char *name = alloc_format("%.100s_%.100s", session.data, subagent ? subagent : "");
    for (char *byte = name; *byte; byte++)
        if (!isalnum((unsigned char)*byte) && *byte != '-')
            *byte = '_';
    return alloc_format("%s/%s.%s", folder, name, suffix);
}

char *session_file(const json_t *hook_event, const char *suffix, struct planlatch_error *error) {
    return path_of(hook_event, NULL, suffix, error);
}

char *session_file_of_agent(const json_t *hook_event, const char *suffix,
                            struct planlatch_error *error) {
    return path_of(hook_event, fields_peek(hook_event, "agent_id").data, suffix, error);
}

void session_file_remove(const json_t *hook_event, const char *suffix) {
    AUTO_FREE char *path = session_file(hook_event, suffix, NULL);
    if (path)
        unlink(path);
}

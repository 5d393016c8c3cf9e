#include "calls.h"

#include "clients/base/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "session_files.h"
#include "tool_ask.h"

#include <fcntl.h>
#include <string.h>

#define SUFFIX "calls"

/* The bytes of the file on which processes hold shared locks. */
enum role {
    READS,
    ASKS
};

static struct flock lock_on(enum role role, short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = role, .l_len = 1};
}

static void set_lock(int fd, enum role role, short type) {
    struct flock lock = lock_on(role, type);
    if (fd >= 0)
        fcntl(fd, F_OFD_SETLK, &lock);
}

static bool somebody(int fd, enum role role) {
    struct flock lock = lock_on(role, F_WRLCK);
    return fd >= 0 && fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static int open_file(const char *path, int flags) {
    return path ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, SESSION_FILE_MODE) : -1;
}

/* PermissionRequest has no tool_use_id, so a call goes by its input. A question's gains answers. */
static json_t *name_of_call(const json_t *event) {
    json_t *input = json_object_get(event, "tool_input");
    if (fields_is(event, "tool_name", CLAUDE_QUESTION_TOOL))
        input = json_object_get(input, "questions");
    json_auto_t *call = json_pack("[O? O?]", json_object_get(event, "tool_name"), input);
    AUTO_FREE char *text = alloc_check(json_dumps(call, JSON_COMPACT | JSON_SORT_KEYS));
    return json_string(text);
}

static json_t *agent_of(const json_t *event) {
    const char *subagent = fields_peek(event, "agent_id").data;
    return json_string(subagent ? subagent : "");
}

void calls_join(struct calls *calls, const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    calls->fd = open_file(path, O_RDONLY | O_CREAT);
    calls->lines = line_tail_at_end(path);
    calls->own =
        json_pack("{so so}", "agent", agent_of(hook_event), "call", name_of_call(hook_event));
    set_lock(calls->fd, READS, F_RDLCK);
    set_lock(calls->fd, ASKS, F_RDLCK);
}

void calls_stop_asking(const struct calls *calls) {
    set_lock(calls->fd, ASKS, F_UNLCK);
}

void calls_deinit(struct calls *calls) {
    if (!calls->own)
        return;
    cleanup_descriptor(&calls->fd);
    line_tail_deinit(&calls->lines);
    json_decref(calls->own);
}

bool calls_are_asked(const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    AUTO_CLOSE int fd = open_file(path, O_RDONLY);
    return somebody(fd, ASKS);
}

static json_t *line_of(const json_t *event) {
    const json_t *batch = json_object_get(event, "tool_calls"), *call;
    if (!batch)
        return json_pack("{so so sb sO*}", "agent", agent_of(event), "call", name_of_call(event),
                         "ran", true, "answers",
                         json_object_get(json_object_get(event, "tool_input"), "answers"));
    json_t *told = json_array();
    size_t i;
    json_array_foreach (batch, i, call)
        json_array_append_new(told, planlatch_text_encode(text_cut(
                                        fields_peek(call, "tool_response"), CALLS_TOLD_BYTES_MAX)));
    return json_pack("{so so}", "agent", agent_of(event), "told", told);
}

void calls_note(const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    AUTO_CLOSE int fd = open_file(path, O_WRONLY | O_APPEND);
    if (somebody(fd, READS))
        file_write_json_new(fd, line_of(hook_event));
}

static bool has_own(const struct calls *calls, const json_t *line, const char *name) {
    return json_equal(json_object_get(line, name), json_object_get(calls->own, name));
}

json_t *calls_next_outcome(struct calls *calls) {
    for (json_t *line; (line = line_tail_next(&calls->lines, "agent")); json_decref(line))
        if (has_own(calls, line, "agent") &&
            (json_object_get(line, "told") || has_own(calls, line, "call")))
            return line;
    return NULL;
}

void calls_remove(const json_t *hook_event) {
    session_file_remove(hook_event, SUFFIX);
}

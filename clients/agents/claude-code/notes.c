#include "notes.h"

#include "clients/agents/kit/origin.h"
#include "clients/base/file.h"
#include "decision.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "session_files.h"

#include <fcntl.h>
#include <string.h>

#define SUFFIX "notes"
#define MESSAGE_BYTES_MAX 2048

/* Claude submits this as a prompt when a background task has ended. */
#define NOT_FROM_PERSON "<task-notification>"

static json_t *read_from(const char *path) {
    json_auto_t *notes = path ? file_read_json(path) : NULL;
    return json_is_object(notes) ? TAKE(notes) : json_object();
}

json_t *notes_read(const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    return read_from(path);
}

static void write_to(const char *path, json_t *notes) {
    AUTO_FREE char *draft = alloc_format("%s.XXXXXX", path);
    AUTO_CLOSE int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0 || (file_write_json_new(fd, json_incref(notes)) && rename(draft, path) == 0))
        return;
    unlink(draft);
    unlink(path); /* no notes are better than stale ones */
}

static void take_turn(json_t *notes, const json_t *event, bool is_finished) {
    fields_put_text(notes, "turn", fields_peek(event, "prompt_id"));
    fields_put_text(notes, "cwd", fields_peek(event, "cwd"));
    fields_put_new(notes, "finished", json_boolean(is_finished));
    json_object_del(notes, "message");
    fields_put_text(notes, "message",
                    text_cut(fields_peek(event, "last_assistant_message"), MESSAGE_BYTES_MAX));
    struct planlatch_text prompt = fields_peek(event, "prompt");
    if (prompt.data && strncmp(prompt.data, NOT_FROM_PERSON, strlen(NOT_FROM_PERSON)) != 0)
        origin_add_prompt(notes, prompt);
}

void notes_take(const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    if (!path || json_object_get(hook_event, "agent_id"))
        return;
    json_auto_t *earlier = read_from(path);
    json_auto_t *notes = json_copy(earlier);
    if (!fields_is(hook_event, "permission_mode", "plan"))
        fields_put_text(notes, "mode", fields_peek(hook_event, "permission_mode"));
    bool is_finished = fields_is(hook_event, "hook_event_name", "Stop");
    if (is_finished || fields_is(hook_event, "hook_event_name", "UserPromptSubmit"))
        take_turn(notes, hook_event, is_finished);
    if (!json_equal(notes, earlier))
        write_to(path, notes);
}

void notes_remove(const json_t *hook_event) {
    session_file_remove(hook_event, SUFFIX);
}

void notes_add_origin(json_t *params, const json_t *hook_event) {
    static const char *const names[][2] = {{"sessionId", "session_id"},
                                           {"subagentId", "agent_id"},
                                           {"cwd", "cwd"},
                                           {"model", "model"}};
    json_auto_t *notes = notes_read(hook_event);
    fields_put_new(params, "agent", json_string(CLAUDE_AGENT));
    fields_put_text(params, "prompt", fields_peek(notes, "prompt"));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!json_object_get(params, names[i][0]))
            fields_put_text(params, names[i][0], fields_peek(hook_event, names[i][1]));
}

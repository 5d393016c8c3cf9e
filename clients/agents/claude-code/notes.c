#include "notes.h"

#include "clients/agents/kit/origin.h"
#include "clients/agents/kit/review.h"
#include "clients/base/file.h"
#include "decision.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "session_files.h"

#include <fcntl.h>
#include <string.h>

#define SUFFIX "notes"
#define PROMPT_SUFFIX "prompt"
#define SUBMITTED_SUFFIX "submitted" /* a turn's first prompt, which a hook may yet block */
#define MESSAGE_BYTES_MAX 2048

/* Claude submits this as a prompt when a background task has ended. */
#define NOT_FROM_PERSON "<task-notification>"

static json_t *read_from(const char *path) {
    json_auto_t *notes = path ? file_read_json(path) : NULL;
    return json_is_object(notes) ? TAKE(notes) : json_object();
}

json_t *notes_read(const json_t *hook_event) {
    AUTO_FREE char *path = session_file(hook_event, SUFFIX, NULL);
    AUTO_FREE char *prompt_path = session_file(hook_event, PROMPT_SUFFIX, NULL);
    json_auto_t *accepted = read_from(prompt_path);
    json_t *notes = read_from(path);
    fields_put_text(notes, "prompt", fields_peek(accepted, "prompt"));
    return notes;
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
}

static bool is_of_turn(const json_t *notes, const json_t *event) {
    return json_equal(json_object_get(notes, "turn"), json_object_get(event, "prompt_id"));
}

static void write_prompt(const json_t *event, const char *suffix) {
    struct planlatch_text prompt = fields_peek(event, "prompt");
    AUTO_FREE char *path = session_file(event, suffix, NULL);
    if (!path || !prompt.data ||
        strncmp(prompt.data, NOT_FROM_PERSON, strlen(NOT_FROM_PERSON)) == 0)
        return;
    json_auto_t *note = json_pack("{sO*}", "turn", json_object_get(event, "prompt_id"));
    origin_add_prompt(note, prompt);
    write_to(path, note);
}

/* No hook follows a prompt that is blocked. So any other hook of its turn shows that it was not. */
static void accept_submitted(const json_t *event) {
    AUTO_FREE char *path = session_file(event, SUBMITTED_SUFFIX, NULL);
    json_auto_t *submitted = read_from(path);
    AUTO_FREE char *accepted =
        is_of_turn(submitted, event) ? session_file(event, PROMPT_SUFFIX, NULL) : NULL;
    if (accepted)
        rename(path, accepted);
}

void notes_accept_prompt(const json_t *hook_event) {
    json_auto_t *notes = notes_read(hook_event);
    if (!is_of_turn(notes, hook_event))
        return;
    write_prompt(hook_event, PROMPT_SUFFIX);
    json_decref(notes_drop_prompt(hook_event, fields_peek(hook_event, "prompt")));
}

json_t *notes_drop_prompt(const json_t *hook_event, struct planlatch_text text) {
    AUTO_FREE char *path = session_file(hook_event, SUBMITTED_SUFFIX, NULL);
    json_auto_t *submitted = read_from(path);
    json_auto_t *given = json_object();
    origin_add_prompt(given, text);
    json_t *prompt = json_object_get(submitted, "prompt");
    if (!prompt || (text.data && !review_same_text(fields_peek(given, "prompt"),
                                                   planlatch_text_of_json(prompt))))
        return NULL;
    unlink(path);
    return json_incref(prompt);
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
    bool is_prompt = fields_is(hook_event, "hook_event_name", "UserPromptSubmit");
    if (is_finished || is_prompt)
        take_turn(notes, hook_event, is_finished);
    /* A prompt that is typed during a turn has that turn's id, and later hooks say nothing of it.
     */
    if (is_prompt && !is_of_turn(earlier, hook_event)) {
        session_file_remove(hook_event, SUBMITTED_SUFFIX);
        write_prompt(hook_event, SUBMITTED_SUFFIX);
    } else if (!is_prompt && !fields_is(hook_event, "hook_event_name", "SessionEnd")) {
        accept_submitted(hook_event);
    }
    if (!json_equal(notes, earlier))
        write_to(path, notes);
}

void notes_remove(const json_t *hook_event) {
    session_file_remove(hook_event, SUFFIX);
    session_file_remove(hook_event, PROMPT_SUFFIX);
    session_file_remove(hook_event, SUBMITTED_SUFFIX);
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

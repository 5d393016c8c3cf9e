#include "transcript.h"

#include "app_server.h"
#include "proto/fields.h"
#include "requests.h"
#include "turn.h"

#include <string.h>

#define UNSEEN_DIALOG json_true()
#define OUTPUT_OF_RUNNING "\nProcess running with session ID "

void codex_transcript_expect_output(const struct thread *thread, const char *title) {
    if (!thread->is_shared)
        session_wait_alone(thread->session, UNSEEN_DIALOG, title);
}

static void take_plan(struct thread *thread, const json_t *payload) {
    const json_t *item = json_object_get(payload, "item");
    if (fields_is(item, "type", "Plan") &&
        json_equal(json_object_get(payload, "turn_id"), thread->turn.id))
        json_keep(&thread->plan_text, json_object_get(item, "text"));
}

/* A limit lifts when the last of the full windows does. */
static void take_limits(struct thread *thread, const json_t *limits) {
    const char *name;
    const json_t *window;
    json_object_foreach ((json_t *)limits, name, window) {
        int64_t resets_at = json_text_time(json_object_get(window, "resets_at"));
        if (json_number_value(json_object_get(window, "used_percent")) >= 100 &&
            resets_at > thread->turn.limit_lifts_at)
            thread->turn.limit_lifts_at = resets_at;
    }
}

static void take_call(struct thread *thread, const json_t *call) {
    const char *id = fields_peek(call, "call_id").data;
    json_auto_t *arguments = json_text_parse(fields_peek(call, "arguments"), NULL);
    json_t *command = json_object_get(arguments, "cmd");
    codex_turn_take_step(thread);
    session_begin_call(thread->session, id, command ? "shell" : fields_peek(call, "name").data,
                       arguments ? arguments : json_object_get(call, "input"));
    json_object_set(thread->commands, id, command);
    if (fields_is(call, "name", "request_user_input"))
        codex_transcript_expect_output(thread, "Codex asks a question");
    else if (fields_is(call, "name", "request_permissions"))
        codex_transcript_expect_output(thread, "Codex asks for wider permissions");
}

static void take_output(const struct thread *thread, const json_t *payload) {
    const char *id = fields_peek(payload, "call_id").data;
    const char *output = fields_peek(payload, "output").data;
    requests_take_output(thread, payload);
    session_end_call(thread->session, id);
    wait_moved_on_new(session_find(thread->session, UNSEEN_DIALOG), NULL);
    if (!thread->is_shared && !(output && strstr(output, OUTPUT_OF_RUNNING)))
        json_object_del(thread->commands, id);
}

static void follow_turn(struct thread *thread, const json_t *payload) {
    const json_t *item = json_object_get(payload, "item");
    const json_t *content = json_object_get(item, "content");
    bool was_aborted = fields_is(payload, "type", "turn_aborted");
    if (fields_is(item, "type", "UserMessage"))
        codex_turn_take_message(thread, json_object_get(item, "client_id"), content);
    else if (fields_is(item, "type", "AgentMessage"))
        codex_turn_take_words(thread, item, json_object_get(json_array_get(content, 0), "text"));
    else if (fields_is(item, "type", "ExitedReviewMode"))
        json_keep(&thread->turn.outer_id, json_object_get(payload, "turn_id"));
    else if (fields_peek(payload, "call_id").data && fields_peek(payload, "name").data)
        take_call(thread, payload);
    else if ((was_aborted || fields_is(payload, "type", "task_complete")) &&
             codex_turn_ends_with(thread, json_object_get(payload, "turn_id")))
        codex_turn_end(thread, thread->turn.id, was_aborted, json_object_get(payload, "error"));
}

static void take_entry(struct thread *thread, const json_t *payload) {
    const json_t *item = json_object_get(payload, "item");
    bool is_told = thread->subscription == SUBSCRIPTION_HELD;
    take_plan(thread, payload);
    take_limits(thread, json_object_get(payload, "rate_limits"));
    if (fields_is(item, "type", "CommandExecution")) {
        json_object_del(thread->commands, fields_peek(item, "id").data);
    } else if (fields_peek(payload, "call_id").data && json_object_get(payload, "output")) {
        take_output(thread, payload);
    } else if (!is_told && fields_is(payload, "type", "task_started")) {
        codex_turn_begin(thread, json_object_get(payload, "turn_id"));
        if (thread->turn.is_open && thread->is_shared)
            app_server_subscribe(thread);
    } else if (!is_told && thread->is_shared && fields_is(payload, "type", "thread_goal_updated")) {
        /* Only the server tells of a goal's end. */
        codex_turn_take_goal(thread, json_object_get(payload, "goal"));
    } else if (!is_told && thread->turn.is_open) {
        follow_turn(thread, payload);
    }
}

static void read_entries(struct thread *thread,
                         void (*take)(struct thread *thread, const json_t *payload)) {
    for (json_t *entry; (entry = line_tail_next(&thread->transcript, "payload"));
         json_decref(entry))
        if (thread->session)
            take(thread, json_object_get(entry, "payload"));
}

/* A review's hook names the transcript of another thread, which serves until ours is known. */
static bool is_own(const struct thread *thread, const char *path) {
    return path && strstr(path, json_string_value(thread->id));
}

void codex_transcript_open(struct thread *thread, const json_t *event) {
    const char *path = fields_peek(event, "transcript_path").data;
    if (thread->transcript.path &&
        (is_own(thread, thread->transcript.path) || !is_own(thread, path)))
        return;
    line_tail_deinit(&thread->transcript);
    thread->transcript = line_tail_at_end(path);
    /* Started in the middle of a turn, it has to find that turn's plan. */
    if (!fields_is(event, "hook_event_name", "UserPromptSubmit")) {
        thread->transcript.offset = 0;
        read_entries(thread, take_plan);
    }
}

void codex_transcript_read(struct thread *thread) {
    read_entries(thread, take_entry);
}

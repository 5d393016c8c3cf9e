#include "subagents.h"

#include "app_server.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define CALL_PREFIX "subagent "

bool codex_subagents_include(const struct thread *thread, const char *id) {
    return json_object_get(thread->subagents, id) != NULL;
}

bool codex_subagents_are_working(const struct thread *thread) {
    const char *id;
    const json_t *is_working;
    json_object_foreach (thread->subagents, id, is_working)
        if (json_is_true(is_working))
            return thread->server != NULL;
    return false;
}

static void note(const struct thread *thread, const char *id) {
    if (id && !codex_subagents_include(thread, id))
        json_object_set(thread->subagents, id, json_false());
}

void codex_subagents_take_item(const struct thread *thread, const json_t *item) {
    const char *id = fields_peek(item, "agentThreadId").data;
    const json_t *receivers = json_object_get(item, "receiverThreadIds");
    note(thread, id);
    for (size_t i = 0; i < json_array_size(receivers); i++)
        note(thread, json_string_value(json_array_get(receivers, i)));
}

/* The server subscribes only the clients that were there when the subagent began. */
static void follow(const struct thread *thread, const char *id) {
    AUTO_FREE char *call = alloc_format(CALL_PREFIX "%s", id);
    json_object_set(thread->subagents, id, json_true());
    app_server_resume(thread, call, id);
}

void codex_subagents_take_status(const struct thread *thread, const json_t *params) {
    const char *id = fields_peek(params, "threadId").data;
    if (!fields_is(json_object_get(params, "status"), "type", "active"))
        json_object_set(thread->subagents, id, json_false());
    else if (!fields_is_true(thread->subagents, id))
        follow(thread, id);
}

static void close_transcript(struct wait *wait) {
    line_tail_deinit(wait->context);
    free(wait->context);
}

static const struct wait_adapter unseen_dialog = {.release = close_transcript};

void codex_subagents_take_hook(struct thread *thread, const json_t *event) {
    if (app_server_join(thread)) {
        follow(thread, fields_peek(event, "agent_id").data);
        return;
    }
    struct line_tail *transcript = alloc_zeroed(1, sizeof *transcript);
    *transcript = line_tail_at_end(fields_peek(event, "transcript_path").data);
    session_wait(thread->session,
                 (struct wait_setup){.key = json_object_get(event, "agent_id"),
                                     .title = "A subagent of Codex's asks for a permission",
                                     .adapter = &unseen_dialog,
                                     .context = transcript});
}

bool codex_subagents_take_call_result(const struct thread *thread, const json_t *reply) {
    const char *id = string_after(fields_peek(reply, "id").data, CALL_PREFIX);
    if (id && !app_server_says_active(reply))
        json_object_set(thread->subagents, id, json_false());
    return id != NULL;
}

static bool has_moved_on(struct line_tail *transcript) {
    for (;;) {
        json_auto_t *entry = line_tail_next(transcript, "payload");
        const json_t *payload = json_object_get(entry, "payload");
        if (!entry || json_object_get(payload, "output") ||
            fields_is(payload, "type", "turn_aborted") ||
            fields_is(payload, "type", "task_complete"))
            return entry != NULL;
    }
}

void codex_subagents_look(const struct thread *thread) {
    SESSION_EACH_WAIT (wait, thread->session) {
        if (wait->adapter != &unseen_dialog)
            continue;
        struct line_tail *transcript = wait->context;
        wakeups_on_change(thread->process->wakeups, transcript->path);
        if (has_moved_on(transcript))
            wait_moved_on_new(wait, NULL);
    }
}

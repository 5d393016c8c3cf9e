/* What a session is doing, in words. */
#include "session.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"

#include <time.h>

void session_act(struct session *session, const char *activity) {
    json_decref(session->turn.activity);
    session->turn.activity = json_string(activity);
    session_report(session);
}

/* The members that agents' tools have for what they work on, the most telling first. */
static struct planlatch_text subject_of(const json_t *input) {
    static const char *const names[] = {"command", "cmd",   "file_path", "filePath",   "pattern",
                                        "url",     "query", "path",      "description"};
    struct planlatch_text subject = planlatch_text_of_json(input);
    for (size_t i = 0; !subject.length && i < COUNT_OF(names); i++)
        subject = fields_peek(input, names[i]);
    return summary_of_plain(subject);
}

static void show_newest_call(struct session *session) {
    const char *id, *newest = ACTIVITY_MODEL;
    const json_t *words;
    json_object_foreach (session->turn.calls, id, words)
        newest = json_string_value(words);
    session_act(session, newest);
}

void session_begin_call(struct session *session, const char *id, const char *tool,
                        const json_t *input) {
    if (session->state != SESSION_WORKING || !tool)
        return;
    AUTO_FREE char *subject = alloc_string(subject_of(input));
    json_object_set_new(session->turn.calls, id ? id : "",
                        json_sprintf("%s%s%s", tool, *subject && *tool ? ": " : "", subject));
    session->turn.was_refused = false;
    show_newest_call(session);
}

void session_end_call(struct session *session, const char *id) {
    if (session->state != SESSION_WORKING)
        return;
    if (id)
        json_object_del(session->turn.calls, id);
    else
        json_object_clear(session->turn.calls);
    show_newest_call(session);
}

void session_retry(struct session *session, struct turn_retry retry) {
    if (session->state != SESSION_WORKING)
        return;
    AUTO_BUFFER struct buffer words = {0};
    buffer_add_string(&words, "Retrying");
    char at[32];
    struct tm local;
    if (retry.next_at && localtime_r(&(time_t){retry.next_at / 1000}, &local) &&
        strftime(at, sizeof at, " at %H:%M:%S %Z", &local))
        buffer_add_string(&words, at);
    if (retry.attempt)
        buffer_add_format(&words, ", attempt %d", retry.attempt);
    if (retry.attempt && retry.attempts_max)
        buffer_add_format(&words, " of %d", retry.attempts_max);
    struct planlatch_text error = summary_of_plain(retry.error);
    buffer_add_string(&words, error.length ? ": " : "");
    buffer_add(&words, error);
    session_act(session, words.data);
}

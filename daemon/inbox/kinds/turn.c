/* The rules for turns. */
#include "proto/items/turn.h"
#include "kinds.h"
#include "proto/items/first_mark.h"
#include "proto/items/summary.h"

#include <string.h>

#define NOTE_BYTES_MAX 1024

/* A message's closing question says more in a list than its opening does. */
static struct planlatch_text closing_question(struct planlatch_text message) {
    message = planlatch_text_trim(message);
    if (!message.length || message.data[message.length - 1] != '?')
        return (struct planlatch_text){0};
    const char *line_break = memrchr(message.data, '\n', message.length);
    size_t start = line_break ? (size_t)(line_break - message.data) : 0;
    return summary_of_plain((struct planlatch_text){message.data + start, message.length - start});
}

static struct planlatch_text default_summary(const json_t *ask) {
    static const char *const bare[TURN_OUTCOME_COUNT] = {
        [TURN_FINISHED] = "The turn ended with no message.",
        [TURN_FAILED] = "The turn failed.",
        [TURN_STOPPED] = "The turn was stopped.",
        [TURN_DIED] = "The agent died.",
    };
    enum turn_outcome outcome = turn_outcome_of(ask);
    struct planlatch_text summary = summary_of_plain(fields_peek(ask, "error"));
    if (!summary.length)
        summary = closing_question(fields_peek(ask, "message"));
    if (!summary.length)
        summary = summary_of_plain(fields_peek(ask, "message"));
    return summary.length ? summary_of(summary) : planlatch_text_of(bare[outcome]);
}

static json_t *decode_ask(struct fields *params) {
    struct fields ask = fields_open_member(params, "ask");
    fields_require(&ask, "outcome");
    fields_choice(&ask, "outcome", turn_outcome_names, TURN_OUTCOME_COUNT);
    json_auto_t *copy = json_object();
    fields_copy_texts(&ask, (const char *[]){"outcome", NULL}, copy);
    static const struct {
        const char *name;
        size_t bytes_max;
    } texts[] = {{"message", TURN_TEXT_BYTES_MAX},
                 {"error", TURN_ERROR_BYTES_MAX},
                 {"whyNoReply", NOTE_BYTES_MAX},
                 {"commandMarks", NOTE_BYTES_MAX}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        fields_put_new(copy, texts[i].name,
                       turn_text_within(fields_text(&ask, texts[i].name), texts[i].bytes_max));
    int64_t retry_at = fields_time(&ask, "retryAt");
    fields_put_new(copy, "retryAt", retry_at ? planlatch_time_encode(retry_at) : NULL);
    fields_put_flag(copy, "canReply", fields_flag(&ask, "canReply"));
    fields_put_flag(copy, "quiet", fields_flag(&ask, "quiet"));
    struct planlatch_text summary = fields_text(params, "summary");
    bool is_kept = fields_boolean(params, "keep");
    if (!params->ok)
        return NULL;
    return json_pack(
        "{so sO so*}", "summary",
        planlatch_text_encode(planlatch_text_is_blank(summary) ? default_summary(copy) : summary),
        "ask", copy, "keep", is_kept ? json_true() : NULL);
}

static void check_reply(struct fields *answer, const json_t *ask) {
    struct planlatch_text reply = fields_words(answer, "reply");
    const char *why = fields_peek(ask, "whyNoReply").data;
    const char *marks = fields_peek(ask, "commandMarks").data;
    char first = first_mark(reply);
    if (!fields_is_true(ask, "canReply"))
        fields_refuse(answer, PLANLATCH_ERROR_INVALID_PARAMS, "this turn takes no reply. %s",
                      why ? why : "Its agent offers none.");
    else if (reply.length > TURN_TEXT_BYTES_MAX)
        fields_refuse(answer, PLANLATCH_ERROR_TOO_LARGE, "the reply is larger than %zu MiB",
                      TURN_TEXT_BYTES_MAX >> 20);
    else if (first && marks && strchr(marks, first))
        fields_refuse(answer, PLANLATCH_ERROR_INVALID_PARAMS,
                      "a reply to this agent cannot start with \"%c\", which it would take for a "
                      "command. Put a word in front of it",
                      first);
    else if (json_array_size(fields_array(answer, "comments")))
        fields_fail(answer, "comments", "need work to comment on, and this turn has none");
}

static json_t *decode_answer(struct fields *answer, const json_t *ask) {
    if (!ask)
        return json_object();
    if (fields_boolean(answer, "dismissed")) {
        fields_allow_only(answer, (const char *[]){"dismissed", NULL});
        return json_pack("{sb}", "dismissed", true);
    }
    fields_allow_only(answer, (const char *[]){"reply", "comments", "dismissed", NULL});
    check_reply(answer, ask);
    return json_pack("{sO*}", "reply", fields_get(answer, "reply"));
}

static bool has_reply(const json_t *record) {
    return json_object_get(json_object_get(record, "answer"), "reply") != NULL;
}

const struct kind_rules turn_rules = {
    .decode_ask = decode_ask,
    .decode_answer = decode_answer,
    .is_history = has_reply,
    .supersedes = true,
};

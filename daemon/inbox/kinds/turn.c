/* The rules for turns. */
#include "proto/items/turn.h"
#include "daemon/store/work_files.h"
#include "kinds.h"
#include "proto/items/first_mark.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "work_comments.h"

#include <string.h>

#define NOTE_BYTES_MAX 1024

/* Models often stress a question, as in **Shall I push?** */
static bool ends_in_question(struct planlatch_text text) {
    static const char *const marks[] = {"?", "\uFF1F", "\u061F"}; /* also full-width, and Arabic */
    while (text.length && (text.data[text.length - 1] == '*' || text.data[text.length - 1] == '_'))
        text.length--;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t length = strlen(marks[i]);
        if (text.length >= length &&
            memcmp(text.data + text.length - length, marks[i], length) == 0)
            return true;
    }
    return false;
}

/* A message's closing question says more in a list than its opening does. */
static struct planlatch_text closing_question(struct planlatch_text message) {
    message = planlatch_text_trim(message);
    if (!ends_in_question(message))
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
    bool work_follows = fields_boolean(params, "workFollows");
    if (!params->ok)
        return NULL;
    return json_pack(
        "{so sO so* so*}", "summary",
        planlatch_text_encode(planlatch_text_is_blank(summary) ? default_summary(copy) : summary),
        "ask", copy, "keep", is_kept ? json_true() : NULL, "work",
        work_follows ? json_pack("{sb}", "pending", true) : NULL);
}

static void check_reply(struct fields *answer, const json_t *ask, struct planlatch_text reply) {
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
}

/* Adds the comments, each with its quote, to `quoted`. */
static json_t *compose_reply(struct database *database, const struct item *item,
                             struct fields *answer, json_t *quoted) {
    /* A missing diff is no failure yet, since comments may bring their own quotes. */
    AUTO_FREE char *text = work_files_load(database, item);
    json_auto_t *work = text ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL;
    struct planlatch_text words = fields_text(answer, "reply");
    return answer->ok ? work_comments_compose(fields_get(answer, "comments"), work, words, quoted,
                                              answer->error)
                      : NULL;
}

static bool take_answer(struct database *database, struct item *item, const json_t *given) {
    struct fields answer = fields_open(given, "answer", database->error);
    if (fields_boolean(&answer, "dismissed")) {
        fields_allow_only(&answer, (const char *[]){"dismissed", NULL});
        item_set_new(item, "answer", json_pack("{sb}", "dismissed", true));
        return answer.ok;
    }
    fields_allow_only(&answer, (const char *[]){"reply", "comments", "dismissed", NULL});
    json_auto_t *quoted = json_array_size(fields_array(&answer, "comments")) ? json_array() : NULL;
    json_auto_t *reply = quoted ? compose_reply(database, item, &answer, quoted)
                                : planlatch_text_encode(fields_words(&answer, "reply"));
    if (!reply)
        return false;
    check_reply(&answer, json_object_get(item->record, "ask"), planlatch_text_of_json(reply));
    item_set_new(item, "answer", json_pack("{sO sO*}", "reply", reply, "comments", quoted));
    if (quoted && fields_text(&answer, "reply").length)
        item_set_new(item, "generalFeedback", json_incref(fields_get(&answer, "reply")));
    return answer.ok;
}

/* What was typed in the agent's terminal is its next prompt, and no answer to keep. */
static json_t *decode_elsewhere(struct fields *answer, const json_t *no_ask) {
    (void)answer, (void)no_ask;
    return json_object();
}

static bool has_reply(const json_t *record) {
    return json_object_get(json_object_get(record, "answer"), "reply") != NULL;
}

const struct kind_rules turn_rules = {
    .decode_ask = decode_ask,
    .decode_answer = decode_elsewhere,
    .take_answer = take_answer,
    .is_history = has_reply,
    .supersedes = true,
};

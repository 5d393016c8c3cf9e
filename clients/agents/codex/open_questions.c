#include "open_questions.h"

#include "app_server.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/questions.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

/* The terminal sends its answers in this form, and closes a question when it sees one. */
#define ANSWER_OPENING "<send_user_message_question_reply>"
#define ANSWER_CLOSING "</send_user_message_question_reply>"

static void apply(struct wait *wait) {
    const struct thread *thread = wait->session->context;
    const json_t *part = json_array_get(json_object_get(wait->answer.json, "answers"), 0);
    json_auto_t *answers = json_pack("[{so sO so}]", "questionItemId", json_incref(wait->key),
                                     "question", json_object_get(wait->request, "title"), "answer",
                                     part ? questions_joined(NULL, part)
                                          : words_of_refusal(wait->kind, wait->answer.feedback));
    AUTO_FREE char *text = json_dumps(answers, JSON_COMPACT);
    json_t *params =
        app_server_message_new(wait, json_sprintf(ANSWER_OPENING "\n%s\n" ANSWER_CLOSING, text));
    json_object_set(params, "expectedTurnId", thread->turn.id);
    app_server_call_for_new(wait, "turn/steer", params);
}

static const struct wait_adapter adapter = {.apply = apply};

static json_t *describe(const json_t *question) {
    json_t *options = json_array(), *label;
    size_t i;
    json_array_foreach (json_object_get(question, "options"), i, label)
        json_array_append_new(options, json_pack("{sO}", "label", label));
    json_auto_t *parts =
        json_pack("[{sO so}]", "question", json_object_get(question, "title"), "options", options);
    json_t *params = questions_params(parts);
    fields_put_new(params, "notice", json_string("Codex works on while this waits."));
    return params;
}

void open_questions_take(struct thread *thread, const json_t *item) {
    size_t i;
    const json_t *question;
    json_array_foreach (json_object_get(item, "questions"), i, question) {
        json_auto_t *name = json_pack("[s O? I]", "request_user_input_async",
                                      json_object_get(item, "id"), (json_int_t)i);
        AUTO_FREE char *written = json_dumps(name, JSON_COMPACT);
        json_auto_t *key = json_string(written);
        if (fields_peek(question, "title").length && !session_find(thread->session, key))
            session_wait(thread->session,
                         (struct wait_setup){.key = key,
                                             .request = question,
                                             .title = "Codex asks a question, and works on",
                                             .params = thread->server ? describe(question) : NULL,
                                             .adapter = &adapter});
    }
}

void open_questions_take_call_result(struct wait *wait, const json_t *reply) {
    if (wait->adapter == &adapter && app_server_refusal(reply))
        wait_fail(wait, app_server_refusal(reply));
}

bool open_questions_take_message(const struct thread *thread, struct planlatch_text text) {
    const char *list = string_after(text.data, ANSWER_OPENING);
    json_auto_t *answers = list ? json_loads(list, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    size_t i;
    const json_t *answer;
    json_array_foreach (answers, i, answer) {
        struct wait *wait =
            session_find(thread->session, json_object_get(answer, "questionItemId"));
        if (wait && wait->adapter == &adapter && !wait->words.stage)
            wait_moved_on_new(wait, NULL);
    }
    return answers != NULL;
}

void open_questions_take_turn_end(const struct thread *thread, struct buffer *message) {
    SESSION_EACH_WAIT (wait, thread->session) {
        if (wait->adapter != &adapter)
            continue;
        const char *title = fields_peek(wait->request, "title").data;
        if (!strstr(buffer_text(message).data, title))
            buffer_add_format(message, "\n\n*Asked earlier, with no answer:* %s", title);
        wait_moved_on_new(wait, NULL);
    }
}

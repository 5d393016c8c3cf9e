#include "tool_ask.h"

#include "clients/base/buffer.h"
#include "grants.h"
#include "proto/fields.h"
#include "proto/kind.h"
#include "tool_detail.h"

#include <string.h>

#define DENIED "The user did not allow this call."
#define DECLINED "The user declined to answer."

static bool is_question(const json_t *event) {
    return fields_is(event, "tool_name", CLAUDE_QUESTION_TOOL);
}

static json_t *questions_in(const json_t *event) {
    return json_object_get(json_object_get(event, "tool_input"), "questions");
}

/* The dialog shows a preview, such as a piece of code, beside its option. */
static json_t *option_of(const json_t *given) {
    AUTO_BUFFER struct buffer note = {0};
    buffer_add(&note, fields_peek(given, "description"));
    if (fields_peek(given, "preview").length) {
        buffer_add_string(&note, "\n");
        buffer_add(&note, fields_peek(given, "preview"));
    }
    return json_pack("{sO* so*}", "label", json_object_get(given, "label"), "description",
                     note.length ? planlatch_text_encode(buffer_text(&note)) : NULL);
}

static json_t *ask_of_question(const json_t *event) {
    json_t *parts = json_array();
    size_t i, j;
    const json_t *question, *option;
    json_array_foreach (questions_in(event), i, question) {
        json_t *options = json_array();
        json_array_foreach (json_object_get(question, "options"), j, option)
            json_array_append_new(options, option_of(option));
        json_array_append_new(
            parts,
            json_pack("{sO* sO* so sb sb}", "text", json_object_get(question, "question"), "header",
                      json_object_get(question, "header"), "options", options, "multiple",
                      fields_is_true(question, "multiSelect"), "freeText", true));
    }
    return json_pack("{so}", "questions", parts);
}

json_t *tool_ask_params(const json_t *event) {
    if (is_question(event))
        return json_pack("{ss so}", "kind", kind_name(KIND_QUESTION), "ask",
                         ask_of_question(event));
    json_t *params = tool_detail_params(event);
    fields_put_new(json_object_get(params, "ask"), "options", grants_options(event));
    return params;
}

/* As the dialog joins them. */
static json_t *joined(const json_t *answer) {
    AUTO_BUFFER struct buffer text = {0};
    json_auto_t *pieces = json_array();
    json_array_extend(pieces, json_object_get(answer, "selected"));
    json_array_append(pieces, json_object_get(answer, "text"));
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        buffer_add_string(&text, i ? ", " : "");
        buffer_add(&text, planlatch_text_of_json(json_array_get(pieces, i)));
    }
    return planlatch_text_encode(buffer_text(&text));
}

static json_t *input_with_answers(const json_t *event, const json_t *answers) {
    json_t *input = json_copy(json_object_get(event, "tool_input")), *by_text = json_object();
    size_t i;
    const json_t *question;
    json_array_foreach (questions_in(event), i, question) {
        struct planlatch_text text = fields_peek(question, "question");
        json_object_setn_new(by_text, text.data, text.length, joined(json_array_get(answers, i)));
    }
    fields_put_new(input, "answers", by_text);
    return input;
}

static json_t *denial(const char *opening, struct planlatch_text feedback) {
    AUTO_BUFFER struct buffer message = {0};
    buffer_add_string(&message, opening);
    if (!planlatch_text_is_blank(feedback)) {
        buffer_add_string(&message, " They said:\n\n");
        buffer_add(&message, feedback);
    }
    return json_pack("{ss ss%}", "behavior", "deny", "message", message.data, message.length);
}

json_t *tool_ask_decision(const json_t *event, const json_t *answer) {
    const json_t *answers = json_object_get(answer, "answers");
    if (is_question(event) && answers)
        return json_pack("{ss so}", "behavior", "allow", "updatedInput",
                         input_with_answers(event, answers));
    if (!is_question(event) && fields_is_true(answer, "allowed"))
        return json_pack("{ss so*}", "behavior", "allow", "updatedPermissions",
                         grants_updates(event, fields_peek(answer, "optionId")));
    return denial(is_question(event) ? DECLINED : DENIED, fields_peek(answer, "feedback"));
}

/* `told` may have been cut. */
static bool was_told(const json_t *outcome, struct planlatch_text message) {
    size_t i;
    const json_t *json;
    json_array_foreach (json_object_get(outcome, "told"), i, json) {
        struct planlatch_text told = planlatch_text_of_json(json);
        if (told.length >= strlen(DECLINED) && told.length <= message.length &&
            memcmp(told.data, message.data, told.length) == 0)
            return true;
    }
    return false;
}

bool tool_ask_took_effect(const json_t *decision, const json_t *outcome) {
    if (fields_is(decision, "behavior", "deny"))
        return was_told(outcome, fields_peek(decision, "message"));
    const json_t *answers = json_object_get(json_object_get(decision, "updatedInput"), "answers");
    return fields_is_true(outcome, "ran") &&
           (!answers || json_equal(answers, json_object_get(outcome, "answers")));
}

json_t *tool_ask_refusal(const json_t *event) {
    return json_pack("{sb}", is_question(event) ? "declined" : "allowed", is_question(event));
}

static bool offers(const json_t *question, struct planlatch_text label) {
    size_t i;
    const json_t *option;
    json_array_foreach (json_object_get(question, "options"), i, option)
        if (planlatch_text_equal(fields_peek(option, "label"), label))
            return true;
    return false;
}

json_t *tool_ask_answer_in(const json_t *event, const json_t *outcome) {
    if (!fields_is_true(outcome, "ran"))
        return tool_ask_refusal(event);
    if (!is_question(event))
        return json_pack("{sb}", "allowed", true);
    json_t *answers = json_array();
    size_t i;
    const json_t *question;
    json_array_foreach (questions_in(event), i, question) {
        const char *text = fields_peek(question, "question").data;
        struct planlatch_text given =
            fields_peek(json_object_get(outcome, "answers"), text ? text : "");
        json_t *encoded = planlatch_text_encode(given);
        json_array_append_new(answers, encoded && offers(question, given)
                                           ? json_pack("{s[o]}", "selected", encoded)
                                           : json_pack("{so*}", "text", encoded));
    }
    return json_pack("{so}", "answers", answers);
}

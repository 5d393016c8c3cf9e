#include "tool_ask.h"

#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/questions.h"
#include "clients/agents/kit/items/tool_detail.h"
#include "grants.h"
#include "proto/fields.h"
#include "proto/text.h"

#define TOLD_BYTES_MAX 200

static bool is_question(const json_t *event) {
    return fields_is(event, "tool_name", CLAUDE_QUESTION_TOOL);
}

static json_t *questions_in(const json_t *event) {
    return json_object_get(json_object_get(event, "tool_input"), "questions");
}

json_t *tool_ask_params(const json_t *event) {
    if (is_question(event))
        return questions_params_of_call(json_object_get(event, "tool_input"));
    static const char *const tools[TOOL_VIEW_COUNT] = {NULL, "Bash", "Edit", "Write"};
    struct planlatch_text tool = fields_peek(event, "tool_name");
    json_t *params =
        tool_detail_params(tool.data, fields_name_index(tool, tools, TOOL_VIEW_COUNT),
                           json_object_get(event, "tool_input"), fields_peek(event, "cwd"));
    fields_put_new(json_object_get(params, "ask"), "options", grants_options(event));
    return params;
}

static json_t *input_with_answers(const json_t *event, const json_t *answers) {
    json_t *input = json_copy(json_object_get(event, "tool_input")), *by_text = json_object();
    size_t i;
    const json_t *question;
    json_array_foreach (questions_in(event), i, question) {
        struct planlatch_text text = fields_peek(question, "question");
        json_object_setn_new(by_text, text.data, text.length,
                             questions_joined(question, json_array_get(answers, i)));
    }
    fields_put_new(input, "answers", by_text);
    return input;
}

json_t *tool_ask_decision(const json_t *event, const json_t *answer) {
    const json_t *answers = json_object_get(answer, "answers");
    if (is_question(event) && answers)
        return json_pack("{ss so}", "behavior", "allow", "updatedInput",
                         input_with_answers(event, answers));
    if (!is_question(event) && fields_is_true(answer, "allowed"))
        return json_pack("{ss so*}", "behavior", "allow", "updatedPermissions",
                         grants_updates(event, fields_peek(answer, "optionId")));
    return json_pack("{ss so}", "behavior", "deny", "message",
                     words_of_refusal(is_question(event) ? KIND_QUESTION : KIND_PERMISSION,
                                      fields_peek(answer, "feedback")));
}

/* PermissionRequest has no tool_use_id, so a call goes by its input. A question's gains answers. */
static bool is_same_call(const json_t *event, const json_t *later) {
    if (!json_equal(json_object_get(event, "tool_name"), json_object_get(later, "tool_name")))
        return false;
    return is_question(event) ? json_equal(questions_in(event), questions_in(later))
                              : json_equal(json_object_get(event, "tool_input"),
                                           json_object_get(later, "tool_input"));
}

json_t *tool_ask_outcome(const json_t *event, const json_t *later) {
    if (!planlatch_text_equal(fields_peek(event, "agent_id"), fields_peek(later, "agent_id")))
        return NULL;
    if (fields_is(later, "hook_event_name", "PostToolBatch")) {
        json_t *told = json_array();
        size_t i;
        const json_t *call;
        json_array_foreach (json_object_get(later, "tool_calls"), i, call)
            json_array_append_new(told, planlatch_text_encode(text_cut(
                                            fields_peek(call, "tool_response"), TOLD_BYTES_MAX)));
        return json_pack("{so}", "told", told);
    }
    bool has_run = fields_is(later, "hook_event_name", "PostToolUse") ||
                   fields_is(later, "hook_event_name", "PostToolUseFailure");
    if (!has_run || !is_same_call(event, later))
        return NULL;
    return json_pack("{sb sO*}", "ran", true, "answers",
                     json_object_get(json_object_get(later, "tool_input"), "answers"));
}

/* It must match to its end: another call's bare denial is the start of one with feedback. */
static bool was_told(const json_t *outcome, struct planlatch_text message) {
    size_t i;
    const json_t *told;
    json_array_foreach (json_object_get(outcome, "told"), i, told)
        if (planlatch_text_equal(planlatch_text_trim(planlatch_text_of_json(told)),
                                 planlatch_text_trim(text_cut(message, TOLD_BYTES_MAX))))
            return true;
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

#include "requests.h"

#include "clients/agents/kit/model_words.h"
#include "clients/agents/kit/plan_offer.h"
#include "clients/agents/kit/questions.h"
#include "clients/agents/kit/tool_detail.h"
#include "proto/fields.h"

#define UNWRITABLE "Qwen's input file could not be written"

/* A yes would submit a question with no answers. */
static bool says_yes(const struct wait *wait) {
    return wait->answer.accepts && wait->kind != KIND_QUESTION;
}

static void apply(struct wait *wait) {
    const struct requests *requests = wait->session->context;
    if (!channel_send_new(&requests->channel,
                          json_pack("{ss sO sb}", "type", "confirmation_response", "request_id",
                                    wait->key, "allowed", says_yes(wait))))
        wait_fail(wait, UNWRITABLE);
}

static json_t *params_of(const struct session *session, const json_t *request) {
    static const char *const tools[TOOL_VIEW_COUNT] = {NULL, "run_shell_command", "edit",
                                                       "write_file"};
    const json_t *input = json_object_get(request, "input");
    struct planlatch_text tool = fields_peek(request, "tool_name");
    if (planlatch_text_is(tool, QWEN_PLAN_TOOL))
        return plan_offer(fields_peek(input, "plan"),
                          "Qwen implements the plan, and asks before each edit.", true);
    if (planlatch_text_is(tool, "ask_user_question"))
        return questions_params(json_object_get(input, "questions"));
    return tool_detail_params(tool.data, fields_name_index(tool, tools, TOOL_VIEW_COUNT), input,
                              fields_peek(session->origin, "cwd"));
}

static void take_request(struct session *session, const json_t *event) {
    static const struct wait_adapter adapter = {.apply = apply};
    const json_t *request = json_object_get(event, "request");
    session_wait(session, (struct wait_setup){.key = json_object_get(event, "request_id"),
                                              .request = request,
                                              .title = "Qwen waits for a confirmation",
                                              .params = params_of(session, request),
                                              .adapter = &adapter});
}

/* NULL if the no says it all. */
static json_t *words_after_no(const struct wait *wait) {
    const struct wait_answer *answer = &wait->answer;
    if (answer->accepts)
        return questions_in_words(
            json_object_get(json_object_get(wait->request, "input"), "questions"),
            json_object_get(answer->json, "answers"));
    return planlatch_text_is_blank(answer->feedback)
               ? NULL
               : words_of_refusal(wait->kind, answer->feedback);
}

/* `is_certain` says that Qwen has named the verdict, which is then recorded. */
static void take_verdict(struct requests *requests, struct wait *wait, bool is_yes,
                         bool is_certain) {
    bool is_ours = wait->answer.is_given && is_yes == says_yes(wait);
    json_t *words = is_ours && !is_yes ? words_after_no(wait) : NULL;
    if (!is_ours) {
        wait_moved_on_new(wait, is_certain ? wait_verdict(wait, is_yes) : NULL);
        return;
    }
    if (is_yes && wait->kind == KIND_PLAN) {
        json_decref(requests->notes);
        requests->notes =
            words_beside_approval(NULL, wait->answer.plan.edited_plan, wait->answer.feedback);
    }
    requests->prompt_is_ours |= words != NULL;
    if (words && !channel_send_new(&requests->channel,
                                   json_pack("{ss so}", "type", "submit", "text", words)))
        wait_fail(wait, UNWRITABLE);
    wait_applied(wait);
}

void requests_settle(struct requests *requests, bool is_yes) {
    for (struct wait *wait = LIST_FIRST(&requests->session->waits), *next; wait; wait = next) {
        next = LIST_NEXT(wait, link);
        if (!is_yes || wait->kind == KIND_PLAN)
            take_verdict(requests, wait, is_yes, false);
    }
}

static void take_event(struct requests *requests, const json_t *event) {
    const json_t *response = json_object_get(event, "response");
    struct wait *wait = session_find(requests->session, json_object_get(response, "request_id"));
    if (fields_is(event, "type", "control_request")) {
        requests->last_asked_at = planlatch_time_now();
        take_request(requests->session, event);
    } else if (wait && fields_is(response, "subtype", "success")) {
        take_verdict(requests, wait,
                     fields_is_true(json_object_get(response, "response"), "allowed"), true);
    } else {
        wait_moved_on_new(wait, NULL);
    }
}

void requests_follow(struct requests *requests) {
    for (json_t *event; (event = channel_next(&requests->channel)); json_decref(event))
        if (requests->session)
            take_event(requests, event);
}

#include "requests.h"

#include "clients/agents/kit/items/call_rest.h"
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "clients/agents/kit/items/questions.h"
#include "clients/agents/kit/items/tool_detail.h"
#include "proto/fields.h"
#include "proto/text.h"

#include <string.h>

#define UNWRITABLE "Qwen's input file could not be written"
#define NOT_HEARD "the prompt that carried them did not reach Qwen's model"

/* Qwen rewrites the names of files in a prompt, so our words are known by their opening. */
#define OPENING_BYTES 24

/* A yes would submit a question with no answers. */
static bool says_yes(const struct wait *wait) {
    return wait->answer.accepts && wait->kind != KIND_QUESTION;
}

static void apply(struct wait *wait) {
    const struct requests *requests = wait->session->context;
    if (!dual_output_send_new(&requests->output,
                              json_pack("{ss sO sb}", "type", "confirmation_response", "request_id",
                                        wait->key, "allowed", says_yes(wait))))
        wait_fail(wait, UNWRITABLE);
}

/* Two members are only for a team's leader, who is never asked in a dialog. */
static json_t *plan_params(const json_t *input) {
    json_t *params = plan_offer(fields_peek(input, "plan"),
                                "Qwen implements the plan, and asks before each edit.", true);
    call_rest_add_to_text(params, "planContent", input,
                          (const char *[]){"plan", "originalRequest", "researchSummary", NULL});
    return params;
}

static json_t *params_of(const struct session *session, const json_t *request) {
    static const char *const tools[TOOL_VIEW_COUNT] = {NULL, "run_shell_command", "edit",
                                                       "write_file"};
    const json_t *input = json_object_get(request, "input");
    struct planlatch_text tool = fields_peek(request, "tool_name");
    if (planlatch_text_is(tool, QWEN_PLAN_TOOL))
        return plan_params(input);
    if (planlatch_text_is(tool, "ask_user_question"))
        return questions_params_of_call(input);
    return tool_detail_params(tool.data, fields_name_index(tool, tools, TOOL_VIEW_COUNT), input,
                              fields_peek(session->origin, "cwd"));
}

static void take_request(struct requests *requests, const json_t *event) {
    static const struct wait_adapter adapter = {.apply = apply};
    const json_t *request = json_object_get(event, "request");
    struct session *session = requests->session;
    /* The model's reply came first, if this is its call and not a slash command's. */
    session_drop_prompt(session);
    session_wait(session, (struct wait_setup){.key = json_object_get(event, "request_id"),
                                              .request = request,
                                              .title = "Qwen waits for a confirmation",
                                              .params = requests->output.commands_path
                                                            ? params_of(session, request)
                                                            : NULL,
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

/* False if there are none to send. */
static bool send_words(struct requests *requests, struct wait *wait) {
    json_t *words = words_after_no(wait);
    if (!words)
        return false;
    wait_expect_reply_new(wait, (struct wait_words){.message = words});
    if (!dual_output_send_new(&requests->output,
                              json_pack("{ss sO}", "type", "submit", "text", words)))
        wait_unheard(wait, UNWRITABLE);
    return true;
}

/* A verdict proves an answer that is no more than that. An approval's proof is its tool's result,
 * and that of words is the model's reply. */
static void take_verdict(struct requests *requests, struct wait *wait, bool is_yes) {
    if (!wait->answer.is_given || is_yes != says_yes(wait))
        wait_moved_on_new(wait, wait_verdict(wait, is_yes));
    else if (is_yes ? wait->kind != KIND_PLAN : !send_words(requests, wait))
        wait_applied(wait);
}

void requests_take_reply(struct requests *requests) {
    session_accept_prompt(requests->session);
    session_take_reply(requests->session, NULL);
}

bool requests_take_prompt(struct requests *requests, struct planlatch_text prompt) {
    if (!prompt.length) {
        requests_take_reply(requests);
        return false;
    }
    /* The last prompt has had no reply, which is all that shows of one that a hook blocks. */
    session_drop_prompt(requests->session);
    session_lose_words(requests->session, NULL, WORDS_TAKEN, NOT_HEARD);
    bool is_ours = false;
    SESSION_EACH_WAIT (wait, requests->session) {
        const json_t *words = wait->words.message;
        struct planlatch_text opening = text_cut(planlatch_text_of_json(words), OPENING_BYTES);
        if (words && memmem(prompt.data, prompt.length, opening.data, opening.length))
            is_ours = session_take_message(requests->session, words);
        else if (!words && wait->answer.is_given)
            wait_moved_on_new(wait, NULL);
    }
    return is_ours;
}

json_t *requests_take_plan_result(struct requests *requests, const json_t *event) {
    struct wait *wait = LIST_FIRST(&requests->session->waits);
    while (wait && (wait->kind != KIND_PLAN || wait->words.stage))
        wait = LIST_NEXT(wait, link);
    const json_t *shown = json_object_get(json_object_get(event, "tool_response"), "returnDisplay");
    bool is_approved = wait && wait->answer.is_given && wait->answer.accepts &&
                       fields_is(shown, "message", "User approved.");
    json_t *notes = is_approved ? words_beside_approval(NULL, wait->answer.plan.edited_plan,
                                                        wait->answer.feedback)
                                : NULL;
    /* Any other mode was chosen in the dialog. */
    if (is_approved && fields_is(event, "permission_mode", "default"))
        wait_applied(wait);
    else
        wait_moved_on_new(wait, NULL);
    return notes ? words_from_hook_new("PostToolUse", notes) : NULL;
}

bool requests_end_turn(struct requests *requests) {
    session_lose_words(requests->session, NULL, WORDS_TAKEN, NOT_HEARD);
    bool goes_on = false;
    SESSION_EACH_WAIT (wait, requests->session) {
        if (!wait->answer.is_given || says_yes(wait))
            wait_moved_on_new(wait, NULL);
        else
            goes_on |= wait->words.stage || send_words(requests, wait);
    }
    return goes_on;
}

void requests_take_event(struct requests *requests, const json_t *event) {
    const json_t *response = json_object_get(event, "response");
    struct wait *wait = session_find(requests->session, json_object_get(response, "request_id"));
    if (fields_is(event, "type", "control_request")) {
        requests->last_asked_at = planlatch_time_now();
        take_request(requests, event);
    } else if (!wait || wait->words.stage) {
        return;
    } else if (fields_is(response, "subtype", "success")) {
        take_verdict(requests, wait,
                     fields_is_true(json_object_get(response, "response"), "allowed"));
    } else {
        wait_moved_on_new(wait, NULL);
    }
}

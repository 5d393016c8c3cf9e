#include "held_call.h"

#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "clients/agents/kit/items/questions.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define KEY json_null()
#define EARLIER_KEY json_false() /* of a refused call that waits for its proof */
#define APPROVED "Plan approved"

struct wait *held_call_wait(const struct held_call *call) {
    return session_find(call->session, KEY);
}

static json_t *input_of(const json_t *event, const char *name) {
    return json_object_get(json_object_get(event, "tool_input"), name);
}

json_t *held_call_stop(const char *reason) {
    return json_pack("{sb ss}", "continue", false, "stopReason", reason);
}

/* NULL unless the call is refused. The tool's own result cannot be set, and a denial's reason does
 * reach the model, so a question's answer is one too. */
static json_t *reason_of(const struct wait *wait) {
    const struct wait_answer *answer = &wait->answer;
    if (!answer->is_given || (answer->accepts && wait->kind == KIND_PLAN))
        return NULL;
    return answer->accepts ? questions_in_words(input_of(wait->request, "questions"),
                                                json_object_get(answer->json, "answers"))
                           : words_of_refusal(wait->kind, answer->feedback);
}

static json_t *reply_for(struct held_call *call, const struct wait *wait) {
    const struct wait_answer *answer = &wait->answer;
    if (wait->kind == KIND_PLAN && !answer->accepts && planlatch_text_is_blank(answer->feedback))
        return held_call_stop(WORDS_REJECTED);
    json_t *reason = reason_of(wait);
    if (reason)
        return json_pack("{ss so}", "decision", "deny", "reason", reason);
    if (!approval_link_make(&call->link, json_string_value(wait->request), call->is_headless))
        return NULL;
    return json_pack("{s{ss s{ss}}}", "hookSpecificOutput", "hookEventName", "BeforeTool",
                     "tool_input", "plan_filename", call->link.path);
}

static void apply(struct wait *wait) {
    struct held_call *call = wait->session->context;
    json_t *reply = reply_for(call, wait);
    if (!reply)
        wait_fail(wait, "the link that approves a plan could not be made");
    else if (!hook_caller_reply_new(TAKE(call->hook), reply))
        wait_fail(wait, REASON_TOO_LATE);
}

static void give_up(struct wait *wait, const char *failure) {
    (void)failure;
    struct held_call *call = wait->session->context;
    hook_caller_reply_new(TAKE(call->hook),
                          call->is_headless ? held_call_stop(GEMINI_NO_ANSWER) : NULL);
}

static void release(struct wait *wait) {
    struct held_call *call = wait->session->context;
    if (wait != held_call_wait(call))
        return;
    give_up(wait, NULL);
    approval_link_remove(&call->link);
}

/* The name may be absolute, or relative to the plans or to the project. */
static json_t *plan_file_of(const json_t *event) {
    const char *name = json_string_value(input_of(event, "plan_filename"));
    const char *folders[] = {name && *name == '/' ? ""
                                                  : fields_peek(event, GEMINI_PLANS_FOLDER).data,
                             fields_peek(event, "cwd").data};
    for (size_t i = 0; name && i < COUNT_OF(folders); i++) {
        AUTO_FREE char *path = folders[i] ? alloc_format("%s/%s", folders[i], name) : NULL;
        AUTO_FREE char *real = path ? realpath(path, NULL) : NULL;
        const char *plans = fields_peek(event, GEMINI_PLANS_FOLDER).data;
        AUTO_FREE char *real_plans = plans ? realpath(plans, NULL) : NULL;
        /* An edit is written there, so it must be no other file. */
        const char *rest = real_plans ? string_after(real, real_plans) : NULL;
        if (rest && *rest == '/')
            return json_string(real);
    }
    return NULL;
}

void held_call_begin(struct held_call *call, struct hook_caller *hook, const json_t *event) {
    static const struct wait_adapter adapter = {
        .apply = apply, .give_up = give_up, .release = release};
    struct wait_setup setup = {
        .key = KEY, .adapter = &adapter, .hold = call->is_headless ? HOLD_AGENT : HOLD_DIALOG};
    json_auto_t *file = plan_file_of(event);
    json_auto_t *plan = file ? plan_file_read(json_string_value(file)) : NULL;
    if (fields_is(event, "tool_name", GEMINI_QUESTION_TOOL)) {
        setup.title = "Gemini asks a question";
        setup.request = event;
        setup.params = questions_params_of_call(json_object_get(event, "tool_input"));
    } else {
        setup.title = "Gemini asks whether to implement its plan";
        setup.request = file;
        setup.plan_file = json_string_value(file);
        setup.params = plan_offer(planlatch_text_of_json(plan),
                                  call->is_headless
                                      ? "Gemini has no terminal, so it implements the plan in YOLO "
                                        "mode: everything runs without asking."
                                      : "Gemini implements the plan, and asks before each edit.",
                                  true);
    }
    /* Gemini records the results of a message's calls only once all have ended. */
    struct wait *earlier = held_call_wait(call);
    if (earlier && earlier->answer.is_given && !call->link.path)
        earlier->key = EARLIER_KEY;
    bool is_asked = setup.params != NULL;
    struct wait *wait = session_wait(call->session, setup);
    call->hook = hook;
    if (!is_asked)
        give_up(wait, NULL);
}

/* The model was told the link's path, which it may not read, and nothing of an edit. */
static json_t *words_after_approval(const struct wait *wait) {
    AUTO_FREE char *opening =
        alloc_format("The approved plan is the file %s. The other path was only a link to it.",
                     json_string_value(wait->request));
    return words_from_hook_new(
        "AfterTool",
        words_beside_approval(opening, wait->answer.plan.edited_plan, wait->answer.feedback));
}

json_t *held_call_end(struct held_call *call, const json_t *event) {
    struct wait *wait = held_call_wait(call);
    const char *shown = fields_peek(json_object_get(event, "tool_response"), "returnDisplay").data;
    bool is_approved = string_after(shown, APPROVED);
    if (!wait || call->hook)
        return NULL;
    json_t *reply = is_approved && call->link.path ? words_after_approval(wait) : NULL;
    if (reply)
        wait_applied(wait);
    else
        wait_moved_on_new(wait, NULL);
    return reply;
}

void held_call_take_error(const struct held_call *call, const char *error) {
    SESSION_EACH_WAIT (wait, call->session) {
        json_auto_t *reason = reason_of(wait);
        struct planlatch_text words = planlatch_text_trim(planlatch_text_of_json(reason));
        if (error && reason && memmem(error, strlen(error), words.data, words.length))
            wait_applied(wait);
    }
}

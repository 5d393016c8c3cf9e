/* The life of one wait: it carries out what review.h decides. */
#include "session.h"

#include "clients/agents/kit/items/notice.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define HOLDING_NOTICE                                                                             \
    "Its agent shows no dialog while this waits here. Hand it back to answer it there."

static void forget_words(struct wait *wait) {
    json_decref(wait->words.message);
    json_decref(wait->words.subagent);
    free(wait->words.failure);
    wait->words = (struct wait_words){0};
}

static void drop_item(struct wait *wait) {
    forget_words(wait);
    wait->answer = (struct wait_answer){0};
    asking_free(TAKE(wait->asking));
}

static void wait_free(struct wait *wait) {
    if (wait->adapter && wait->adapter->release)
        wait->adapter->release(wait);
    drop_item(wait);
    LIST_REMOVE(wait, link);
    session_report(wait->session);
    json_decref(wait->key);
    json_decref(wait->request);
    json_decref(wait->params);
    json_decref(wait->title);
    free(wait->plan_file);
    free(wait);
}

static void take_result(struct wait *wait) {
    const struct planlatch_result *result = asking_result(wait->asking);
    const json_t *whole = asking_result_json(wait->asking),
                 *json = json_object_get(whole, "answer");
    if (result->state == PLANLATCH_STATE_ANSWERED)
        wait->answer = (struct wait_answer){
            .result = (json_t *)whole,
            .accepts = result->response.approved || fields_is_true(json, "allowed") ||
                       json_object_get(json, "answers"),
            .feedback = json ? fields_peek(json, "feedback") : result->response.feedback,
            .plan = *result,
            .json = json,
        };
    wait_feed(wait, (struct review_event){.kind = REVIEW_RESULT, .result = result});
}

static void on_asking_event(void *context, enum asking_event event) {
    struct wait *wait = context;
    if (event == ASKING_ENDED)
        take_result(wait);
    else if (event == ASKING_FAILED)
        wait_fail(wait, asking_error(wait->asking)->message);
    else if (event == ASKING_OUTAGE && wait->adapter->outage)
        wait->adapter->outage(wait);
    else if (event == ASKING_OUTAGE)
        wait_fail(wait, "the daemon went away and did not come back");
}

static void ask(struct wait *wait) {
    const struct session *session = wait->session;
    drop_item(wait);
    wait->review.shown = fields_peek(wait->params, "planContent");
    wait->asking = asking_start(
        &(struct asking_setup){session->loop, session->socket, wait->limits, on_asking_event, wait},
        wait->params);
}

static void read_text(struct wait *wait) {
    wait->answer.is_given = false;
    forget_words(wait);
    if (wait->adapter->read_text) {
        wait->adapter->read_text(wait);
    } else if (wait->plan_file && !wait->answer.plan.edited_plan.data) {
        json_auto_t *text = plan_file_read(wait->plan_file);
        wait_feed(wait, (struct review_event){REVIEW_TEXT, .text = planlatch_text_of_json(text)});
    } else {
        wait_feed(wait, (struct review_event){.kind = REVIEW_TEXT_IS_OURS});
    }
}

static void apply(struct wait *wait) {
    wait->answer.is_given = true;
    wait->answer.approved = wait->review.approved;
    wait->session->turn.was_refused =
        !wait->answer.accepts ||
        wait->answer.plan.response.selected_action == PLANLATCH_ACTION_EXIT_ONLY;
    if (wait->kind == KIND_PLAN && wait->answer.accepts)
        turn_take_approval(wait->session, asking_id(wait->asking), wait->answer.approved);
    struct planlatch_text edit = wait->answer.plan.edited_plan;
    struct planlatch_error error;
    if (wait->plan_file && edit.data && !file_replace(wait->plan_file, edit, &error))
        wait_fail(wait, error.message);
    else
        wait->adapter->apply(wait);
}

static void give_up(struct wait *wait, const char *failure) {
    wait->is_ending = !wait->title;
    if (wait->adapter->give_up)
        wait->adapter->give_up(wait, failure);
    if (wait->is_ending) {
        wait_free(wait);
        return;
    }
    drop_item(wait);
    session_report(wait->session);
}

void wait_feed(struct wait *wait, struct review_event event) {
    if (!wait->asking)
        return;
    struct review_order order = review_step(&wait->review, event);
    if (order.report == REVIEW_REPORT_WITHDRAWN)
        asking_withdraw(wait->asking, event.elsewhere);
    else if (order.report != REVIEW_REPORT_NOTHING)
        reports_confirm(wait->session->socket, asking_id(wait->asking), order.failure);

    if (order.task == REVIEW_READ_TEXT) {
        read_text(wait);
    } else if (order.task == REVIEW_APPLY) {
        apply(wait);
    } else if (order.task == REVIEW_ASK_AGAIN) {
        fields_put_text(wait->params, "planContent", wait->review.shown);
        ask(wait);
    } else if (order.task == REVIEW_FINISH && !wait->is_ending) {
        give_up(wait, order.failure);
    }
}

static void begin_item(struct wait *wait, const struct wait_setup *setup) {
    json_t *params = wait->params;
    session_accept_prompt(wait->session);
    json_object_update_missing(params, wait->session->origin);
    size_t bytes = fields_peek(params, "planContent").length +
                   fields_peek(json_object_get(params, "ask"), "detail").length;
    wait->limits = setup->hold ? asking_limits_holding_agent(bytes) : asking_limits_beside_dialog();
    if (setup->outage_ms)
        wait->limits.outage_ms = setup->outage_ms;
    if (setup->hold == HOLD_DIALOG) {
        fields_put_new(params, "canHandBack", json_true());
        notice_add(params, HOLDING_NOTICE);
    }
    ask(wait);
}

struct wait *session_wait(struct session *session, struct wait_setup setup) {
    wait_moved_on_new(session_find(session, setup.key), NULL);
    struct wait *wait = alloc_zeroed(1, sizeof *wait);
    *wait = (struct wait){
        .session = session,
        .key = json_incref((json_t *)setup.key),
        .request = json_incref((json_t *)setup.request),
        .kind = setup.params ? kind_of(setup.params) : KIND_ANY,
        .context = setup.context,
        .adapter = setup.adapter,
        .params = setup.params,
        .plan_file = setup.plan_file ? alloc_format("%s", setup.plan_file) : NULL,
        .title = json_string(setup.title),
    };
    LIST_INSERT_HEAD(&session->waits, wait, link);
    if (setup.params)
        begin_item(wait, &setup);
    session_report(session);
    return wait;
}

static void end(struct wait *wait, struct review_event event) {
    if (!wait || wait->is_ending)
        return;
    wait->is_ending = true;
    wait_feed(wait, event);
    wait_free(wait);
}

void wait_applied(struct wait *wait) {
    if (wait && wait->words.stage)
        wait->words.awaits_effect = false;
    else if (wait && wait->words.failure)
        wait_unheard(wait, wait->words.failure);
    else
        end(wait, (struct review_event){.kind = REVIEW_APPLIED});
}

void wait_unheard(struct wait *wait, const char *why) {
    AUTO_FREE char *reason = alloc_format("the model was not seen to get your words: %s", why);
    end(wait, (struct review_event){.kind = REVIEW_FAILED, .reason = reason});
}

void wait_unconfirmed(struct wait *wait) {
    end(wait, (struct review_event){.kind = REVIEW_HANDED_OVER});
}

void wait_moved_on_new(struct wait *wait, json_t *elsewhere) {
    if (wait && wait->kind == KIND_PLAN && !wait->is_ending &&
        !(wait->answer.is_given && wait->answer.accepts) && fields_is_true(elsewhere, "approved"))
        turn_take_approval(wait->session, wait->asking ? asking_id(wait->asking) : NULL,
                           fields_peek(wait->params, "planContent"));
    end(wait, (struct review_event){.kind = REVIEW_MOVED_ON, .elsewhere = elsewhere});
    json_decref(elsewhere);
}

void wait_fail(struct wait *wait, const char *reason) {
    wait_feed(wait, (struct review_event){.kind = REVIEW_FAILED, .reason = reason});
}

json_t *wait_verdict(const struct wait *wait, bool accepts) {
    if (wait->kind == KIND_QUESTION)
        return accepts ? json_object() : json_pack("{sb}", "declined", true);
    return json_pack("{sb}", wait->kind == KIND_PLAN ? "approved" : "allowed", accepts);
}

void wait_expect_reply_new(struct wait *wait, struct wait_words words) {
    forget_words(wait);
    wait->words = words;
    wait->words.stage = words.message ? WORDS_SENT : WORDS_TAKEN;
}

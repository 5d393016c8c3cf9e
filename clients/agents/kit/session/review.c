#include "review.h"

#include "clients/agents/kit/daemon/reports.h"

bool review_same_text(struct planlatch_text a, struct planlatch_text b) {
    a = planlatch_text_trim(a);
    b = planlatch_text_trim(b);
    struct planlatch_text line_a, line_b;
    while (planlatch_text_next_line(&a, &line_a))
        if (!planlatch_text_next_line(&b, &line_b) || !planlatch_text_equal(line_a, line_b))
            return false;
    return b.length == 0;
}

static struct review_order enter(struct review *review, enum review_state state,
                                 struct review_order order) {
    review->state = state;
    return order;
}

static struct review_order finish(struct review *review, enum review_report report,
                                  const char *failure) {
    return enter(review, REVIEW_OVER, (struct review_order){report, REVIEW_FINISH, failure});
}

/* A plan that still waits is withdrawn, and an answer that was given is marked as not applied. */
static struct review_order give_up(struct review *review, const char *failure) {
    static const enum review_report reports[] = {
        [REVIEW_ASKING] = REVIEW_REPORT_WITHDRAWN,
        [REVIEW_CHECKING] = REVIEW_REPORT_NOT_APPLIED,
        [REVIEW_APPLYING] = REVIEW_REPORT_NOT_APPLIED,
        [REVIEW_REREADING] = REVIEW_REPORT_NOTHING,
    };
    return finish(review, reports[review->state], failure);
}

static const char *why_unanswered(enum planlatch_state state) {
    static const char *const reasons[PLANLATCH_STATE_COUNT] = {
        [PLANLATCH_STATE_CANCELLED] = "the item was cancelled",
        [PLANLATCH_STATE_SUPERSEDED] = "the plan was superseded",
        [PLANLATCH_STATE_EXPIRED] = "the item expired",
    };
    return reasons[state] ? reasons[state] : "the item ended with no answer";
}

static struct review_order take_result(struct review *review,
                                       const struct planlatch_result *result) {
    if (result->state != PLANLATCH_STATE_ANSWERED)
        return finish(review, REVIEW_REPORT_NOTHING, why_unanswered(result->state));
    /* A rejection holds whatever the text is now. */
    if (!result->response.approved)
        return enter(review, REVIEW_APPLYING, (struct review_order){.task = REVIEW_APPLY});
    review->approved = result->edited_plan.data ? result->edited_plan : review->shown;
    return enter(review, REVIEW_CHECKING, (struct review_order){.task = REVIEW_READ_TEXT});
}

static struct review_order ask_again(struct review *review, struct planlatch_text text,
                                     enum review_report report) {
    json_auto_t *as_utf8 = planlatch_text_encode(text);
    if (!as_utf8 || planlatch_text_is_blank(text))
        return finish(review, report, REASON_PLAN_CHANGED);
    *review = (struct review){.state = REVIEW_ASKING, .shown = text};
    return (struct review_order){report, REVIEW_ASK_AGAIN, REASON_PLAN_CHANGED};
}

static struct review_order check_text(struct review *review, struct review_event event) {
    bool is_approved = event.kind == REVIEW_TEXT_IS_OURS ||
                       (event.text.data && review_same_text(event.text, review->approved));
    if (!is_approved)
        return ask_again(review, event.text, REVIEW_REPORT_NOT_APPLIED);
    return enter(review, REVIEW_APPLYING, (struct review_order){.task = REVIEW_APPLY});
}

struct review_order review_step(struct review *review, struct review_event event) {
    enum review_state state = review->state;
    switch (event.kind) {
    case REVIEW_RESULT:
        if (state == REVIEW_ASKING)
            return take_result(review, event.result);
        break;
    case REVIEW_TEXT:
    case REVIEW_TEXT_IS_OURS:
        if (state == REVIEW_CHECKING)
            return check_text(review, event);
        if (state == REVIEW_REREADING)
            return ask_again(review, event.text, REVIEW_REPORT_NOTHING);
        break;
    case REVIEW_APPLIED:
        if (state == REVIEW_APPLYING)
            return finish(review, REVIEW_REPORT_APPLIED, NULL);
        break;
    case REVIEW_HANDED_OVER:
        if (state == REVIEW_APPLYING)
            return finish(review, REVIEW_REPORT_NOTHING, NULL);
        break;
    case REVIEW_CHANGED:
        if (state == REVIEW_APPLYING)
            return enter(review, REVIEW_REREADING,
                         (struct review_order){REVIEW_REPORT_NOT_APPLIED, REVIEW_READ_TEXT,
                                               REASON_PLAN_CHANGED});
        break;
    case REVIEW_MOVED_ON:
    case REVIEW_FAILED:
        if (state != REVIEW_OVER)
            return give_up(review, event.kind == REVIEW_FAILED ? event.reason : REASON_TOO_LATE);
        break;
    }
    return (struct review_order){.task = REVIEW_WAIT};
}

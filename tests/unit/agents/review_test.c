#include "clients/agents/kit/daemon/reports.h"
#include "clients/agents/kit/session/review.h"
#include "tests/unit/support.h"

static const struct planlatch_result approval = {.state = PLANLATCH_STATE_ANSWERED,
                                                 .response.approved = true};
static const struct planlatch_result rejection = {.state = PLANLATCH_STATE_ANSWERED};
static const struct planlatch_result edited_approval = {
    .state = PLANLATCH_STATE_ANSWERED, .response.approved = true, .edited_plan = {"edited", 6}};
static const struct planlatch_result cancellation = {.state = PLANLATCH_STATE_CANCELLED};

// clang-format off
#define RESULT(given) {.kind = REVIEW_RESULT, .result = &(given)}
#define TEXT(string) {.kind = REVIEW_TEXT, .text = {string, sizeof(string) - 1}}
#define UNREADABLE {.kind = REVIEW_TEXT}
#define BARE(name) {.kind = REVIEW_##name}
#define FAILURE {.kind = REVIEW_FAILED, .reason = "it broke"}
#define ORDER(report, task) {REVIEW_REPORT_##report, REVIEW_##task, NULL}
#define FAILING(report, task, failure) {REVIEW_REPORT_##report, REVIEW_##task, failure}

/* Each starts with "shown" in the inbox, and ends with the step that finishes the review. */
static const struct {
    struct review_event event;
    struct review_order order;
} stories[][8] = {
    {{RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("\xEF\xBB\xBFshown\r\n"), ORDER(NOTHING, APPLY)},
     {BARE(APPLIED), ORDER(APPLIED, FINISH)}},

    {{RESULT(rejection), ORDER(NOTHING, APPLY)},
     {BARE(HANDED_OVER), ORDER(NOTHING, FINISH)}},

    {{RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("other"), FAILING(NOT_APPLIED, ASK_AGAIN, REASON_PLAN_CHANGED)},
     {RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("shown"), FAILING(NOT_APPLIED, ASK_AGAIN, REASON_PLAN_CHANGED)},
     {BARE(MOVED_ON), FAILING(WITHDRAWN, FINISH, REASON_TOO_LATE)}},

    /* An edit was approved, so the text that was shown no longer is. */
    {{RESULT(edited_approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("shown"), FAILING(NOT_APPLIED, ASK_AGAIN, REASON_PLAN_CHANGED)},
     {RESULT(edited_approval), ORDER(NOTHING, READ_TEXT)},
     {BARE(TEXT_IS_OURS), ORDER(NOTHING, APPLY)},
     {FAILURE, FAILING(NOT_APPLIED, FINISH, "it broke")}},

    {{RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("shown"), ORDER(NOTHING, APPLY)},
     {BARE(CHANGED), FAILING(NOT_APPLIED, READ_TEXT, REASON_PLAN_CHANGED)},
     {TEXT("shown"), FAILING(NOTHING, ASK_AGAIN, REASON_PLAN_CHANGED)},
     {RESULT(cancellation), FAILING(NOTHING, FINISH, "the item was cancelled")}},

    {{RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {UNREADABLE, FAILING(NOT_APPLIED, FINISH, REASON_PLAN_CHANGED)}},

    {{RESULT(approval), ORDER(NOTHING, READ_TEXT)},
     {TEXT("not UTF-8: \xFF"), FAILING(NOT_APPLIED, FINISH, REASON_PLAN_CHANGED)}},

    {{BARE(APPLIED), ORDER(NOTHING, WAIT)},
     {BARE(TEXT_IS_OURS), ORDER(NOTHING, WAIT)},
     {FAILURE, FAILING(WITHDRAWN, FINISH, "it broke")}},
};

static const struct review_event any_event[] = {
    RESULT(approval), RESULT(rejection), RESULT(edited_approval), RESULT(cancellation),
    TEXT("shown"), TEXT("edited"), TEXT("other"), TEXT(" "), UNREADABLE, BARE(TEXT_IS_OURS),
    BARE(APPLIED), BARE(CHANGED), BARE(HANDED_OVER), BARE(MOVED_ON), FAILURE,
};
// clang-format on

START_TEST(a_story_gives_its_orders) {
    struct review review = {.shown = LITERAL("shown")};
    for (size_t step = 0; review.state != REVIEW_OVER; step++) {
        ck_assert_uint_lt(step, COUNT_OF(stories[_i]));
        struct review_order order = review_step(&review, stories[_i][step].event);
        ck_assert_int_eq(order.report, stories[_i][step].order.report);
        ck_assert_int_eq(order.task, stories[_i][step].order.task);
        ck_assert_pstr_eq(order.failure, stories[_i][step].order.failure);
    }
}

/* What an onlooker knows, from the events and the orders alone. */
struct onlooker {
    struct planlatch_text in_inbox, approved;
    bool rejected, put_to_agent, finished;
};

/* Not ck_assert, which reports each success to the parent process. */
#define REQUIRE(condition)                                                                         \
    if (!(condition))                                                                              \
    ck_abort_msg("%s", #condition)

static void observe(struct onlooker *seen, struct review_event event, struct review_order order) {
    if (order.task == REVIEW_WAIT) {
        REQUIRE(order.report == REVIEW_REPORT_NOTHING);
        return;
    }
    REQUIRE(!seen->finished);
    if (event.result == &rejection)
        seen->rejected = true;
    else if (event.result == &approval)
        seen->approved = seen->in_inbox;
    else if (event.result == &edited_approval)
        seen->approved = edited_approval.edited_plan;

    if (order.report == REVIEW_REPORT_APPLIED)
        REQUIRE(seen->put_to_agent && event.kind == REVIEW_APPLIED);
    if (order.task == REVIEW_APPLY && !seen->rejected) {
        REQUIRE(seen->approved.data);
        REQUIRE(event.kind == REVIEW_TEXT_IS_OURS ||
                planlatch_text_equal(event.text, seen->approved));
    }
    seen->put_to_agent = order.task == REVIEW_APPLY;
    seen->finished = order.task == REVIEW_FINISH;
    if (order.task == REVIEW_ASK_AGAIN)
        *seen = (struct onlooker){.in_inbox = event.text};
}

static void try_every_event(struct review review, struct onlooker seen, int steps_left) {
    for (size_t i = 0; steps_left && i < COUNT_OF(any_event); i++) {
        struct review next = review;
        struct onlooker seen_next = seen;
        struct review_order order = review_step(&next, any_event[i]);
        observe(&seen_next, any_event[i], order);
        if (order.task != REVIEW_WAIT)
            try_every_event(next, seen_next, steps_left - 1);
        else
            REQUIRE(next.state == review.state);
    }
}

START_TEST(no_order_of_events_applies_a_text_that_was_not_approved) {
    try_every_event((struct review){.shown = LITERAL("shown")},
                    (struct onlooker){.in_inbox = LITERAL("shown")}, 9);
}

static const struct {
    const char *a, *b;
    bool same;
} texts[] = {
    {"a\nb", "a\r\nb\r\n", true}, {"\xEF\xBB\xBF a", "a", true}, {"a\nb", "a\n b", false},
    {"a\nb", "a\n\nb", false},    {"a", "a\nb", false},          {"a", "", false},
};

START_TEST(only_line_endings_and_the_ends_may_differ) {
    struct planlatch_text a = planlatch_text_of(texts[_i].a), b = planlatch_text_of(texts[_i].b);
    ck_assert_int_eq(review_same_text(a, b), texts[_i].same);
    ck_assert_int_eq(review_same_text(b, a), texts[_i].same);
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_story_gives_its_orders, stories);
    tcase_add_test(tests, no_order_of_events_applies_a_text_that_was_not_approved);
    ADD_TABLE(tests, only_line_endings_and_the_ends_may_differ, texts);
}

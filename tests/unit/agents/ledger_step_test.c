#include "clients/agents/claude-code/ledger_step.h"
#include "tests/unit/support.h"

static const struct planlatch_response approval = {.approved = true};
static const struct planlatch_response exit_only = {.approved = true,
                                                    .selected_action = PLANLATCH_ACTION_EXIT_ONLY};
static const struct planlatch_response rejection = {.feedback = {"no", 2}};

// clang-format off
#define T(string) {string, sizeof(string) - 1}
#define PROPOSE(id, plan) \
    {LEDGER_PLAN_PROPOSED, .new_id = T(id), .tool_use_id = T("use-" id), .prompt_id = T("turn"), .text = T(plan)}
#define CLAIM(plan) {LEDGER_CLAIM, .new_id = T("spare"), .text = T(plan)}
#define ANSWER(id, given) \
    {LEDGER_ANSWER, .request_id = T(id), .new_id = T(id), .text = T("plan"), .response = &(given)}
#define RAN(id, new_mode, plan) \
    {LEDGER_PLAN_RAN, .tool_use_id = T("use-" id), .mode = T(new_mode), .text = T(plan)}
#define BATCH_ENDED(id, told) \
    {LEDGER_BATCH_ENDED, .tool_use_id = T("use-" id), .mode = T("plan"), .text = T(told)}
#define TOOL_IN(turn) {LEDGER_TOOL_STARTS, .prompt_id = T(turn)}
#define GIVES(verdict, report, stage) LEDGER_##verdict, LEDGER_REPORT_##report, LEDGER_##stage
#define ASKED \
    {PROPOSE("a", "plan"), GIVES(GO_ON, NOTHING, PROPOSED)}, {CLAIM("plan"), GIVES(GO_ON, NOTHING, ASKED)}
#define ANSWERED(given) ASKED, {ANSWER("a", given), GIVES(GO_ON, NOTHING, ANSWERED)}

static const struct step {
    struct ledger_event event;
    enum ledger_verdict verdict;
    enum ledger_report report;
    enum ledger_stage stage;
} stories[][8] = {
    {ANSWERED(approval),
     {RAN("a", "default", "plan"), GIVES(ADD_NOTES, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(GO_ON, NOTHING, APPLIED)}},

    /* A stop holds the rest of its turn, another plan included, and no later turn. */
    {ANSWERED(exit_only),
     {RAN("a", "default", "plan"), GIVES(ADD_NOTES, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(HOLD_TOOL, NOTHING, APPLIED)},
     {PROPOSE("b", "plan"), GIVES(HOLD_TOOL, NOTHING, APPLIED)},
     {TOOL_IN("next"), GIVES(GO_ON, NOTHING, APPLIED)}},

    {ANSWERED(approval),
     {RAN("a", "default", "other"), GIVES(WRONG_TEXT, NOT_APPLIED, ENDED)},
     {TOOL_IN("turn"), GIVES(HOLD_TOOL, NOTHING, ENDED)}},

    /* The dialog was a moment sooner, with another mode. */
    {ANSWERED(approval), {RAN("a", "acceptEdits", "plan"), GIVES(ADD_NOTES, NOT_APPLIED, ENDED)}},

    /* A rejection holds its own batch alone: the model goes on planning in the same turn. */
    {ANSWERED(rejection),
     {TOOL_IN("turn"), GIVES(HOLD_TOOL, NOTHING, ANSWERED)},
     {BATCH_ENDED("a", "The user rejected this plan. no"), GIVES(GO_ON, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(GO_ON, NOTHING, APPLIED)}},

    {ANSWERED(rejection), {RAN("a", "default", "plan"), GIVES(GO_ON, NOT_APPLIED, ENDED)}},

    {ASKED,
     {RAN("a", "default", "plan"), GIVES(GO_ON, CANCEL, ENDED)},
     {ANSWER("a", approval), GIVES(TOO_LATE, NOTHING, ENDED)}},

    /* The hook that asks starts only after the dialog has been answered. */
    {{PROPOSE("a", "plan"), GIVES(GO_ON, NOTHING, PROPOSED)},
     {BATCH_ENDED("a", "typed"), GIVES(GO_ON, NOTHING, MISSED)},
     {CLAIM("plan"), GIVES(TOO_LATE, NOTHING, ENDED)}},

    /* Late events of an old plan. */
    {ASKED,
     {PROPOSE("b", "newer"), GIVES(GO_ON, CANCEL, PROPOSED)},
     {CLAIM("plan"), GIVES(TOO_LATE, NOTHING, PROPOSED)},
     {RAN("a", "default", "plan"), GIVES(GO_ON, NOTHING, PROPOSED)},
     {ANSWER("a", approval), GIVES(TOO_LATE, NOTHING, PROPOSED)},
     {CLAIM("newer"), GIVES(GO_ON, NOTHING, ASKED)}},

    {ANSWERED(approval), {{.kind = LEDGER_SESSION_ENDED}, GIVES(GO_ON, NOT_APPLIED, ENDED)}},
};

static const struct ledger_event any_events[] = {
    PROPOSE("a", "plan"), PROPOSE("b", "newer"), CLAIM("plan"), CLAIM("newer"),
    ANSWER("a", approval), ANSWER("a", exit_only), ANSWER("a", rejection), ANSWER("b", approval),
    RAN("a", "default", "plan"), RAN("a", "default", "other"), RAN("b", "auto", "plan"),
    BATCH_ENDED("a", "The user rejected this plan."), BATCH_ENDED("b", "typed"), TOOL_IN("turn"),
    {.kind = LEDGER_SESSION_ENDED}, {.kind = LEDGER_SESSION_CLEARED},
};
// clang-format on

START_TEST(each_story_goes_as_written) {
    struct ledger_entry entry = {0};
    for (const struct step *step = stories[_i]; step->stage != LEDGER_EMPTY; step++) {
        struct ledger_order order = ledger_step(&entry, step->event);
        ck_assert_msg(order.verdict == step->verdict && order.report == step->report &&
                          entry.stage == step->stage,
                      "step %td gave verdict %d, report %d and stage %d", step - stories[_i],
                      order.verdict, order.report, entry.stage);
    }
}
END_TEST

START_TEST(in_any_order_only_an_answer_whose_effect_shows_is_applied) {
    uint64_t seed = 1;
    unsigned applied = 0;
    struct ledger_entry entry = {0};
    for (int i = 0; i < 20000; i++) {
        struct ledger_entry before = entry;
        struct ledger_event event = any_events[random_below(&seed, COUNT_OF(any_events))];
        struct ledger_order order = ledger_step(&entry, event);
        if (entry.stopped_turn && random_below(&seed, 4) == 0)
            entry = (struct ledger_entry){0}; /* the person starts another session */
        if (order.report != LEDGER_REPORT_APPLIED)
            continue;
        applied++;
        ck_assert_int_eq(before.stage, LEDGER_ANSWERED);
        ck_assert_int_eq(event.kind,
                         before.response.approved ? LEDGER_PLAN_RAN : LEDGER_BATCH_ENDED);
        if (before.response.approved)
            ck_assert(planlatch_text_equal(event.text, before.plan));
    }
    ck_assert_uint_gt(applied, 20);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, each_story_goes_as_written, stories);
    tcase_add_test(tests, in_any_order_only_an_answer_whose_effect_shows_is_applied);
}

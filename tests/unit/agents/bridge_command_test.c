#include "clients/agents/kit/extension/bridge_command.h"
#include "tests/unit/support.h"

static struct bridge_command command;

static void decode(const char *line) {
    struct planlatch_error error;
    ASSERT_OK(bridge_command_decode(&command, parsed("%s", line), &error), error);
}

static const struct {
    const char *more;
    bool holds_agent;
    int64_t outage_ms;
} waits[] = {
    {"", false, ASKING_NO_LIMIT},
    {", 'outageMs': 200", true, 200},
    {", 'outageMs': true", true, 20000},
    {", 'outageMs': null", true, ASKING_NO_LIMIT},
};

START_TEST(only_an_agent_that_is_held_gives_up_on_the_daemon) {
    decode(FORMATTED("{'ask': {'planContent': 'x'}%s}", waits[_i].more));
    ck_assert_int_eq(command.kind, BRIDGE_ASK);
    ck_assert_int_eq(command.limits.first_contact_ms != ASKING_NO_LIMIT, waits[_i].holds_agent);
    ck_assert_int_eq(command.limits.outage_ms, waits[_i].outage_ms);
}
END_TEST

START_TEST(an_extension_is_asked_for_its_text_only_if_it_says_so) {
    decode("{'ask': {'planContent': 'x'}, 'readsText': true}");
    ck_assert(command.reads_text);
    decode("{'ask': {'planContent': 'x'}}");
    ck_assert(!command.reads_text);
}
END_TEST

/* Each comes to a review of "x" that is in the given state. */
static const struct {
    const char *line;
    enum review_state state;
    enum review_report report;
    enum review_task task;
} steps[] = {
    {"{'text': 'x\\r\\n'}", REVIEW_CHECKING, REVIEW_REPORT_NOTHING, REVIEW_APPLY},
    {"{'text': 'y'}", REVIEW_CHECKING, REVIEW_REPORT_NOT_APPLIED, REVIEW_ASK_AGAIN},
    {"{'confirm': 'applied'}", REVIEW_APPLYING, REVIEW_REPORT_APPLIED, REVIEW_FINISH},
    {"{'confirm': 'applied'}", REVIEW_CHECKING, REVIEW_REPORT_NOTHING, REVIEW_WAIT},
    {"{'confirm': 'changed'}", REVIEW_APPLYING, REVIEW_REPORT_NOT_APPLIED, REVIEW_READ_TEXT},
    {"{'confirm': 'late'}", REVIEW_APPLYING, REVIEW_REPORT_NOT_APPLIED, REVIEW_FINISH},
    {"{'confirm': 'failed', 'reason': 'no'}", REVIEW_APPLYING, REVIEW_REPORT_NOT_APPLIED,
     REVIEW_FINISH},
    {"{'cancel': null}", REVIEW_ASKING, REVIEW_REPORT_WITHDRAWN, REVIEW_FINISH},
    {"{'cancel': null}", REVIEW_CHECKING, REVIEW_REPORT_NOT_APPLIED, REVIEW_FINISH},
};

START_TEST(a_line_moves_the_review) {
    struct review review = {
        .state = steps[_i].state, .shown = LITERAL("x"), .approved = LITERAL("x")};
    decode(steps[_i].line);
    ck_assert_int_eq(command.kind, BRIDGE_EVENT);
    struct review_order order = review_step(&review, command.event);
    ck_assert_int_eq(order.report, steps[_i].report);
    ck_assert_int_eq(order.task, steps[_i].task);
}
END_TEST

START_TEST(a_cancel_may_bring_the_answer_from_elsewhere) {
    decode("{'cancel': {'approved': true, 'selectedAction': 'exit_only', 'newField': 1}}");
    ASSERT_MEMBERS(command.event.elsewhere, "{'selectedAction':'exit_only'}");
    decode("{'cancel': null}");
    ck_assert_int_eq(command.event.kind, REVIEW_MOVED_ON);
    ck_assert_ptr_null(command.event.elsewhere);
}
END_TEST

static const struct {
    const char *line, *mention;
} refused[] = {
    {"{}", "unknown command"},           {"{'ask': {}}", "planContent"},
    {"{'text': 5}", "string"},           {"{'confirm': true}", "applied"},
    {"{'confirm': 'failed'}", "reason"}, {"{'report': {}}", "required"},
};

START_TEST(a_line_that_makes_no_sense_is_refused) {
    struct planlatch_error error;
    ck_assert(!bridge_command_decode(&command, parsed("%s", refused[_i].line), &error));
    ck_assert_msg(strstr(error.message, refused[_i].mention), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, only_an_agent_that_is_held_gives_up_on_the_daemon, waits);
    tcase_add_test(tests, an_extension_is_asked_for_its_text_only_if_it_says_so);
    ADD_TABLE(tests, a_line_moves_the_review, steps);
    tcase_add_test(tests, a_cancel_may_bring_the_answer_from_elsewhere);
    ADD_TABLE(tests, a_line_that_makes_no_sense_is_refused, refused);
}

#include "clients/agents/claude-code/turns/turn_step.h"
#include "proto/fields.h"
#include "tests/unit/support.h"

#define SUBMIT(turn, text)                                                                         \
    "{'hook_event_name':'UserPromptSubmit','prompt_id':'" turn "','prompt':'" text "'}"

START_TEST(a_dialog_counts_as_a_wait_only_if_it_stays) {
    struct turn turn = {0};
    ck_assert(!turn_take_status(&turn, true, 1));
    int64_t due = turn_due(&turn, 1);
    ck_assert(due > 1 && due < 1000);
    ck_assert(turn_take_status(&turn, true, due));
    ck_assert_int_eq(turn_due(&turn, due), 0);
    ck_assert(!turn_take_status(&turn, false, due));
    ck_assert_int_eq(turn_due(&turn, due), 0);
    ck_assert(!turn_take_status(&turn, true, due));
}
END_TEST

/* "hunter2" is blocked, as a turn's first prompt and during another turn. */
START_TEST(late_twice_and_in_any_order_a_blocked_prompt_is_never_the_sessions) {
    const json_t *opening = parsed(SUBMIT("1", "work"));
    const json_t *events[] = {
        parsed(SUBMIT("1", "hunter2")),
        parsed(SUBMIT("1", "more")),
        parsed("{'hook_event_name':'PreToolUse','prompt_id':'1'}"),
        parsed("{'hook_event_name':'PreToolUse','prompt_id':'2','agent_id':'a'}"),
        parsed("{'hook_event_name':'SessionEnd','prompt_id':'2'}"),
        parsed("{'hook_event_name':'Stop','prompt_id':'1'}"),
        parsed("{'type':'user','message':{'content':'work'}}"),
        parsed("{'type':'attachment','attachment':{'prompt':'more'}}"),
        parsed("{'type':'assistant','timestamp':'2030-01-01T00:00:00.000Z'}"),
        parsed("{'type':'system','promptSubmitEnding':{'promptKept':false,"
               "'ending':{'kind':'blocked_by_hook','reason':'No'}}}"),
        parsed(SUBMIT("2", "hunter2")),
    };
    uint64_t seed = 1;
    unsigned accepted = 0, reported = 0;
    for (int round = 0; round < 2000; round++) {
        struct turn turn = {0};
        turn_take_hook(&turn, opening, 0);
        for (int64_t now = 1; now < 5000; now += (int64_t)random_below(&seed, 500)) {
            const json_t *event = events[random_below(&seed, COUNT_OF(events))];
            /* A prompt is typed into the turn that runs. */
            if (json_object_get(event, "prompt") && fields_is(event, "prompt_id", "1") &&
                !planlatch_text_is(planlatch_text_of_json(turn.id), "1"))
                continue;
            bool is_entry = json_object_get(event, "type") != NULL;
            json_auto_t *report = is_entry ? turn_take_entry(&turn, event, now) : NULL;
            reported += report != NULL;
            if (!is_entry)
                turn_take_hook(&turn, event, now);
            turn_take_status(&turn, false, now);
            ck_assert(!planlatch_text_is(planlatch_text_of_json(turn.prompt), "hunter2"));
        }
        accepted += planlatch_text_is(planlatch_text_of_json(turn.prompt), "more");
        turn_deinit(&turn);
    }
    ck_assert(accepted > 20 && reported > 20);
}
END_TEST

START_TEST(an_outcome_that_is_written_late_has_its_own_prompt_and_quotes_none) {
    struct turn turn = {0};
    turn_take_hook(&turn, parsed(SUBMIT("1", "hunter2")), 0);
    turn_take_hook(&turn, parsed(SUBMIT("2", "other")), 0);
    json_auto_t *report = turn_take_entry(
        &turn,
        parsed("{'type':'system','content':'No\\n\\nOriginal prompt: hunter2','promptSubmitEnding':"
               "{'promptKept':false,'ending':{'kind':'blocked_by_hook','reason':'No hunter2'}}}"),
        1);
    ck_assert(fields_is(report, "prompt", "hunter2"));
    ck_assert(fields_is(json_object_get(report, "outcome"), "reason", "No [the prompt]"));
    ASSERT_JSON(keep_json(turn_open_prompts(&turn)), "['other']");
    turn_deinit(&turn);
}
END_TEST

#define QUEUE(operation) "{'type':'queue-operation','operation':'" operation "','content':'next'}"

static const struct {
    const char *entries[2], *prompt;
} queues[] = {
    {{QUEUE("enqueue"), QUEUE("dequeue")}, "next"},
    {{QUEUE("enqueue"), QUEUE("popAll")}, "work"}, /* it was taken back */
    {{"{}", "{}"}, "work"},                        /* a hook blocked it */
};

START_TEST(a_turn_with_no_hook_for_its_prompt_has_the_one_that_was_queued) {
    struct turn turn = {0};
    turn_take_hook(&turn, parsed(SUBMIT("1", "work")), 0);
    turn_take_hook(&turn, parsed(SUBMIT("1", "next")), 0);
    for (size_t i = 0; i < COUNT_OF(queues[_i].entries); i++)
        turn_take_entry(&turn, parsed("%s", queues[_i].entries[i]), 1);
    turn_take_hook(&turn, parsed("{'hook_event_name':'Stop','prompt_id':'1'}"), 2);
    ck_assert_str_eq(json_string_value(turn.prompt), "work");
    turn_take_hook(&turn, parsed("{'hook_event_name':'StopFailure','prompt_id':'2'}"), 3);
    ck_assert_str_eq(json_string_value(turn.prompt), queues[_i].prompt);
    turn_deinit(&turn);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_turn_with_no_hook_for_its_prompt_has_the_one_that_was_queued, queues);
    tcase_add_test(tests, a_dialog_counts_as_a_wait_only_if_it_stays);
    tcase_add_test(tests, late_twice_and_in_any_order_a_blocked_prompt_is_never_the_sessions);
    tcase_add_test(tests, an_outcome_that_is_written_late_has_its_own_prompt_and_quotes_none);
}

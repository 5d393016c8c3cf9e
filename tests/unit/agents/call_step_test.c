#include "clients/agents/claude-code/calls/call_step.h"
#include "proto/fields.h"
#include "tests/unit/support.h"

#define CALL(command) "'tool_name':'Bash','tool_input':{'command':'" command "'}"

static const json_t *request(void) {
    return parsed("{'hook_event_name':'PermissionRequest'," CALL("make") "}");
}

static struct call_order status(struct call *call, int64_t now, enum claude_activity activity) {
    return call_step(call, (struct call_event){CALL_STATUS, activity, now, NULL});
}

START_TEST(a_dialog_that_closes_withdraws_its_item_and_one_that_flickers_does_not) {
    struct call call = {.request = request()};
    ck_assert_int_eq(status(&call, 1, CLAUDE_WAITING).task, CALL_WAIT);
    ck_assert_int_eq(status(&call, 100, CLAUDE_BUSY).task, CALL_WAIT);
    ck_assert_int_eq(status(&call, 200, CLAUDE_WAITING).task, CALL_WAIT);
    ck_assert_int_eq(call.due, 0);
    ck_assert_int_eq(status(&call, 9000, CLAUDE_BUSY).task, CALL_WAIT);
    ck_assert_int_lt(call.due, 10000);
    struct call_order order = status(&call, call.due, CLAUDE_BUSY);
    ck_assert_int_eq(order.task, CALL_MOVED_ON);
    ASSERT_JSON(keep_json(order.elsewhere), "{}");
}
END_TEST

START_TEST(late_twice_and_in_any_order_only_its_own_effect_applies_an_answer) {
    const json_t *allow = parsed("{'allowed':true}"), *asked = request();
    const json_t *ran = parsed("{'hook_event_name':'PostToolUse'," CALL("make") "}");
    const json_t *denied = parsed("{'hook_event_name':'PostToolBatch','tool_calls':"
                                  "[{'tool_response':'The user did not allow this call.'}]}");
    const struct call_event events[] = {
        {CALL_ANSWER, .json = allow},
        {CALL_ANSWER, .json = parsed("{'allowed':false}")},
        {CALL_HOOK, .json = ran},
        {CALL_HOOK, .json = denied},
        {CALL_HOOK, .json = asked},
        {CALL_HOOK, .json = parsed("{'hook_event_name':'PostToolUse'," CALL("rm") "}")},
        {CALL_HOOK,
         .json = parsed("{'hook_event_name':'PostToolUse','agent_id':'a'," CALL("make") "}")},
        {.kind = CALL_STATUS},
        {.kind = CALL_KEY},
        {.kind = CALL_HOOK_LOST},
        {.kind = CALL_SESSION_GONE},
    };
    uint64_t seed = 1;
    unsigned applied = 0;
    for (int round = 0; round < 5000; round++) {
        struct call call = {.request = asked, .holds_dialog = round % 4 == 0};
        const json_t *given = NULL;
        bool has_hook = true;
        struct call_order order = {0};
        for (int64_t now = 1; order.task <= CALL_DECIDE; now += (int64_t)random_below(&seed, 500)) {
            struct call_event event = events[random_below(&seed, COUNT_OF(events))];
            event.now = now;
            event.activity = (enum claude_activity)random_below(&seed, CLAUDE_IDLE + 1);
            order = call_step(&call, event);
            has_hook &= event.kind != CALL_HOOK_LOST;
            if (order.task == CALL_DECIDE) {
                ck_assert(event.kind == CALL_ANSWER && !given && has_hook);
                given = event.json;
            }
            ck_assert(fields_is(call.decision, "behavior", "allow") == (given == allow));
            ck_assert(event.kind != CALL_SESSION_GONE || order.task > CALL_DECIDE);
            if (order.task == CALL_APPLIED)
                ck_assert(given && event.json == (given == allow ? ran : denied));
        }
        applied += order.task == CALL_APPLIED;
        json_decref(order.elsewhere);
        json_decref(call.decision);
    }
    ck_assert_uint_gt(applied, 20);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_dialog_that_closes_withdraws_its_item_and_one_that_flickers_does_not);
    tcase_add_test(tests, late_twice_and_in_any_order_only_its_own_effect_applies_an_answer);
}

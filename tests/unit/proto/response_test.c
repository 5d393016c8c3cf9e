/* UIExitPlanModeResponse, from what a UI sends to what the agent gets. */
#include "tests/unit/support.h"

#define ANY_PLAN "{'summary':'s','canDefer':true}"
#define OFFERING(actions) "{'summary':'s','actions':[" actions "]}"

static struct planlatch_error error;

/* The response as the agent gets it, or NULL when it is refused. */
static json_t *delivered(const char *request_json, const char *response_json) {
    struct planlatch_request request;
    struct planlatch_response response;
    ASSERT_OK(planlatch_request_decode(&request, parsed("%s", request_json), &error), error);
    if (!planlatch_response_decode(&response, parsed("%s", response_json), &error) ||
        !planlatch_request_admit(&request, &response, &error))
        return NULL;
    return keep_json(planlatch_response_encode(&response));
}

struct delivery {
    const char *sent, *delivered;
};

static const struct delivery defaults[] = {
    {"{'approved':true}", "{'approved':true,'selectedAction':'interactive'}"},
    {"{'approved':true,'autoApproveEdits':false}",
     "{'approved':true,'autoApproveEdits':false,'selectedAction':'interactive'}"},
    {"{'approved':true,'autoApproveEdits':true}",
     "{'approved':true,'autoApproveEdits':true,'selectedAction':'autopilot'}"},
};

START_TEST(default_action_follows_auto_approve_edits) {
    ASSERT_JSON(delivered(ANY_PLAN, defaults[_i].sent), defaults[_i].delivered);
}
END_TEST

static const char *const complete_approvals[] = {
    "{'approved':true,'selectedAction':'exit_only'}",
    "{'approved':true,'selectedAction':'interactive'}",
    "{'approved':true,'selectedAction':'autopilot'}",
    "{'approved':true,'selectedAction':'autopilot_fleet'}",
    "{'approved':true,'selectedAction':'interactive','autoApproveEdits':true}",
    "{'approved':true,'selectedAction':'autopilot','autoApproveEdits':false}",
    "{'approved':true,'selectedAction':'interactive','deferImplementation':true}",
    "{'approved':true,'selectedAction':'autopilot','deferImplementation':true}",
    "{'approved':true,'selectedAction':'autopilot_fleet','deferImplementation':true}",
    "{'approved':true,'selectedAction':'exit_only','deferImplementation':false}",
    "{'approved':true,'selectedAction':'interactive','feedback':''}",
    "{'approved':true,'selectedAction':'interactive','feedback':'mind\\u0000 the café\\n'}",
};

START_TEST(approval_with_an_action_is_delivered_as_given) {
    ASSERT_JSON(delivered(ANY_PLAN, complete_approvals[_i]), complete_approvals[_i]);
}
END_TEST

static const struct delivery spellings[] = {
    {"{'approved':true,'selected_action':'autopilot_fleet'}",
     "{'approved':true,'selectedAction':'autopilot_fleet'}"},
    {"{'approved':true,'auto_approve_edits':true}",
     "{'approved':true,'autoApproveEdits':true,'selectedAction':'autopilot'}"},
    {"{'approved':true,'defer_implementation':true}",
     "{'approved':true,'deferImplementation':true,'selectedAction':'interactive'}"},
    {"{'approved':true,'selectedAction':'exit_only','selected_action':'exit_only'}",
     "{'approved':true,'selectedAction':'exit_only'}"},
    {"{'approved':true,'selectedAction':null,'selected_action':'exit_only'}",
     "{'approved':true,'selectedAction':'exit_only'}"},
};

START_TEST(snake_case_comes_out_as_camel_case) {
    ASSERT_JSON(delivered(ANY_PLAN, spellings[_i].sent), spellings[_i].delivered);
}
END_TEST

START_TEST(null_means_absent) {
    ASSERT_JSON(delivered(ANY_PLAN, "{'approved':true,'selectedAction':null,'feedback':null,"
                                    "'autoApproveEdits':null,'deferImplementation':null}"),
                "{'approved':true,'selectedAction':'interactive'}");
}
END_TEST

static const struct delivery rejections[] = {
    {"{'approved':false}", "{'approved':false}"},
    {"{'approved':false,'feedback':'no'}", "{'approved':false,'feedback':'no'}"},
    {"{'approved':false,'selectedAction':'autopilot','autoApproveEdits':true,'feedback':'no'}",
     "{'approved':false,'feedback':'no'}"},
    {"{'approved':false,'selectedAction':'exit_only','deferImplementation':true}",
     "{'approved':false}"},
};

START_TEST(rejection_keeps_only_feedback_whatever_was_offered) {
    ASSERT_JSON(delivered(OFFERING("'exit_only'"), rejections[_i].sent), rejections[_i].delivered);
}
END_TEST

static const struct {
    const char *sent, *named;
} malformed[] = {
    {"true", "response"},
    {"[]", "response"},
    {"{}", "approved"},
    {"{'approved':null}", "approved"},
    {"{'approved':'true'}", "approved"},
    {"{'approved':1}", "approved"},
    {"{'approved':true,'selectedAction':2}", "selectedAction"},
    {"{'approved':true,'selectedAction':''}", "selectedAction"},
    {"{'approved':true,'selectedAction':'Autopilot'}", "selectedAction"},
    {"{'approved':true,'selectedAction':'autopilot\\u0000'}", "selectedAction"},
    {"{'approved':true,'selected_action':'later'}", "selected_action"},
    {"{'approved':true,'autoApproveEdits':'yes'}", "autoApproveEdits"},
    {"{'approved':true,'auto_approve_edits':1}", "auto_approve_edits"},
    {"{'approved':true,'deferImplementation':0}", "deferImplementation"},
    {"{'approved':true,'defer_implementation':[]}", "defer_implementation"},
    {"{'approved':true,'feedback':['a']}", "feedback"},
    {"{'approved':true,'autoApproveEdit':true}", "autoApproveEdit "},
    {"{'approved':false,'feedbak':'no'}", "feedbak"},
    {"{'approved':false,'autoApproveEdits':'yes'}", "autoApproveEdits"},
    {"{'approved':true,'selectedAction':'exit_only','selected_action':'autopilot'}",
     "selected_action"},
    {"{'approved':true,'autoApproveEdits':false,'auto_approve_edits':true}", "auto_approve_edits"},
};

START_TEST(unknown_or_mistyped_field_is_named) {
    ck_assert_ptr_null(delivered(ANY_PLAN, malformed[_i].sent));
    ASSERT_ERROR(error, -32602, malformed[_i].named);
}
END_TEST

static const struct {
    const char *request, *sent, *named;
} not_offered[] = {
    {OFFERING("'interactive'"), "{'approved':true,'selectedAction':'exit_only'}", "exit_only"},
    {OFFERING("'autopilot'"), "{'approved':true,'selectedAction':'autopilot_fleet'}",
     "autopilot_fleet"},
    {OFFERING("'autopilot'"), "{'approved':true}", "interactive"},
    {OFFERING("'interactive'"), "{'approved':true,'autoApproveEdits':true}", "autopilot"},
    {"{'summary':'s'}", "{'approved':true,'deferImplementation':true}", "canDefer"},
    {"{'summary':'s','canDefer':false}", "{'approved':true,'defer_implementation':true}",
     "canDefer"},
    {ANY_PLAN, "{'approved':true,'selectedAction':'exit_only','deferImplementation':true}",
     "exit_only"},
};

START_TEST(approval_beyond_the_offer_is_refused) {
    ck_assert_ptr_null(delivered(not_offered[_i].request, not_offered[_i].sent));
    ASSERT_ERROR(error, -32602, not_offered[_i].named);
}
END_TEST

START_TEST(not_deferring_needs_no_can_defer) {
    ASSERT_JSON(delivered("{'summary':'s'}", "{'approved':true,'deferImplementation':false}"),
                "{'approved':true,'deferImplementation':false,'selectedAction':'interactive'}");
}
END_TEST

START_TEST(recommended_action_is_not_the_default) {
    ASSERT_JSON(delivered("{'summary':'s','recommendedAction':'autopilot'}", "{'approved':true}"),
                "{'approved':true,'selectedAction':'interactive'}");
}
END_TEST

START_TEST(answer_given_elsewhere_may_have_unknown_fields) {
    struct planlatch_response response;
    const json_t *sent = parsed("{'approved':true,'selected_action':'autopilot','mood':'good'}");
    ASSERT_OK(planlatch_response_decode_lenient(&response, sent, &error), error);
    ASSERT_JSON(keep_json(planlatch_response_encode(&response)),
                "{'approved':true,'selectedAction':'autopilot'}");

    ck_assert(!planlatch_response_decode_lenient(&response, parsed("{'mood':'good'}"), &error));
    ASSERT_ERROR(error, -32602, "approved");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, default_action_follows_auto_approve_edits, defaults);
    ADD_TABLE(tests, approval_with_an_action_is_delivered_as_given, complete_approvals);
    ADD_TABLE(tests, snake_case_comes_out_as_camel_case, spellings);
    tcase_add_test(tests, null_means_absent);
    ADD_TABLE(tests, rejection_keeps_only_feedback_whatever_was_offered, rejections);
    ADD_TABLE(tests, unknown_or_mistyped_field_is_named, malformed);
    ADD_TABLE(tests, approval_beyond_the_offer_is_refused, not_offered);
    tcase_add_test(tests, not_deferring_needs_no_can_defer);
    tcase_add_test(tests, recommended_action_is_not_the_default);
    tcase_add_test(tests, answer_given_elsewhere_may_have_unknown_fields);
}

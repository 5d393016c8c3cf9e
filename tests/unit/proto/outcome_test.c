/* PromptSubmitOutcome, and the report that carries it. */
#include "tests/unit/support.h"

static struct planlatch_error error;

static json_t *normalised(const json_t *sent) {
    struct planlatch_outcome outcome;
    ASSERT_OK(planlatch_outcome_decode(&outcome, sent, &error), error);
    return keep_json(planlatch_outcome_encode(&outcome));
}

static const char *const verdicts[] = {"blocked_by_hook", "stopped_by_hook", "dropped_by_hook",
                                       "not_passed_on"};

START_TEST(verdict_keeps_its_reason_and_either_prompt_kept) {
    for (int kept = 0; kept <= 1; kept++) {
        const char *sent = FORMATTED("{'kind':'%s','prompt_kept':%s,'reason':'a\\u0000\\u001b'}",
                                     verdicts[_i], kept ? "true" : "false");
        ASSERT_JSON(normalised(parsed("%s", sent)), sent);
    }
}
END_TEST

START_TEST(no_verdict_kind_beside_a_verdict_is_absent) {
    ASSERT_JSON(normalised(parsed("{'kind':'%s','no_verdict_kind':'hook_failed',"
                                  "'prompt_kept':false}",
                                  verdicts[_i])),
                FORMATTED("{'kind':'%s','prompt_kept':false}", verdicts[_i]));
}
END_TEST

START_TEST(prompt_kept_is_never_inferred_from_a_verdict) {
    struct planlatch_outcome outcome;
    ck_assert(!planlatch_outcome_decode(&outcome, parsed("{'kind':'%s'}", verdicts[_i]), &error));
    ASSERT_ERROR(error, -32602, "prompt_kept");
}
END_TEST

static const char *const no_verdict_kinds[] = {
    "remote_run_failed",
    "remote_run_timed_out",
    "interrupted",
    "remote_runner_refused",
    "unsupported_in_cloud_session",
    "output_distrusted",
    "callback_timed_out",
    "hook_failed",
    "hook_timed_out",
    "hooks_never_ran",
    "personal_config_refused",
    "rewrite_unplaceable",
};

START_TEST(no_verdict_keeps_its_kind_and_drops_the_reason) {
    ASSERT_JSON(normalised(parsed("{'kind':'no_verdict','no_verdict_kind':'%s','prompt_kept':false,"
                                  "'reason':'r'}",
                                  no_verdict_kinds[_i])),
                FORMATTED("{'kind':'no_verdict','no_verdict_kind':'%s','prompt_kept':false}",
                          no_verdict_kinds[_i]));
}
END_TEST

static const struct {
    const char *sent, *normalised;
} normalisations[] = {
    {"{'prompt_kept':true}", "{'prompt_kept':true}"},
    {"{'prompt_kept':false,'reason':'r'}", "{'prompt_kept':false}"},
    {"{'kind':'eaten_by_hook','prompt_kept':true,'reason':'r'}", "{'prompt_kept':true}"},
    {"{'kind':'eaten_by_hook','prompt_kept':true,'reason':{'a':1}}", "{'prompt_kept':true}"},
    {"{'kind':'','prompt_kept':true,'reason':'r'}", "{'prompt_kept':true}"},
    {"{'kind':'eaten_by_hook','no_verdict_kind':'interrupted','prompt_kept':false}",
     "{'prompt_kept':false}"},
    {"{'no_verdict_kind':'interrupted','prompt_kept':false}", "{'prompt_kept':false}"},
    {"{'kind':'no_verdict','prompt_kept':true,'reason':'r'}",
     "{'kind':'no_verdict','prompt_kept':true}"},
    {"{'kind':'no_verdict','no_verdict_kind':'eclipse','prompt_kept':false,'reason':'r'}",
     "{'kind':'no_verdict','prompt_kept':false}"},
    {"{'kind':null,'no_verdict_kind':null,'reason':null,'prompt_kept':true}",
     "{'prompt_kept':true}"},
    {"{'kind':'blocked_by_hook','reason':null,'prompt_kept':false,'hook':{'name':'lint'}}",
     "{'kind':'blocked_by_hook','prompt_kept':false}"},
    {"{'kind':'no_verdict','noVerdictKind':'hook_failed','promptKept':true}",
     "{'kind':'no_verdict','no_verdict_kind':'hook_failed','prompt_kept':true}"},
    {"{'promptKept':false}", "{'prompt_kept':false}"},
};

START_TEST(outcome_is_normalised) {
    ASSERT_JSON(normalised(parsed("%s", normalisations[_i].sent)), normalisations[_i].normalised);
}
END_TEST

static const struct {
    const char *sent, *named;
} bad_reports[] = {
    {"{}", "outcome"},
    {"{'outcome':'blocked_by_hook'}", "outcome"},
    {"{'outcome':{}}", "prompt_kept"},
    {"{'outcome':{'kind':'no_verdict'}}", "prompt_kept"},
    {"{'outcome':{'prompt_kept':null}}", "prompt_kept"},
    {"{'outcome':{'prompt_kept':'false'}}", "prompt_kept"},
    {"{'outcome':{'promptKept':0}}", "promptKept"},
    {"{'outcome':{'prompt_kept':true,'promptKept':false}}", "promptKept"},
    {"{'outcome':{'kind':'blocked_by_hook','prompt_kept':true,'reason':1}}", "reason"},
    {"{'outcome':{'prompt_kept':true},'eventId':7}", "eventId"},
};

START_TEST(bad_report_names_the_field) {
    struct planlatch_report report;
    ck_assert(!planlatch_report_decode(&report, parsed("%s", bad_reports[_i].sent), &error));
    ASSERT_ERROR(error, -32602, bad_reports[_i].named);
}
END_TEST

START_TEST(report_keeps_its_origin_and_detail) {
    const char *sent = "{'outcome':{'kind':'no_verdict','prompt_kept':false},'agent':'a',"
                       "'sessionId':'s','cwd':'/c','host':'h','eventId':'e','detail':'d'}";
    struct planlatch_report report;
    ASSERT_OK(planlatch_report_decode(&report, parsed("%s", sent), &error), error);
    ASSERT_JSON(keep_json(planlatch_report_encode(&report)), sent);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, verdict_keeps_its_reason_and_either_prompt_kept, verdicts);
    ADD_TABLE(tests, no_verdict_kind_beside_a_verdict_is_absent, verdicts);
    ADD_TABLE(tests, prompt_kept_is_never_inferred_from_a_verdict, verdicts);
    ADD_TABLE(tests, no_verdict_keeps_its_kind_and_drops_the_reason, no_verdict_kinds);
    ADD_TABLE(tests, outcome_is_normalised, normalisations);
    ADD_TABLE(tests, bad_report_names_the_field, bad_reports);
    tcase_add_test(tests, report_keeps_its_origin_and_detail);
}

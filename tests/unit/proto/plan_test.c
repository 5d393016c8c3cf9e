/* The plan record, the result that an agent gets, and the times in them. */
#include "tests/unit/support.h"

#include <time.h>

#define REQUEST                                                                                    \
    "'requestId':'p','summary':'S','planContent':'a\\u0000b','actions':['interactive'],"           \
    "'canDefer':false,'canEdit':true,'createdAt':'2026-01-31T09:00:00.007Z',"
#define ENDED REQUEST "'via':'control','revision':1,'completedAt':'2026-01-31T09:05:00.000Z',"
#define ANSWERED                                                                                   \
    "{" ENDED "'state':'answered','editedPlan':'c\\u0000d','delivered':true,"                      \
    "'response':{'approved':true,'selectedAction':'interactive','feedback':'f'},"                  \
    "'comments':[{'startLine':1,'endLine':1,'text':'t'}],'answeredBy':{'name':'ui','pid':42},"     \
    "'applied':false,'appliedReason':'too late'}"

static struct planlatch_error error;

static const char *const records[] = {
    "{" REQUEST "'state':'pending','via':'agent','revision':2,'previousRequestId':'o'}",
    ANSWERED,
    "{" ENDED "'state':'answered','response':{'approved':false},'delivered':false,"
    "'answeredBy':{'name':'ui','pid':42}}",
    "{" ENDED "'state':'cancelled'}",
    "{" ENDED "'state':'cancelled','answeredElsewhere':{'approved':true}}",
    "{" ENDED "'state':'superseded'}",
    "{" ENDED "'state':'expired'}",
    "{" ENDED "'state':'abandoned'}",
};

START_TEST(record_round_trips) {
    struct planlatch_plan plan;
    ASSERT_OK(planlatch_plan_decode(&plan, parsed("%s", records[_i]), &error), error);
    ASSERT_JSON(keep_json(planlatch_plan_encode(&plan)), records[_i]);
}
END_TEST

START_TEST(brief_record_lacks_only_the_two_texts) {
    struct planlatch_plan plan;
    ASSERT_OK(planlatch_plan_decode(&plan, parsed("%s", ANSWERED), &error), error);
    json_t *brief = keep_json(planlatch_plan_encode_brief(&plan));
    ASSERT_MEMBERS(brief, "{'planContent':null,'editedPlan':null}");
    json_object_update(brief, parsed("{'planContent':'a\\u0000b','editedPlan':'c\\u0000d'}"));
    ASSERT_JSON(brief, ANSWERED);
}
END_TEST

static const struct {
    const char *member, *value;
} damages[] = {
    {"requestId", "null"}, {"state", "'approved'"}, {"state", "null"},         {"revision", "0"},
    {"revision", "null"},  {"createdAt", "null"},   {"completedAt", "'noon'"}, {"response", "null"},
};

START_TEST(damaged_record_names_the_field) {
    json_t *record = parsed("%s", ANSWERED);
    json_object_set(record, damages[_i].member, parsed("%s", damages[_i].value));
    struct planlatch_plan plan;
    ck_assert(!planlatch_plan_decode(&plan, record, &error));
    ASSERT_ERROR(error, -32602, damages[_i].member);
}
END_TEST

START_TEST(answered_result_round_trips) {
    const char *sent = "{'requestId':'p','state':'answered','editedPlan':'a\\u0000b',"
                       "'response':{'approved':true,'selectedAction':'autopilot'}}";
    struct planlatch_result result;
    ASSERT_OK(planlatch_result_decode(&result, parsed("%s", sent), &error), error);
    ASSERT_JSON(keep_json(planlatch_result_encode(&result)), sent);
}
END_TEST

static const char *const unanswered[] = {"cancelled", "superseded", "expired", "abandoned"};

START_TEST(unanswered_result_is_sent_as_a_bare_rejection) {
    struct planlatch_result result = {
        .request_id = LITERAL("p"),
        .state = planlatch_state_named(planlatch_text_of(unanswered[_i])),
        .response = {.approved = true, .feedback = LITERAL("f")},
        .edited_plan = LITERAL("e"),
    };
    ASSERT_JSON(
        keep_json(planlatch_result_encode(&result)),
        FORMATTED("{'requestId':'p','state':'%s','response':{'approved':false}}", unanswered[_i]));
}
END_TEST

START_TEST(unanswered_result_is_never_read_as_an_approval) {
    const json_t *sent = parsed("{'requestId':'p','state':'%s','response':{'approved':true},"
                                "'editedPlan':'e'}",
                                unanswered[_i]);
    struct planlatch_result result;
    ASSERT_OK(planlatch_result_decode(&result, sent, &error), error);
    ck_assert(!result.response.approved);
    ck_assert_ptr_null(result.edited_plan.data);
}
END_TEST

struct moment {
    const char *text;
    int64_t time;
};

static const struct moment canonical_times[] = {
    {"1969-12-31T23:59:59.999Z", -1},
    {"1970-01-01T00:00:00.000Z", 0},
    {"2001-09-09T01:46:40.007Z", 1000000000007},
    {"2024-02-29T23:59:59.999Z", 1709251199999},
    {"2038-01-19T03:14:08.000Z", 2147483648000},
};

START_TEST(time_is_utc_with_milliseconds_in_any_zone) {
    setenv("TZ", "EAST-9", 1);
    tzset();
    const struct moment *moment = &canonical_times[_i];
    ck_assert_str_eq(json_string_value(keep_json(planlatch_time_encode(moment->time))),
                     moment->text);
    int64_t time;
    ck_assert(planlatch_time_parse(moment->text, &time));
    ck_assert_int_eq(time, moment->time);
}
END_TEST

static const struct moment other_times[] = {
    {"2001-09-09T01:46:40Z", 1000000000000},        {"2001-09-09T01:46:40.5Z", 1000000000500},
    {"2001-09-09T01:46:40.123999Z", 1000000000123}, {"2001-09-09T07:16:40+05:30", 1000000000000},
    {"2001-09-08T17:46:40-08:00", 1000000000000},
};

START_TEST(time_is_read_with_any_offset_or_precision) {
    int64_t time;
    ck_assert(planlatch_time_parse(other_times[_i].text, &time));
    ck_assert_int_eq(time, other_times[_i].time);
}
END_TEST

static const char *const bad_times[] = {
    "",
    "2026-01-31",
    "2026-01-31T09:00:00",
    "2026-02-30T09:00:00Z",
    "2026-13-01T09:00:00Z",
    "2026-01-31T09:00:00Z sharp",
    "26-01-31T09:00:00Z",
    "9999-12-31T23:00:00-05:00",
};

START_TEST(bad_time_is_refused) {
    int64_t time;
    ck_assert(!planlatch_time_parse(bad_times[_i], &time));
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, record_round_trips, records);
    tcase_add_test(tests, brief_record_lacks_only_the_two_texts);
    ADD_TABLE(tests, damaged_record_names_the_field, damages);
    tcase_add_test(tests, answered_result_round_trips);
    ADD_TABLE(tests, unanswered_result_is_sent_as_a_bare_rejection, unanswered);
    ADD_TABLE(tests, unanswered_result_is_never_read_as_an_approval, unanswered);
    ADD_TABLE(tests, time_is_utc_with_milliseconds_in_any_zone, canonical_times);
    ADD_TABLE(tests, time_is_read_with_any_offset_or_precision, other_times);
    ADD_TABLE(tests, bad_time_is_refused, bad_times);
}

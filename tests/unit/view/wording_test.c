/* What the UIs say about a record. These tests pin facts, and leave the phrasing free. */
#include "tests/unit/support.h"

#include "clients/view/wording.h"

#define ASSERT_SAYS(sentence, part)                                                                \
    ck_assert_msg(strstr(sentence, part), "\"%s\" does not say \"%s\"", sentence, part)

static const json_t *record_with(const char *members) {
    return parsed("{'requestId':'p','summary':'s',%s}", members);
}

static char *word_folder(struct planlatch_text cwd) {
    return word_project(keep_json(json_pack("{so*}", "cwd", planlatch_text_encode(cwd))));
}

START_TEST(every_kind_and_no_verdict_kind_has_its_own_sentence) {
    const char *sentences[PLANLATCH_OUTCOME_COUNT + PLANLATCH_NO_VERDICT_COUNT];
    size_t count = 0;
    for (int kind = 0; kind < PLANLATCH_OUTCOME_COUNT; kind++)
        sentences[count++] = word_outcome(&(struct planlatch_outcome){.kind = kind});
    for (int cause = 1; cause < PLANLATCH_NO_VERDICT_COUNT; cause++)
        sentences[count++] = word_outcome(&(struct planlatch_outcome){
            .kind = PLANLATCH_OUTCOME_NO_VERDICT, .no_verdict_kind = cause});

    for (size_t i = 0; i < count; i++) {
        ck_assert_ptr_nonnull(sentences[i]);
        ck_assert_pstr_eq(strrchr(sentences[i], '.'), ".");
        for (size_t earlier = 0; earlier < i; earlier++)
            ck_assert_str_ne(sentences[i], sentences[earlier]);
    }
}
END_TEST

START_TEST(prompt_fate_follows_prompt_kept_and_not_the_kind) {
    for (int kind = 0; kind < PLANLATCH_OUTCOME_COUNT; kind++) {
        struct planlatch_outcome kept = {.kind = kind, .prompt_kept = true}, lost = {.kind = kind};
        ASSERT_SAYS(word_prompt_fate(&kept), "will still see");
        ASSERT_SAYS(word_prompt_fate(&lost), "will not see");
    }
}
END_TEST

START_TEST(detail_stands_in_for_a_missing_reason) {
    struct planlatch_report report = {.detail = LITERAL("detail\n")};
    ASSERT_TEXT(word_outcome_reason(&report), "detail");
    report.outcome.reason = LITERAL("reason");
    ASSERT_TEXT(word_outcome_reason(&report), "reason");
}
END_TEST

#define APPROVED "'state':'answered','response':{'approved':true,'selectedAction':'autopilot'}"

static const struct {
    const char *members, *state;
    enum tone tone;
    const char *ending;
} states[] = {
    {"'state':'pending'", "pending", TONE_ACCENT, "waiting"},
    {"'state':'cancelled'", "cancelled", TONE_FAINT, "withdrew"},
    {"'state':'superseded'", "superseded", TONE_FAINT, "newer plan"},
    {"'state':'expired'", "expired", TONE_FAINT, "expired"},
    {"'state':'abandoned'", "abandoned", TONE_FAINT, "stopped waiting"},
    {"'state':'cancelled','answeredElsewhere':{'approved':true}", "approved in agent", TONE_FAINT,
     "own dialog"},
    {"'state':'cancelled','answeredElsewhere':{'approved':false}", "rejected in agent", TONE_FAINT,
     "rejected"},
    {"'state':'answered','response':{'approved':false}", "rejected", TONE_BAD, "rejected"},
    {APPROVED ",'delivered':true", "approved", TONE_GOOD, "approved as autopilot"},
    {APPROVED ",'delivered':false", "approved", TONE_GOOD, "not collected"},
    {APPROVED ",'delivered':true,'applied':false", "not applied", TONE_WARNING, "did not apply"},
    {APPROVED ",'priorMode':'auto','keepMode':true", "approved", TONE_GOOD, "keeping auto mode"},
    {"'kind':'permission','state':'answered','answer':{'allowed':true}", "allowed", TONE_GOOD,
     "allowed once"},
    {"'kind':'permission','state':'answered','answer':{'allowed':true,'optionId':'1'},'ask':{'"
     "options':[{'id':'1','label':'Allow make'}]}",
     "allowed", TONE_GOOD, "(Allow make)"},
    {"'kind':'permission','state':'cancelled','answeredElsewhere':{}", "answered in agent",
     TONE_FAINT, "own dialog"},
    {"'kind':'permission','state':'cancelled','handedBack':true", "handed back", TONE_FAINT,
     "handed back"},
    {"'kind':'question','state':'answered','answer':{'declined':true}", "declined", TONE_BAD,
     "declined"},
};

START_TEST(state_is_told_by_word_tone_and_sentence) {
    const json_t *record = record_with(states[_i].members);
    ck_assert_str_eq(word_state(record), states[_i].state);
    ck_assert_int_eq(word_state_tone(record), states[_i].tone);
    const char *ending = keep_string(word_ending(record));
    ASSERT_SAYS(ending, states[_i].ending);
}
END_TEST

START_TEST(approval_tells_all_that_it_grants) {
    const json_t *plain = record_with("'state':'answered','response':{'approved':true,'"
                                      "selectedAction':'interactive','autoApproveEdits':false}");
    ck_assert_str_eq(keep_string(word_answer(plain)), "approved as interactive");
    const char *words =
        keep_string(word_answer(record_with("'state':'answered','response':{'approved':true,'"
                                            "autoApproveEdits':true,'deferImplementation':true}")));
    ASSERT_SAYS(words, "auto-approved");
    ASSERT_SAYS(words, "deferred");
}
END_TEST

static const struct {
    const char *text, *word;
} shell_words[] = {
    {"deploy-1.2_b", "deploy-1.2_b"}, {"a b", "'a b'"},   {"$(id)", "'$(id)'"},
    {"it's", "'it'\\''s'"},           {"a\\", "'a'\\\\"}, {"-m", "'-m'"},
};

START_TEST(text_is_quoted_as_one_shell_word) {
    ck_assert_str_eq(keep_string(word_for_shell(planlatch_text_of(shell_words[_i].text))),
                     shell_words[_i].word);
}
END_TEST

START_TEST(untrusted_text_is_made_safe) {
    const json_t *record =
        record_with(APPROVED ",'answeredBy':{'name':'ui\\u001b'},'applied':false,"
                             "'appliedReason':'why\\n'");
    const char *ending = keep_string(word_ending(record));
    ASSERT_SAYS(ending, "ui␛");
    ASSERT_SAYS(ending, "why␊");
}
END_TEST

static const struct {
    char *(*word)(struct planlatch_text);
    const char *text, *shown;
} labels[] = {
    {word_short_id, "0123456789abcdef0123456789abcdef", "01234567"},
    {word_short_id, "01234567-89ab-cdef-0123-456789abcdef", "01234567"},
    {word_short_id, "deploy-the-new-cache-to-staging-first",
     "deploy-the-new-cache-to-staging-first"},
    {word_folder, "/src/shop", "shop"},
    {word_folder, "/src/shop//", "shop"},
    {word_folder, "/src/\x1B", "␛"},
    {word_folder, "/", "/"},
    {word_folder, NULL, "-"},
    {word_or_dash, "", "-"},
};

START_TEST(label_is_short_and_never_empty) {
    ck_assert_str_eq(keep_string(labels[_i].word(planlatch_text_of(labels[_i].text))),
                     labels[_i].shown);
}
END_TEST

static const struct {
    int64_t milliseconds;
    const char *age;
} ages[] = {{-5000, "0s"},    {999, "0s"},     {59999, "59s"},    {60000, "1m"},
            {3599999, "59m"}, {3600000, "1h"}, {86399999, "23h"}, {86400000, "1d"}};

START_TEST(age_takes_the_largest_whole_unit) {
    ck_assert_str_eq(keep_string(word_age(10000, 10000 + ages[_i].milliseconds)), ages[_i].age);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_and_no_verdict_kind_has_its_own_sentence);
    tcase_add_test(tests, prompt_fate_follows_prompt_kept_and_not_the_kind);
    tcase_add_test(tests, detail_stands_in_for_a_missing_reason);
    ADD_TABLE(tests, state_is_told_by_word_tone_and_sentence, states);
    tcase_add_test(tests, approval_tells_all_that_it_grants);
    ADD_TABLE(tests, text_is_quoted_as_one_shell_word, shell_words);
    tcase_add_test(tests, untrusted_text_is_made_safe);
    ADD_TABLE(tests, label_is_short_and_never_empty, labels);
    ADD_TABLE(tests, age_takes_the_largest_whole_unit, ages);
}

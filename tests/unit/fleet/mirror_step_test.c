#include "../support.h"
#include "clients/fleet/mirror_step.h"

#define COMBINATIONS (5 * 5 * 3 * 512)

static struct mirror_facts combination(int number) {
    int bits = number / 75;
    return (struct mirror_facts){.at_home = number % 5,
                                 .here = number / 5 % 5,
                                 .fate = number / 25 % 3,
                                 .at_home_for_ms = bits & 1 ? MIRROR_GRACE_MS : 0,
                                 .has_offer = bits & 2,
                                 .is_marked = bits & 4,
                                 .is_due = bits & 8,
                                 .is_unreachable = bits & 16,
                                 .is_forgotten = bits & 32,
                                 .is_up_to_date = bits & 64,
                                 .has_sent_erasure = bits & 128,
                                 .is_sending = bits & 256};
}

START_TEST(an_answer_is_sent_then_erased_then_settled) {
    for (int i = 0; i < COMBINATIONS; i++) {
        struct mirror_facts facts = combination(i);
        enum mirror_action action = mirror_step(&facts);
        bool is_answered = facts.here == HERE_ANSWERED;
        bool is_decided = is_answered && facts.fate != FATE_OPEN;
        bool may_be_applied_yet = facts.is_sending && facts.at_home != AT_HOME_ENDED;
        ck_assert_int_eq(action == MIRROR_ERASE, is_decided && !facts.has_sent_erasure);
        ck_assert_int_eq(action == MIRROR_SETTLE,
                         is_decided && facts.has_sent_erasure && !may_be_applied_yet);
        ck_assert_int_eq(action == MIRROR_SEND, is_answered && facts.fate == FATE_OPEN &&
                                                    facts.is_due && facts.is_up_to_date);
        ck_assert(action != MIRROR_FORGET || facts.here == HERE_ABSENT);
    }
}
END_TEST

START_TEST(nothing_is_asked_or_withdrawn_on_old_news) {
    for (int i = 0; i < COMBINATIONS; i++) {
        struct mirror_facts facts = combination(i);
        enum mirror_action action = mirror_step(&facts);
        if (action == MIRROR_ASK)
            ck_assert(facts.is_up_to_date && facts.at_home == AT_HOME_WAITS &&
                      !facts.is_unreachable);
        if (action == MIRROR_CANCEL)
            ck_assert(facts.is_up_to_date && (facts.at_home > AT_HOME_WAITS || facts.is_forgotten));
    }
}
END_TEST

START_TEST(no_ghost_stays) {
    for (int i = 0; i < COMBINATIONS; i++) {
        struct mirror_facts facts = combination(i);
        bool is_shown = facts.here == HERE_PENDING || facts.here == HERE_ORPHANED;
        bool is_over =
            facts.is_forgotten || (facts.at_home > AT_HOME_WAITS && facts.at_home_for_ms);
        if (is_shown && is_over && facts.is_up_to_date)
            ck_assert_int_eq(mirror_step(&facts), MIRROR_CANCEL);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_answer_is_sent_then_erased_then_settled);
    tcase_add_test(tests, nothing_is_asked_or_withdrawn_on_old_news);
    tcase_add_test(tests, no_ghost_stays);
}

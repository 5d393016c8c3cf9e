#include "clients/notify/quota.h"
#include "tests/unit/support.h"

#define SECOND ((int64_t)1000)
#define HOUR (3600 * SECOND)
#define MIDNIGHT (HOUR * 24 * 20000)

static const struct {
    int from_hour, to_hour, seconds_apart;
    int64_t longest_wait;
    int least_withdrawn;
} days[] = {
    {9, 17, 600, 0, 48}, /* an ordinary day has no delay, and every push is withdrawn */
    {9, 17, 240, 0, 50},
    {9, 17, 30, QUOTA_PACE_MS, 50},
    {0, 24, 5, QUOTA_PACE_MS, 20},
};

/* Each push is followed by its withdrawal, if the quota can spare one. */
START_TEST(a_day_stays_within_the_quota_and_leaves_nothing_untold) {
    struct quota quota = {0};
    int sent = 0, withdrawn = 0;
    int64_t untold_since = 0;
    for (int64_t time = 0; time < 24 * HOUR; time += SECOND) {
        int64_t now = MIDNIGHT + time;
        if (!untold_since && time >= days[_i].from_hour * HOUR && time < days[_i].to_hour * HOUR &&
            time % (days[_i].seconds_apart * SECOND) == 0)
            untold_since = now;
        if (!untold_since)
            continue;
        int64_t wait = quota_wait_ms(&quota, QUOTA_FOR_NEWS, now);
        if (wait && now + wait - untold_since <= days[_i].longest_wait)
            continue;
        ck_assert_int_eq(wait, 0);
        untold_since = 0;
        quota_note(&quota, QUOTA_ASSUMED - ++sent, now);
        if (!quota_wait_ms(&quota, QUOTA_FOR_EXTRAS, now))
            withdrawn++, quota_note(&quota, QUOTA_ASSUMED - ++sent, now);
    }
    ck_assert_int_le(sent, QUOTA_ASSUMED);
    ck_assert_int_ge(withdrawn, days[_i].least_withdrawn);
}

static const struct {
    int64_t left, news_wait, extras_wait;
} noons[] = {
    {17000, 0, 0},
    {123, 0, 0},
    {110, 0, 2 * HOUR + 1},
    {11, HOUR, 12 * HOUR},
    {0, 12 * HOUR, 12 * HOUR},
};

START_TEST(what_the_server_has_left_is_spread_until_midnight) {
    struct quota quota;
    int64_t noon = MIDNIGHT + 12 * HOUR;
    quota_note(&quota, noons[_i].left, noon);
    ck_assert_int_eq(quota_wait_ms(&quota, QUOTA_FOR_NEWS, noon), noons[_i].news_wait);
    ck_assert_int_eq(quota_wait_ms(&quota, QUOTA_FOR_EXTRAS, noon), noons[_i].extras_wait);
    ck_assert_int_eq(quota_wait_ms(&quota, QUOTA_FOR_EXTRAS, noon + 12 * HOUR), 0);
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_day_stays_within_the_quota_and_leaves_nothing_untold, days);
    ADD_TABLE(tests, what_the_server_has_left_is_spread_until_midnight, noons);
}

#include "bench.h"

#include <string.h>

#define ROUNDS 200
#define TRIPS_PER_ROUND 25
#define LARGE_ROUNDS 30
#define QUIET_ROUNDS 21

static struct subject start_baseline(const char *const *argv, const char *socket) {
    struct subject subject = {.pid = process_start(argv, "/dev/null"), .is_relay = true};
    subject.agent = wire_connect(socket);
    subject.ui = wire_connect(socket);
    return subject;
}

static char *redis_push(const char *list, const char *value) {
    return alloc_format("*3\r\n$5\r\nRPUSH\r\n$%zu\r\n%s\r\n$%zu\r\n%s\r\n", strlen(list), list,
                        strlen(value), value);
}

static void redis_round_trip(struct subject *redis, const char *plan) {
    AUTO_FREE char *request = request_line("0123456789abcdef0123456789abcdef", plan);
    AUTO_FREE char *respond = respond_line("0123456789abcdef0123456789abcdef");
    AUTO_FREE char *push = redis_push("plans", request);
    AUTO_FREE char *ask = alloc_format("%sBLPOP answers 0\r\n", push);
    AUTO_FREE char *answer = redis_push("answers", respond);
    wire_send(&redis->ui, "PING\r\nBLPOP plans 0\r\n");
    wire_await(&redis->ui, "PONG");
    double asked = now_us();
    wire_send(&redis->agent, ask);
    wire_await(&redis->ui, "plan.request");
    wire_send(&redis->ui, answer);
    wire_await(&redis->agent, "plan.respond");
    samples_add(&redis->whole, now_us() - asked);
}

static void compare_sizes(void) {
    AUTO_FREE char *medium = plan_literal(400 << 10);
    AUTO_FREE char *large = plan_literal(4 << 20);
    struct subject a = subject_start_daemon("medium", true),
                   b = subject_start_daemon("large", true);
    for (int round = 0; round < LARGE_ROUNDS; round++) {
        subject_round_trip(&a, medium);
        subject_round_trip(&b, large);
    }
    report_baseline("round trip, 400 KiB plan", &a.whole);
    report_ratio("  4 MiB plan", &b.whole, &a.whole, 12);
    subject_stop(&a);
    subject_stop(&b);
}

static void compare_after_quiet(struct subject *relay, struct subject *daemon, const char *plan) {
    relay->pause_ms = daemon->pause_ms = 1000;
    relay->answer.count = daemon->answer.count = 0;
    for (int round = 0; round < QUIET_ROUNDS; round++) {
        subject_round_trip(relay, plan);
        subject_round_trip(daemon, plan);
    }
    report_baseline("answer after a second of quiet: bare relay", &relay->answer);
    report_ratio("  planlatch", &daemon->answer, &relay->answer, 3);
}

void bench_round_trips(void) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    AUTO_FREE char *short_plan = plan_literal(1024);
    enum {
        RELAY,
        REDIS,
        QUIET,
        CROWDED,
        OLD,
        COUNT
    };
    struct subject subjects[COUNT] = {
        [RELAY] = start_baseline((const char *[]){"bare_relay", "relay.sock", NULL}, "relay.sock"),
        [REDIS] = start_baseline((const char *[]){"redis-server", "--port", "0", "--unixsocket",
                                                  "redis.sock", "--appendonly", "yes", "--save", "",
                                                  NULL},
                                 "redis.sock"),
        [QUIET] = subject_start_daemon("quiet", true),
        [CROWDED] = subject_start_daemon("crowded", true),
        [OLD] = subject_start_daemon("old", true),
    };
    for (int i = 0; i < 100000; i++)
        subject_round_trip(&subjects[OLD], short_plan);
    subjects[OLD].whole.count = 0;
    for (int i = QUIET; i < COUNT; i++) {
        subject_add_pending(&subjects[i], i == CROWDED ? 9900 : 10, plan);
        process_settle(subjects[i].pid);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < COUNT; i++)
            for (int trip = 0; trip < TRIPS_PER_ROUND; trip++)
                (i == REDIS ? redis_round_trip : subject_round_trip)(&subjects[i], plan);

    report_baseline("round trip, 8 KiB plan: bare relay", &subjects[RELAY].whole);
    report_ratio("  Redis lists", &subjects[REDIS].whole, &subjects[RELAY].whole, 0);
    report_ratio("  planlatch", &subjects[QUIET].whole, &subjects[RELAY].whole, 6);
    report_amount("  its p99, against its p50",
                  samples_quantile(&subjects[QUIET].whole, 0.99) /
                      samples_quantile(&subjects[QUIET].whole, 0.5),
                  "times", 3);
    report_baseline("answer to agent: bare relay", &subjects[RELAY].answer);
    report_ratio("  planlatch", &subjects[QUIET].answer, &subjects[RELAY].answer, 5);
    report_baseline("round trip with 10 pending", &subjects[QUIET].whole);
    report_ratio("  with 9,900 pending", &subjects[CROWDED].whole, &subjects[QUIET].whole, 1.5);
    report_ratio("  with 100,000 in history", &subjects[OLD].whole, &subjects[QUIET].whole, 1.5);
    compare_after_quiet(&subjects[RELAY], &subjects[QUIET], plan);
    for (int i = 0; i < COUNT; i++)
        subject_stop(&subjects[i]);
    compare_sizes();
}

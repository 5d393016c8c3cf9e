/* How long a person waits to hear that an answer is on the disk. */
#include "bench.h"

#include <fcntl.h>
#include <poll.h>

#define ROUNDS 1000
#define QUIET_ROUNDS 41
#define QUIET_MS 1000
#define TOGETHER 20
#define TARGET 1.5

struct times {
    struct samples bare, acknowledged;
};

static void time_bare_sync(int fd, struct samples *samples) {
    static const char page[4096] = "an answer";
    double started = now_us();
    require(write(fd, page, sizeof page) == sizeof page && fdatasync(fd) == 0, "a bare sync");
    samples_add(samples, now_us() - started);
}

static void time_answers(struct subject *daemon, const char *plan, int count,
                         struct samples *samples) {
    AUTO_FREE char *lines = alloc_format("%s", "");
    for (int i = 0; i < count; i++) {
        char id[PLANLATCH_ID_SIZE];
        AUTO_FREE char *request = fresh_request_line(id, plan);
        AUTO_FREE char *respond = respond_line(id);
        AUTO_FREE char *earlier = lines;
        lines = alloc_format("%s%s", earlier, respond);
        wire_store(&daemon->agent, request);
    }
    poll(NULL, 0, daemon->pause_ms);
    double started = now_us();
    wire_send(&daemon->ui, lines);
    for (int i = 0; i < count; i++)
        wire_await(&daemon->ui, "\"success\":true");
    samples_add(samples, now_us() - started);
    for (int i = 0; i < count; i++)
        wire_await(&daemon->agent, "\"approved\":true");
}

static void compare(struct subject *daemon, const char *title, int rounds, int together,
                    double target) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    AUTO_CLOSE int fd = open("bare", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    struct times times = {0};
    for (int round = 0; round < rounds; round++) {
        poll(NULL, 0, daemon->pause_ms);
        time_bare_sync(fd, &times.bare);
        time_answers(daemon, plan, together, &times.acknowledged);
    }
    report_baseline(title, &times.bare);
    report_ratio(together > 1 ? "  20 answers sent together -> acknowledged"
                              : "  answer sent -> acknowledged",
                 &times.acknowledged, &times.bare, target);
    free(times.bare.values);
    free(times.acknowledged.values);
}

void bench_acknowledgement(void) {
    struct subject daemon = subject_start_daemon("acknowledgement", false);
    compare(&daemon, "a bare write and fdatasync", ROUNDS, 1, TARGET);
    compare(&daemon, "a bare write and fdatasync", ROUNDS / TOGETHER, TOGETHER, 0);
    daemon.pause_ms = QUIET_MS;
    compare(&daemon, "the same after a second of quiet", QUIET_ROUNDS, 1, TARGET);
    subject_stop(&daemon);
}

/* A fleet of 200 machines that trust 5 reviewers, beside 2 that trust one, and beside JetStream
 * alone. One reviewer is connected: the others would be on computers of their own. */
#include "bench.h"

#include <nats/nats.h>
#include <poll.h>
#include <sodium.h>
#include <string.h>

#define MACHINES 200
#define TRUSTED 5
#define WAITING 10
#define ROUNDS 100
#define TRIPS_PER_ROUND 10

struct fleet {
    char *url;
    int size;
    pid_t server, review, shares[MACHINES];
    struct subject reviewer, machines[MACHINES];
};

static natsConnection *connect_to(const char *url) {
    natsOptions *options;
    natsConnection *connection;
    natsOptions_Create(&options);
    natsOptions_SetURL(options, url);
    natsOptions_SetSendAsap(options, true);
    for (int tries = 0; natsConnection_Connect(&connection, options) != NATS_OK; tries++) {
        require(tries < 1000, url);
        poll(NULL, 0, 10);
    }
    natsOptions_Destroy(options);
    return connection;
}

static pid_t start_server(const char *port) {
    return process_start((const char *[]){"nats-server", "-js", "-sd", port, "-a", "127.0.0.1",
                                          "-p", port, "-l", "/dev/null", NULL},
                         "/dev/null");
}

/* Gives the milliseconds until its UI has been told of all that waits. */
static double join_reviewer(const struct fleet *fleet, struct subject *reviewer, pid_t *review) {
    double started = now_us();
    *review = process_start((const char *[]){"planlatch", "fleet", "review", "--socket",
                                             reviewer->socket, "--server", fleet->url, NULL},
                            "/dev/null");
    for (int i = 0; i < fleet->size * WAITING; i++)
        wire_await(&reviewer->ui, "plan.requested");
    return (now_us() - started) / 1000;
}

static struct fleet *start_fleet(const char *port, int size, int trusted, const char *plan) {
    struct fleet *fleet = alloc_zeroed(1, sizeof *fleet);
    fleet->url = alloc_format("nats://127.0.0.1:%s", port);
    fleet->size = size;
    fleet->server = start_server(port);
    natsConnection_Destroy(connect_to(fleet->url));
    AUTO_FREE char *key = NULL;
    process_wait(process_start_reading((const char *[]){"planlatch", "fleet", "key", NULL}, &key));
    char others[TRUSTED - 1][2 * crypto_sign_PUBLICKEYBYTES + 1];
    const char *keys[TRUSTED] = {key};
    for (int i = 1; i < trusted; i++) {
        unsigned char public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
        crypto_sign_keypair(public, secret);
        keys[i] = sodium_bin2hex(others[i - 1], sizeof others[0], public, sizeof public);
    }
    for (int i = 0; i < size; i++) {
        AUTO_FREE char *name = alloc_format("box-%s-%d", port, i);
        fleet->machines[i] = subject_start_daemon(name, false);
        subject_add_pending(&fleet->machines[i], WAITING, plan);
        fleet->shares[i] = process_start(
            (const char *[]){"planlatch", "fleet", "share", "--socket", fleet->machines[i].socket,
                             "--server", fleet->url, "--name", name, "--trust", keys[0], keys[1],
                             keys[2], keys[3], keys[4], NULL},
            "/dev/null");
    }
    AUTO_FREE char *name = alloc_format("reviewer-%s", port);
    fleet->reviewer = subject_start_daemon(name, true);
    join_reviewer(fleet, &fleet->reviewer, &fleet->review);
    process_settle(fleet->reviewer.pid);
    return fleet;
}

static void stop_fleet(struct fleet *fleet) {
    for (int i = 0; i < fleet->size; i++) {
        process_stop(fleet->shares[i]);
        subject_stop(&fleet->machines[i]);
    }
    process_stop(fleet->review);
    subject_stop(&fleet->reviewer);
    process_stop(fleet->server);
    free(fleet->url);
    free(fleet);
}

static void fleet_round_trip(struct fleet *fleet, int turn, const char *plan) {
    static const char id_member[] = "\"requestId\":\"";
    struct subject *machine = &fleet->machines[turn % fleet->size], *reviewer = &fleet->reviewer;
    char id[PLANLATCH_ID_SIZE];
    AUTO_FREE char *request = fresh_request_line(id, plan);
    double asked = now_us();
    wire_send(&machine->agent, request);
    struct planlatch_text shown = wire_await(&reviewer->ui, "plan.requested");
    const char *member =
        alloc_check(memmem(shown.data, shown.length, id_member, strlen(id_member)));
    AUTO_FREE char *respond = respond_line(member + strlen(id_member));
    wire_send(&reviewer->ui, respond);
    wire_await(&machine->agent, "\"approved\":true");
    samples_add(&reviewer->whole, now_us() - asked);
    wire_await(&reviewer->ui, "plan.updated"); /* it has been applied */
}

/* One end of the baseline: it reads a stream of its own, as the fleet's clients do. */
struct bare_end {
    natsConnection *connection;
    natsSubscription *messages;
};

static struct bare_end open_end(const char *url, const char *name) {
    struct bare_end end = {connect_to(url), NULL};
    jsCtx *jetstream;
    natsConnection_JetStream(&jetstream, end.connection, NULL);
    jsStreamConfig stream = {.Name = name, .MaxMsgsPerSubject = 1};
    jsSubOptions options = {.Ordered = true,
                            .Config.AckPolicy = -1,
                            .Config.DeliverPolicy = -1,
                            .Config.ReplayPolicy = -1};
    require(js_AddStream(NULL, jetstream, &stream, NULL, NULL) == NATS_OK &&
                js_SubscribeSync(&end.messages, jetstream, name, NULL, &options, NULL) == NATS_OK,
            "a bare stream");
    return end;
}

static void pass(const struct bare_end *from, const struct bare_end *to, const char *stream,
                 const char *text) {
    natsMsg *message;
    natsConnection_PublishRequestString(from->connection, stream, "acknowledged", text);
    require(natsSubscription_NextMsg(&message, to->messages, 5000) == NATS_OK, "a bare message");
    natsMsg_Destroy(message);
}

static double pss_mib(pid_t pid) {
    return process_figure(pid, "smaps_rollup", "\nPss:") / 1024;
}

static void report_memory(const struct fleet *small, const struct fleet *large) {
    double daemons = 0, shares = 0, more = (large->size - small->size) / 1024.0;
    for (int i = 0; i < large->size; i++) {
        daemons += pss_mib(large->machines[i].pid);
        shares += pss_mib(large->shares[i]);
    }
    report_figure("on each machine (PSS): the daemon", daemons / large->size, "MiB");
    report_figure("  fleet share", shares / large->size, "MiB");
    report_figure("for each further machine (PSS): the server",
                  (pss_mib(large->server) - pss_mib(small->server)) / more, "KiB");
    report_figure("  fleet review", (pss_mib(large->review) - pss_mib(small->review)) / more,
                  "KiB");
    report_figure("  the reviewer's daemon",
                  (pss_mib(large->reviewer.pid) - pss_mib(small->reviewer.pid)) / more, "KiB");
}

static void report_idle_work(const struct fleet *fleet) {
    double server = process_cpu_us(fleet->server), review = process_cpu_us(fleet->review);
    poll(NULL, 0, 20000);
    report_figure("CPU of 200 quiet machines: the server",
                  (process_cpu_us(fleet->server) - server) / 2e5, "%");
    report_figure("  fleet review", (process_cpu_us(fleet->review) - review) / 2e5, "%");
}

void bench_fleet(void) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    AUTO_FREE char *request = request_line("0123456789abcdef0123456789abcdef", plan);
    AUTO_FREE char *respond = respond_line("0123456789abcdef0123456789abcdef");
    struct fleet *small = start_fleet("14221", 2, 1, plan),
                 *large = start_fleet("14222", MACHINES, TRUSTED, plan);
    report_memory(small, large);
    report_idle_work(large);

    pid_t server = start_server("14223"), review;
    struct bare_end ui = open_end("127.0.0.1:14223", "plans");
    struct bare_end agent = open_end("127.0.0.1:14223", "answers");
    struct samples bare = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int trip = 0; trip < TRIPS_PER_ROUND; trip++) {
            double asked = now_us();
            pass(&agent, &ui, "plans", request);
            pass(&ui, &agent, "answers", respond);
            samples_add(&bare, now_us() - asked);
        }
        for (int trip = 0; trip < 2 * TRIPS_PER_ROUND; trip++)
            fleet_round_trip(trip < TRIPS_PER_ROUND ? small : large, round, plan);
    }
    report_baseline("round trip, 8 KiB plan: bare JetStream", &bare);
    report_ratio("  a fleet of 2", &small->reviewer.whole, &bare, 21);
    report_baseline("round trip in a fleet of 2", &small->reviewer.whole);
    report_ratio("  of 200, with 5 trusted keys", &large->reviewer.whole, &small->reviewer.whole,
                 1.2);

    struct subject late = subject_start_daemon("late", true);
    report_amount("a late reviewer has all 2,000 items", join_reviewer(large, &late, &review), "ms",
                  5000);
    process_stop(review);
    subject_stop(&late);
    process_stop(server);
    stop_fleet(small);
    stop_fleet(large);
    free(bare.values);
}

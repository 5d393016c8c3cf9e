/* From starting the terminal inbox until it has drawn its list, or a turn's diff. */
#include "bench.h"

#include "clients/base/text/buffer.h"

#include <pty.h>
#include <string.h>

#define WAITING 1000
#define ROUNDS 60
#define DIFF_ROUNDS 30

struct inbox {
    pid_t pid;
    int terminal;
};

/* `id` is the item to start on, and may be NULL. */
static struct inbox inbox_start(const struct subject *daemon, const char *id) {
    struct inbox inbox;
    inbox.pid =
        forkpty(&inbox.terminal, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 120});
    if (inbox.pid == 0) {
        setenv("TERM", "xterm-256color", true);
        execlp("planlatch", "planlatch", "--socket", daemon->socket, "inbox", id, NULL);
        _exit(EXIT_FAILURE);
    }
    return inbox;
}

/* Gives the time at which the words were drawn. */
static double inbox_press(struct inbox inbox, const char *keys, const char *last_words) {
    require(write(inbox.terminal, keys, strlen(keys)) >= 0, "typing in the inbox");
    AUTO_BUFFER struct buffer screen = {0};
    while (!screen.length || !strstr(screen.data, last_words)) {
        char bytes[16384];
        ssize_t count = read(inbox.terminal, bytes, sizeof bytes);
        require(count > 0, "reading the inbox's screen");
        buffer_add(&screen, (struct planlatch_text){bytes, (size_t)count});
    }
    return now_us();
}

static void inbox_stop(struct inbox inbox) {
    process_stop(inbox.pid);
    close(inbox.terminal);
}

static void time_first_screen(struct subject *daemon, const char *last_words) {
    double started = now_us();
    struct inbox inbox = inbox_start(daemon, NULL);
    samples_add(&daemon->whole, inbox_press(inbox, "", last_words) - started);
    inbox_stop(inbox);
}

void bench_first_screen(void) {
    AUTO_FREE char *plan = plan_literal(PLAN_BYTES);
    struct subject empty = subject_start_daemon("empty-inbox", false);
    struct subject full = subject_start_daemon("full-inbox", false);
    subject_add_pending(&full, WAITING, plan);
    process_settle(full.pid);
    for (int round = 0; round < ROUNDS; round++) {
        time_first_screen(&empty, "Nothing is waiting");
        time_first_screen(&full, "1 of 1000");
    }
    report_baseline("the terminal inbox's first screen, with nothing", &empty.whole);
    report_ratio("  with 1,000 items waiting", &full.whole, &empty.whole, 3);
    subject_stop(&empty);
    subject_stop(&full);
}

struct diff_case {
    const char *name;
    int files, lines_each;
    double most;
    struct subject daemon;
    struct samples from_start, to_end;
};

/* Half of its lines were removed, and the other half took their places with one word changed. */
static json_t *changed_file(int number, int lines, bool is_last) {
    AUTO_BUFFER struct buffer patch = {0};
    buffer_add_format(&patch, "@@ -1,%d +1,%d @@\n", lines / 2, lines / 2);
    for (int i = 0; i < lines; i++)
        buffer_add_format(&patch, "%c    total += %s(cart, %d);%s\n", i % 2 ? '+' : '-',
                          i % 2 ? "price_with_tax" : "price", i / 2,
                          is_last && i + 1 == lines ? " QWXZ" : "");
    return json_pack("{so ss si si ss}", "path", json_sprintf("src/cart/part_%d.c", number),
                     "status", "modified", "added", lines / 2, "removed", lines / 2, "patch",
                     patch.data);
}

static void add_turn(struct diff_case *each, size_t index) {
    json_auto_t *files = json_array();
    for (int i = 0; i < each->files; i++)
        json_array_append_new(files, changed_file(i, each->lines_each, i + 1 == each->files));
    AUTO_FREE char *name = alloc_format("diff-%zu", index);
    AUTO_FREE char *encoded = alloc_json(files);
    each->daemon = subject_start_daemon(name, false);
    wire_send(&each->daemon.agent,
              "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"item.ask\",\"params\":{\"kind\":\"turn\","
              "\"requestId\":\"turn\",\"ask\":{\"outcome\":\"finished\"}}}\n");
    struct planlatch_text reply = wire_call(
        &each->daemon.agent, "item.attach",
        "{\"requestId\":\"turn\",\"work\":{\"since\":\"prompt\",\"task\":{\"files\":%s}}}",
        encoded);
    require(memmem(reply.data, reply.length, "true", strlen("true")), "attaching the work");
}

static void time_first_diff(struct diff_case *each) {
    double started = now_us();
    struct inbox inbox = inbox_start(&each->daemon, "turn");
    inbox_press(inbox, "", "3 Diff");
    double shown = inbox_press(inbox, "3", "with_tax");
    samples_add(&each->from_start, shown - started);
    samples_add(&each->to_end, inbox_press(inbox, "G", "QWXZ") - shown);
    inbox_stop(inbox);
}

void bench_first_diff(void) {
    struct diff_case cases[] = {
        {"starting the terminal inbox on a diff of 100 lines", .files = 1, .lines_each = 100},
        {"  of 10,000 lines in one file", .files = 1, .lines_each = 10000, .most = 3},
        {"  of 10,000 lines in 500 files", .files = 500, .lines_each = 20, .most = 3},
        {"  of 80,000 lines in 5,000 files", .files = 5000, .lines_each = 16},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        add_turn(&cases[i], i);
    for (int round = 0; round < DIFF_ROUNDS; round++)
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            time_first_diff(&cases[i]);
    report_baseline(cases[0].name, &cases[0].from_start);
    for (size_t i = 1; i < COUNT_OF(cases); i++)
        report_ratio(cases[i].name, &cases[i].from_start, &cases[0].from_start, cases[i].most);
    report_baseline("going to the end of the diff of 100 lines", &cases[0].to_end);
    for (size_t i = 1; i < COUNT_OF(cases); i++)
        report_ratio(cases[i].name, &cases[i].to_end, &cases[0].to_end, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        subject_stop(&cases[i].daemon);
        free(cases[i].from_start.values);
        free(cases[i].to_end.values);
    }
}

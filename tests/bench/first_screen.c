/* From starting the terminal inbox until it has drawn its list. */
#include "bench.h"

#include "clients/base/text/buffer.h"

#include <pty.h>
#include <string.h>

#define WAITING 1000
#define ROUNDS 60

static void time_first_screen(struct subject *daemon, const char *last_words) {
    int terminal;
    double started = now_us();
    pid_t inbox = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 120});
    if (inbox == 0) {
        setenv("TERM", "xterm-256color", true);
        execlp("planlatch", "planlatch", "--socket", daemon->socket, NULL);
        _exit(EXIT_FAILURE);
    }
    AUTO_BUFFER struct buffer screen = {0};
    while (!screen.length || !strstr(screen.data, last_words)) {
        char bytes[16384];
        ssize_t count = read(terminal, bytes, sizeof bytes);
        require(count > 0, "reading the inbox's screen");
        buffer_add(&screen, (struct planlatch_text){bytes, (size_t)count});
    }
    samples_add(&daemon->whole, now_us() - started);
    process_stop(inbox);
    close(terminal);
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

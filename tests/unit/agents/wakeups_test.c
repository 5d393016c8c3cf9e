#include "clients/agents/kit/hooks/wakeups.h"
#include "tests/unit/support.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static uv_loop_t loop;
static struct wakeups *wakeups;
static const char *path;
static pid_t process;
static bool has_ended;
static int looks;

static void look(void *context) {
    (void)context;
    looks++;
    wakeups_begin(wakeups);
    wakeups_on_change(wakeups, path);
    has_ended = process && wakeups_on_end(wakeups, process);
    wakeups_end(wakeups);
}

/* Runs all that is ready, and leaves no timer behind. */
static bool wakes(void) {
    looks = 0;
    for (int i = 0; i < 10; i++)
        uv_run(&loop, UV_RUN_NOWAIT);
    ck_assert_int_eq(uv_backend_timeout(&loop), uv_loop_alive(&loop) ? -1 : 0);
    return looks > 0;
}

static void begin(void) {
    uv_loop_init(&loop);
    wakeups = wakeups_new(&loop, look, NULL);
    wakeups_in(wakeups, 0);
    ck_assert(wakes());
    ck_assert(!wakes());
}

static void end(void) {
    wakeups_free(wakeups);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}

static void append(const char *name) {
    FILE *file = fopen(name, "ae");
    ck_assert(file && fputs("x", file) >= 0 && fclose(file) == 0);
}

START_TEST(a_file_wakes_it_when_made_changed_or_replaced_and_its_neighbours_do_not) {
    char folder[] = "/tmp/planlatch-wakeups-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    path = "a/file";
    begin();
    ck_assert(mkdir("a", 0700) == 0 && wakes());
    for (int round = 0; round < 2; round++) {
        append(path);
        ck_assert(wakes());
        append("a/next");
        ck_assert(!wakes());
        ck_assert(rename("a/next", path) == 0 && wakes());
    }
    ck_assert(unlink(path) == 0 && wakes());
    path = NULL;
    end();
    ck_assert(rmdir("a") == 0 && rmdir(folder) == 0);
}
END_TEST

START_TEST(the_end_of_a_process_wakes_it_once) {
    process = fork();
    if (!process)
        _exit(pause());
    begin();
    ck_assert(!has_ended);
    kill(process, SIGKILL);
    waitid(P_PID, (id_t)process, &(siginfo_t){0}, WEXITED | WNOWAIT);
    ck_assert(wakes() && has_ended && !wakes());
    waitpid(process, NULL, 0);
    process = 0;
    end();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_file_wakes_it_when_made_changed_or_replaced_and_its_neighbours_do_not);
    tcase_add_test(tests, the_end_of_a_process_wakes_it_once);
}

/* The benchmark. It runs in a scratch folder, with the programs that it measures on PATH. */
#pragma once

#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <planlatch/request.h>
#include <sys/types.h>

#define PLAN_BYTES 8192

/* The sections. */
void bench_round_trips(void);
void bench_acknowledgement(void);
void bench_hooks(void);
void bench_turn(void);
void bench_pipes(void);
void bench_resources(void);
void bench_longest_wait(void);
void bench_fleet(void);
void bench_history(void);
void bench_first_screen(void);
void bench_first_diff(void);

/* report.c */
struct samples {
    double *values;
    size_t count;
};

double now_us(void);
void samples_add(struct samples *samples, double value);
double samples_quantile(struct samples *samples, double quantile);

void report_baseline(const char *name, struct samples *samples);

/* Prints the ratio of the medians. `most` is the target for it, or 0 for none. */
void report_ratio(const char *name, struct samples *samples, struct samples *baseline, double most);
void report_figure(const char *name, double amount, const char *unit);
void report_amount(const char *name, double amount, const char *unit, double most);

/* Prints the wait and its ratio to the baseline. `most_ms` is the wait's target, or 0 for none. */
void report_wait(const char *name, double ms, double baseline_ms, double most_ms);

/* process.c */
void require(bool condition, const char *what);

/* Reads stdin from a file, and discards its output. */
pid_t process_start(const char *const *argv, const char *input);

/* Gives the first line that the program prints. */
pid_t process_start_reading(const char *const *argv, char **line);
void process_wait(pid_t pid);
void process_stop(pid_t pid);
double process_cpu_us(pid_t pid);

/* A number from /proc/PID/FILE, such as "Pss:" in smaps_rollup. */
double process_figure(pid_t pid, const char *file, const char *label);

/* How often any of its threads has gone to sleep. */
double process_sleeps(pid_t pid);

/* Waits until it has used no CPU for a second. */
void process_settle(pid_t pid);
void write_file(const char *path, const char *text);

/* peers.c: raw lines, so that the benchmark's own parsing is in no figure. */
struct wire {
    int fd;
    struct planlatch_framer lines;
};

struct wire wire_connect(const char *path);
void wire_close(struct wire *wire);
void wire_send(struct wire *wire, const char *bytes);

/* Reads lines until one holds `needle` in its first 300 bytes. */
struct planlatch_text wire_await(struct wire *wire, const char *needle);

/* Sends a call whose id is 3, and gives the reply. The format is that of the params. */
struct planlatch_text wire_call(struct wire *wire, const char *method, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sends a plan.request, and waits until the plan is stored. */
void wire_store(struct wire *wire, const char *request);

/* Markdown of about that size, as a JSON string. */
char *plan_literal(size_t bytes);
char *request_line(const char *id, const char *plan);
char *respond_line(const char *id);

/* Makes up the id. */
char *fresh_request_line(char id[PLANLATCH_ID_SIZE], const char *plan);

/* A daemon, or a baseline that stands in for one, with an agent and a UI. */
struct subject {
    pid_t pid;
    bool is_relay, is_watched;
    int pause_ms; /* before each answer */
    char *socket;
    struct wire agent, ui;
    struct samples whole, answer;
};

struct subject subject_start_daemon(const char *name, bool watching);
void subject_stop(struct subject *subject);
void subject_add_pending(struct subject *subject, int count, const char *plan);

/* A plan of generated prose. Makes up the id. */
void subject_add_answered(struct subject *subject, size_t bytes, char id[PLANLATCH_ID_SIZE]);

/* One plan, there and back. Without a watching UI, the UI answers once the plan is stored. */
void subject_round_trip(struct subject *subject, const char *plan);

/* words.c: each gives a JSON string of about that size. */

/* Markdown whose words are as unevenly common as those of real text. Each call gives another. */
char *prose_literal(size_t bytes);
char *distinct_words_literal(size_t bytes, const char *last_word);

/* Two words that few plans have, not as JSON. */
char *prose_rare_words(void);

/* history.c: makes a state folder of that name with many answered plans, and gives how many. */
long history_copy(const char *name);

/* http.c */
struct web_server {
    pid_t pid;
    int port;
    char path[128]; /* that of the page, with its token */
};

struct web_server web_server_start(const char *socket);

/* A POST if there is a body. It reads the whole response, and gives its status. */
int web_server_fetch(const struct web_server *server, const char *route, const char *body);

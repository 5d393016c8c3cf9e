#include "bench.h"

#include <time.h>

double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void samples_add(struct samples *samples, double value) {
    if (samples->count % 1024 == 0)
        samples->values =
            alloc_check(reallocarray(samples->values, samples->count + 1024, sizeof value));
    samples->values[samples->count++] = value;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double samples_quantile(struct samples *samples, double quantile) {
    qsort(samples->values, samples->count, sizeof(double), ascending);
    return samples->values[(size_t)(quantile * (double)samples->count)];
}

static void print_times(const char *name, struct samples *samples) {
    printf("%-52s p50 %9.0f us  p99 %9.0f us", name, samples_quantile(samples, 0.5),
           samples_quantile(samples, 0.99));
}

static void print_verdict(double amount, double most) {
    printf("  (at most %g: %s)\n", most, amount <= most ? "met" : "MISSED");
}

void report_baseline(const char *name, struct samples *samples) {
    print_times(name, samples);
    putchar('\n');
}

static void print_ratio(double ratio, double amount, double most) {
    printf("  %6.2fx", ratio);
    if (most > 0)
        print_verdict(amount, most);
    else
        putchar('\n');
}

void report_ratio(const char *name, struct samples *samples, struct samples *baseline,
                  double most) {
    double ratio = samples_quantile(samples, 0.5) / samples_quantile(baseline, 0.5);
    print_times(name, samples);
    print_ratio(ratio, ratio, most);
}

static void print_amount(const char *name, double amount, const char *unit) {
    printf("%-52s %13.2f %s", name, amount, unit);
}

void report_figure(const char *name, double amount, const char *unit) {
    print_amount(name, amount, unit);
    putchar('\n');
}

void report_amount(const char *name, double amount, const char *unit, double most) {
    print_amount(name, amount, unit);
    print_verdict(amount, most);
}

void report_wait(const char *name, double ms, double baseline_ms, double most_ms) {
    print_amount(name, ms, "ms");
    print_ratio(ms / baseline_ms, ms, most_ms);
}

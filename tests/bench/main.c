#include "bench.h"

#include <string.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } sections[] = {{"round-trips", bench_round_trips},
                    {"acknowledgement", bench_acknowledgement},
                    {"hooks", bench_hooks},
                    {"turn", bench_turn},
                    {"pipes", bench_pipes},
                    {"resources", bench_resources},
                    {"fleet", bench_fleet},
                    {"history", bench_history},
                    {"first-screen", bench_first_screen},
                    {"first-diff", bench_first_diff},
                    {"longest-wait", bench_longest_wait}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool ran = false;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (argc > 1 && strcmp(argv[1], sections[i].name) != 0)
            continue;
        double started = now_us();
        printf("## %s\n", sections[i].name);
        sections[i].run();
        printf("(took %.0f s)\n\n", (now_us() - started) / 1e6);
        ran = true;
    }
    if (!ran)
        fputs("There is no such section. 'tests/bench/run --help' names them.\n", stderr);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* planlatchd's options, and the state of its process. */
#include "background/background.h"
#include "log.h"
#include "proto/support/alloc.h"
#include "server.h"
#include "supervisor.h"

#include <getopt.h>
#include <signal.h>
#include <sodium.h>
#include <sys/stat.h>

static const char usage[] =
    "Usage: planlatchd [OPTIONS]\n"
    "\n"
    "Keep one inbox of all that coding agents wait for. Stays in the foreground.\n"
    "\n"
    "  --socket PATH         the control socket (default: $PLANLATCH_SOCKET, else\n"
    "                        $XDG_RUNTIME_DIR/planlatch/control.sock)\n"
    "  --agent-socket PATH   the socket for agents that must not answer or read plans\n"
    "                        (default: agent/agent.sock beside the control socket)\n"
    "  --state-dir DIR       where history is kept (default: $XDG_STATE_HOME/planlatch)\n"
    "  --grace SECONDS       how long items wait for their agents after a restart (default: 30)\n"
    "  --retain DAYS         delete history older than this (default: $PLANLATCH_RETAIN_DAYS,\n"
    "                        else keep everything)\n"
    "  --no-prompts          never keep the prompts that people type to their agents (also when\n"
    "                        $PLANLATCH_NO_PROMPTS is set and not empty)\n"
    "  -h, --help            show this help\n"
    "  --version             show the version\n";

static _Noreturn void exit_bad_usage(void) {
    fputs("Try 'planlatchd --help'.\n", stderr);
    exit(2);
}

static int64_t parse_duration(const char *name, const char *text, double unit_ms) {
    char *end;
    double count = strtod(text, &end);
    if (end == text || *end || !(count >= 0 && count <= 1e6)) {
        fprintf(stderr, "planlatchd: %s must be a number from 0 to 1000000, not \"%s\"\n", name,
                text);
        exit_bad_usage();
    }
    return (int64_t)(count * unit_ms);
}

/* Exits after --help or --version, and with status 2 on bad usage. */
static struct options options_parse(int argc, char **argv) {
    static const struct option known[] = {
        {"socket", required_argument, NULL, 's'},
        {"agent-socket", required_argument, NULL, 'a'},
        {"state-dir", required_argument, NULL, 'd'},
        {"grace", required_argument, NULL, 'g'},
        {"retain", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"no-prompts", no_argument, NULL, 'p'},
        {0},
    };
    const char *no_prompts = getenv("PLANLATCH_NO_PROMPTS");
    struct options options = {.grace_ms = INBOX_GRACE_MS,
                              .drops_prompts = no_prompts && *no_prompts};
    const char *retain = getenv("PLANLATCH_RETAIN_DAYS");
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 's':
            options.socket = optarg;
            break;
        case 'a':
            options.agent_socket = optarg;
            break;
        case 'd':
            options.state_dir = optarg;
            break;
        case 'g':
            options.grace_ms = parse_duration("--grace", optarg, 1000);
            break;
        case 'r':
            retain = optarg;
            break;
        case 'p':
            options.drops_prompts = true;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(0);
        case 'v':
            puts("planlatchd " PLANLATCH_VERSION);
            exit(0);
        default:
            exit_bad_usage();
        }
    }
    if (optind < argc) {
        fprintf(stderr, "planlatchd: unexpected argument \"%s\"\n", argv[optind]);
        exit_bad_usage();
    }
    if (retain && *retain)
        options.retention_ms = parse_duration("the days to retain", retain, 86400000);
    return options;
}

int main(int argc, char **argv) {
    struct options options = options_parse(argc, argv);
    alloc_guard_json();
    background_prepare_process();
    umask(S_IRWXG | S_IRWXO);
    /* With these ignored, a write fails with an error instead. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (sodium_init() < 0) /* libsodium picks the hashing code that suits this processor */
        abort();

    struct planlatch_error error;
    if (server_run(&options, &error))
        return EXIT_SUCCESS;
    log_line(LOG_ERR, "%s", error.message);
    supervisor_failed(error.message);
    return EXIT_FAILURE;
}

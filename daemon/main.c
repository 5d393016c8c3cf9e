#include "log.h"
#include "proto/support/alloc.h"
#include "server.h"
#include "supervisor.h"

#include <signal.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    struct options options = options_parse(argc, argv);
    alloc_guard_json();
    umask(S_IRWXG | S_IRWXO);
    /* Both come back as errors from write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct planlatch_error error;
    if (server_run(&options, &error))
        return EXIT_SUCCESS;
    log_line(LOG_ERR, "%s", error.message);
    supervisor_failed(error.message);
    return EXIT_FAILURE;
}

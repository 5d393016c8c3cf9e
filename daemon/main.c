#include "background/background.h"
#include "log.h"
#include "proto/support/alloc.h"
#include "server.h"
#include "supervisor.h"

#include <signal.h>
#include <sodium.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    struct options options = options_parse(argc, argv);
    alloc_guard_json();
    background_prepare_process();
    umask(S_IRWXG | S_IRWXO);
    /* Both come back as errors from write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (sodium_init() < 0) /* it picks the hashing code that suits this processor */
        abort();

    struct planlatch_error error;
    if (server_run(&options, &error))
        return EXIT_SUCCESS;
    log_line(LOG_ERR, "%s", error.message);
    supervisor_failed(error.message);
    return EXIT_FAILURE;
}

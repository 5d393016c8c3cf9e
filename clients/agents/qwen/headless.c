#include "headless.h"

#include "proto/support/linux_process.h"

/* A bare argument is such a prompt too, and only Qwen can tell that from an option's value. */
bool qwen_is_headless(pid_t qwen) {
    return process_has_option(qwen, "-p") || process_has_option(qwen, "--prompt") ||
           !process_reads_keys(qwen);
}

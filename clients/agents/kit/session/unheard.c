#include "unheard.h"

#include "proto/support/alloc.h"

void wait_unheard(struct wait *wait, const char *why) {
    AUTO_FREE char *reason = alloc_format("the model was not seen to get your words: %s", why);
    if (wait)
        wait_fail(wait, reason);
    wait_moved_on_new(wait, NULL);
}

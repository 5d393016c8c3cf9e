#include "outgoing.h"

#include "proto/support/alloc.h"
#include <planlatch/framing.h>

struct outgoing *outgoing_new(json_t *message) {
    struct outgoing *outgoing = alloc_zeroed(1, sizeof *outgoing);
    outgoing->line = alloc_check(planlatch_message_dump(message, &outgoing->length));
    outgoing->references = 1;
    json_decref(message);
    return outgoing;
}

void outgoing_release(struct outgoing **outgoing) {
    struct outgoing *released = TAKE(*outgoing);
    if (!released || --released->references)
        return;
    free(released->line);
    free(released->receipt);
    free(released);
}

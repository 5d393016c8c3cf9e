#include "outgoing.h"

#include "proto/support/alloc.h"

#include <string.h>

struct outgoing *outgoing_join(const struct planlatch_text *pieces, size_t count) {
    struct outgoing *outgoing = alloc_zeroed(1, sizeof *outgoing);
    outgoing->length = 1;
    for (size_t i = 0; i < count; i++)
        outgoing->length += pieces[i].length;
    char *end = outgoing->line = alloc_check(malloc(outgoing->length));
    for (size_t i = 0; i < count; i++)
        end = mempcpy(end, pieces[i].data, pieces[i].length);
    *end = '\n';
    return outgoing_share(outgoing);
}

struct outgoing *outgoing_share(struct outgoing *outgoing) {
    outgoing->references++;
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

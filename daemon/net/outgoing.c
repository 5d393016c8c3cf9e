#include "outgoing.h"

#include "proto/support/alloc.h"

#include <string.h>

struct outgoing *outgoing_new(void) {
    return outgoing_share(alloc_zeroed(1, sizeof(struct outgoing)));
}

void outgoing_add(struct outgoing *outgoing, struct planlatch_text text) {
    size_t length = outgoing->length + text.length;
    if (length >= outgoing->capacity) {
        outgoing->capacity = length + length / 8 + 128;
        outgoing->line = alloc_check(realloc(outgoing->line, outgoing->capacity));
    }
    memcpy(outgoing->line + outgoing->length, text.data, text.length);
    outgoing->length = length;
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

#include "outgoing.h"

#include "proto/support/alloc.h"

#include <string.h>

#define SPARE_BYTES 128 /* for the short pieces around a long one */

struct outgoing *outgoing_new(void) {
    return outgoing_share(alloc_zeroed(1, sizeof(struct outgoing)));
}

void outgoing_reserve(struct outgoing *outgoing, size_t bytes) {
    if (outgoing->length + bytes < outgoing->capacity)
        return;
    outgoing->capacity = outgoing->length + bytes + SPARE_BYTES;
    outgoing->line = alloc_check(realloc(outgoing->line, outgoing->capacity));
}

void outgoing_add(struct outgoing *outgoing, struct planlatch_text text) {
    outgoing_reserve(outgoing, text.length);
    memcpy(outgoing->line + outgoing->length, text.data, text.length);
    outgoing->length += text.length;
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

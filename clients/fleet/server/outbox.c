#include "outbox.h"

#include "clients/fleet/wire/wire.h"
#include "proto/support/alloc.h"

#include <sodium.h>
#include <string.h>
#include <uthash.h>

/* Little enough that writing it seldom blocks. */
#define WINDOW_BYTES (4 * WIRE_PART_BYTES)

struct outgoing {
    char *subject, *text;
    size_t length;
    uint32_t set;
    size_t count, sent; /* of messages: its parts, then empty ones over an earlier text's */
    UT_hash_handle hh;
};

static struct outgoing *find(const struct outbox *outbox, const char *subject) {
    struct outgoing *outgoing;
    HASH_FIND_STR(outbox->queue, subject, outgoing);
    return outgoing;
}

static void discard(struct outbox *outbox, struct outgoing *outgoing) {
    HASH_DELETE(hh, outbox->queue, outgoing);
    free(outgoing->subject);
    free(outgoing->text);
    free(outgoing);
}

void outbox_deinit(struct outbox *outbox) {
    while (outbox->queue)
        discard(outbox, outbox->queue);
    json_decref(TAKE(outbox->long_ones));
}

void outbox_note_parts(struct outbox *outbox, const char *subject, size_t count) {
    if (!outbox->long_ones)
        outbox->long_ones = json_object();
    if (count > 1)
        json_object_set_new(outbox->long_ones, subject, json_integer((json_int_t)count));
    else
        json_object_del(outbox->long_ones, subject);
}

void outbox_put(struct outbox *outbox, const char *subject, struct buffer text) {
    struct outgoing *outgoing = find(outbox, subject);
    if (outgoing)
        discard(outbox, outgoing);
    outgoing = alloc_zeroed(1, sizeof *outgoing);
    outgoing->subject = alloc_format("%s", subject);
    outgoing->text = text.data;
    outgoing->length = text.length;
    bool is_upgrade_notice = strcmp(strrchr(subject, '.') + 1, WIRE_UPGRADE_NOTICE_TOPIC) == 0;
    outgoing->set = is_upgrade_notice ? 0 : 1 + randombytes_uniform(UINT32_MAX);
    size_t own = text.length ? wire_part_count(text.length) : 1;
    size_t earlier = (size_t)json_integer_value(json_object_get(outbox->long_ones, subject));
    outgoing->count = own > earlier ? own : earlier;
    outbox_note_parts(outbox, subject, outgoing->count);
    HASH_ADD_KEYPTR(hh, outbox->queue, outgoing->subject, strlen(subject), outgoing);
}

bool outbox_has(const struct outbox *outbox, const char *subject) {
    return find(outbox, subject) != NULL;
}

char *outbox_next(struct outbox *outbox, struct buffer *message) {
    struct outgoing *outgoing = outbox->queue;
    while (outgoing && outgoing->sent == outgoing->count)
        outgoing = outgoing->hh.next;
    if (!outgoing || outbox->window_bytes >= WINDOW_BYTES)
        return NULL;
    size_t index = outgoing->sent++;
    buffer_cut(message, 0);
    if (index < wire_part_count(outgoing->length))
        wire_add_part(message, (struct planlatch_text){outgoing->text, outgoing->length},
                      outgoing->set, index);
    outbox->unacknowledged++;
    outbox->window_bytes += message->length + 1024; /* so that small ones fill it too */
    return alloc_format("%s.%zu", outgoing->subject, index);
}

void outbox_acknowledge(struct outbox *outbox) {
    if (!outbox->unacknowledged || --outbox->unacknowledged)
        return;
    outbox->window_bytes = 0;
    while (outbox->queue && outbox->queue->sent == outbox->queue->count) {
        outbox_note_parts(outbox, outbox->queue->subject, wire_part_count(outbox->queue->length));
        discard(outbox, outbox->queue);
    }
}

void outbox_rewind(struct outbox *outbox) {
    outbox->unacknowledged = outbox->window_bytes = 0;
    for (struct outgoing *outgoing = outbox->queue; outgoing; outgoing = outgoing->hh.next)
        outgoing->sent = 0;
}

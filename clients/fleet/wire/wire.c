#include "wire.h"

#include "proto/support/alloc.h"

#include <ctype.h>
#include <planlatch/framing.h>
#include <string.h>
#include <utlist.h>

#define VERSION 1
#define UNFINISHED_PER_MACHINE 4

struct wire_unfinished {
    struct wire_document document;
    unsigned long set, next_index;
    struct buffer text;
    struct wire_unfinished *prev, *next;
};

struct part {
    unsigned long set, index, count;
    struct planlatch_text text;
};

const char *wire_stream(enum wire_direction direction) {
    return direction == WIRE_FROM ? "PLANLATCH_FROM" : "PLANLATCH_TO";
}

char *wire_subject(enum wire_direction direction, const char *machine, const char *rest) {
    return alloc_format("planlatch.%s.%s.%s", direction == WIRE_FROM ? "from" : "to", machine,
                        rest);
}

char *wire_inbox(const char *machine) {
    return alloc_format("planlatch.inbox.%s%s", machine ? "machine." : "reviewer",
                        machine ? machine : "");
}

bool wire_is_name(struct planlatch_text name) {
    for (size_t i = 0; i < name.length; i++)
        if (!isalnum((unsigned char)name.data[i]) && name.data[i] != '-' && name.data[i] != '_')
            return false;
    return name.length > 0 && name.length < WIRE_NAME_SIZE;
}

size_t wire_part_count(size_t length) {
    return (length + WIRE_PART_BYTES - 1) / WIRE_PART_BYTES;
}

void wire_add_part(struct buffer *message, struct planlatch_text text, uint32_t set, size_t index) {
    size_t start = index * WIRE_PART_BYTES, left = text.length - start;
    buffer_add_format(message, "planlatch/%d %u %zu %zu\n", VERSION, set, index,
                      wire_part_count(text.length));
    buffer_add(message, (struct planlatch_text){text.data + start,
                                                left < WIRE_PART_BYTES ? left : WIRE_PART_BYTES});
}

static void discard(struct wire_unfinished **list, struct wire_unfinished *entry) {
    DL_DELETE(*list, entry);
    buffer_deinit(&entry->text);
    free(entry);
}

void wire_forget(struct wire_unfinished **unfinished) {
    while (*unfinished)
        discard(unfinished, *unfinished);
}

static bool refuse(const char *problem, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_PARSE, "%s", problem);
}

static bool read_part(struct planlatch_text message, struct part *part,
                      struct planlatch_error *error) {
    char line[64] = "";
    const char *end = memchr(message.data, '\n', message.length);
    if (end && (size_t)(end - message.data) < sizeof line)
        memcpy(line, message.data, (size_t)(end - message.data));
    unsigned long version = 0;
    // NOLINTNEXTLINE(cert-err34-c): nine or ten digits cannot overflow
    int found = sscanf(line, "planlatch/%9lu %10lu %9lu %9lu", &version, &part->set, &part->index,
                       &part->count);
    if (version > VERSION)
        return refuse("it is from a newer planlatch; upgrade this one", error);
    if (!end || found != 4 || part->index >= part->count)
        return refuse("it is not planlatch's", error);
    part->text =
        (struct planlatch_text){end + 1, message.length - (size_t)(end + 1 - message.data)};
    if (part->count > wire_part_count(WIRE_DOCUMENT_BYTES) || part->text.length > WIRE_PART_BYTES)
        return refuse("it is larger than the limit", error);
    return true;
}

/* A first part starts afresh. No machine can push out another's documents. */
static struct wire_unfinished *place_for(struct wire_unfinished **list,
                                         const struct wire_document *document,
                                         const struct part *part) {
    struct wire_unfinished *entry, *same = NULL, *oldest = NULL;
    int count = 0;
    DL_FOREACH (*list, entry) {
        if (strcmp(entry->document.machine, document->machine) != 0)
            continue;
        oldest = count++ ? oldest : entry;
        same = strcmp(entry->document.topic, document->topic) == 0 ? entry : same;
    }
    if (part->index > 0)
        return same && same->set == part->set && same->next_index == part->index ? same : NULL;
    if (same || count == UNFINISHED_PER_MACHINE)
        discard(list, same ? same : oldest);
    entry = alloc_zeroed(1, sizeof *entry);
    *entry = (struct wire_unfinished){.document = *document, .set = part->set};
    DL_APPEND(*list, entry);
    return entry;
}

bool wire_take(struct wire_unfinished **unfinished, const char *subject,
               struct planlatch_text message, struct wire_document *document,
               struct planlatch_error *error) {
    *document = (struct wire_document){0};
    if (!message.length)
        return true; /* it has been erased */
    char dot = 0;
    sscanf(subject, "planlatch.%*[^.].%63[^.].%63[^.]%c", document->machine, document->topic, &dot);
    if (dot != '.' || !wire_is_name(planlatch_text_of(document->machine)))
        return refuse("its subject names no machine and topic", error);
    struct part part = {0};
    if (!read_part(message, &part, error))
        return false;
    struct wire_unfinished *entry = place_for(unfinished, document, &part);
    if (!entry)
        return true; /* the rest of a document that has been replaced */
    buffer_add(&entry->text, part.text);
    if (++entry->next_index < part.count)
        return true;
    size_t length = entry->text.length;
    AUTO_FREE char *text = buffer_take(&entry->text);
    discard(unfinished, entry);
    json_auto_t *body = planlatch_message_parse(text, length, error);
    if (!json_is_object(body))
        return body && refuse("it is not a JSON object", error);
    document->body = TAKE(body);
    return true;
}

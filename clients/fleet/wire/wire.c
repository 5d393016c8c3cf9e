#include "wire.h"

#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>
#include <utlist.h>

#define UNFINISHED_PER_BOOT 4
#define UNFINISHED_PER_NAME 32

struct wire_unfinished {
    struct wire_message message;
    unsigned long set, next_index;
    struct wire_unfinished *prev, *next;
};

struct part {
    unsigned long version, set, index, count;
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

struct wire_topic wire_topic_for(const char *boot, const char *id) {
    struct wire_topic topic;
    snprintf(topic.name, sizeof topic.name, "%.32s",
             hash_of_new(json_pack("[s s s]", "planlatch topic", boot, id)).hex);
    return topic;
}

size_t wire_part_count(size_t length) {
    return (length + WIRE_PART_BYTES - 1) / WIRE_PART_BYTES;
}

void wire_add_part(struct buffer *message, struct planlatch_text text, uint32_t set, size_t index) {
    size_t start = index * WIRE_PART_BYTES, left = text.length - start;
    buffer_add_format(message, "planlatch/%d %u %zu %zu\n", set ? WIRE_VERSION : 1, set, index,
                      wire_part_count(text.length));
    buffer_add(message, (struct planlatch_text){text.data + start,
                                                left < WIRE_PART_BYTES ? left : WIRE_PART_BYTES});
}

static void discard(struct wire_unfinished **list, struct wire_unfinished *entry) {
    DL_DELETE(*list, entry);
    buffer_deinit(&entry->message.sealed);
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
    // NOLINTNEXTLINE(cert-err34-c): nine or ten digits cannot overflow
    int found = sscanf(line, "planlatch/%9lu %10lu %9lu %9lu", &part->version, &part->set,
                       &part->index, &part->count);
    if (found > 0 && part->version != WIRE_VERSION)
        return true;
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
                                         const struct wire_message *message,
                                         const struct part *part) {
    struct wire_unfinished *entry, *same = NULL, *oldest_of_name = NULL, *oldest_of_boot = NULL;
    int of_name = 0, of_boot = 0;
    DL_FOREACH (*list, entry) {
        if (strcmp(entry->message.machine, message->machine) != 0)
            continue;
        oldest_of_name = of_name++ ? oldest_of_name : entry;
        if (strcmp(entry->message.boot, message->boot) != 0)
            continue;
        oldest_of_boot = of_boot++ ? oldest_of_boot : entry;
        same = strcmp(entry->message.topic, message->topic) == 0 ? entry : same;
    }
    if (part->index > 0)
        return same && same->set == part->set && same->next_index == part->index ? same : NULL;
    if (same || of_boot == UNFINISHED_PER_BOOT)
        discard(list, same ? same : oldest_of_boot);
    else if (of_name == UNFINISHED_PER_NAME && part->count > 1)
        discard(list, oldest_of_name);
    entry = alloc_zeroed(1, sizeof *entry);
    *entry = (struct wire_unfinished){.message = *message, .set = part->set};
    DL_APPEND(*list, entry);
    return entry;
}

bool wire_take(struct wire_unfinished **unfinished, const char *subject, struct planlatch_text data,
               struct wire_message *message, struct planlatch_error *error) {
    *message = (struct wire_message){0};
    char dot = 0;
    sscanf(subject, "planlatch.%*[^.].%63[^.].%16[0-9a-f]-%46[0-9a-f]%c", message->machine,
           message->boot, message->topic, &dot);
    bool has_topic = dot == '.' && strlen(message->boot) == WIRE_BOOT_LENGTH;
    if (!wire_is_name(planlatch_text_of(message->machine)))
        return refuse("its subject names no machine", error);
    if (!data.length) {
        message->kind = has_topic ? WIRE_ERASED : WIRE_NOTHING;
        return true;
    }
    struct part part = {0};
    if (!read_part(data, &part, error))
        return false;
    message->version = part.version;
    if (part.version != WIRE_VERSION) {
        message->kind = part.version == 1 && !part.set ? WIRE_NOTHING : WIRE_OTHER_VERSION;
        return true;
    }
    if (!has_topic)
        return refuse("its subject names no boot and topic", error);
    struct wire_unfinished *entry = place_for(unfinished, message, &part);
    if (!entry)
        return true; /* the rest of a document that has been replaced */
    buffer_add(&entry->message.sealed, part.text);
    if (++entry->next_index < part.count)
        return true;
    message->kind = WIRE_WHOLE;
    message->sealed = entry->message.sealed;
    entry->message.sealed = (struct buffer){0};
    discard(unfinished, entry);
    return true;
}

#include "blocked_texts.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <uthash.h>

struct blocked_text {
    int64_t id;
    json_t *text;
    struct moment expiry;
    UT_hash_handle hh;
};

static size_t bytes_of(const struct blocked_text *entry) {
    return sizeof *entry + json_string_length(entry->text);
}

static struct blocked_text *find(const struct blocked_texts *texts, size_t via, int64_t id) {
    struct blocked_text *entry;
    HASH_FIND(hh, texts->by_socket[via], &id, sizeof id, entry);
    return entry;
}

static void discard(struct blocked_texts *texts, size_t via, struct blocked_text *entry) {
    pthread_mutex_lock(&texts->mutex);
    HASH_DELETE(hh, texts->by_socket[via], entry);
    pthread_mutex_unlock(&texts->mutex);
    texts->bytes[via] -= bytes_of(entry);
    json_decref(entry->text);
    free(entry);
}

void blocked_texts_deinit(struct blocked_texts *texts) {
    blocked_texts_expire(texts, (struct moment){.steady = TIME_NEVER});
}

void blocked_texts_add(struct blocked_texts *texts, int64_t id, enum planlatch_via via,
                       json_t *text, struct moment now) {
    struct blocked_text *entry = alloc_zeroed(1, sizeof *entry);
    *entry = (struct blocked_text){
        .id = id,
        .text = json_incref(text),
        .expiry = {now.wall + BLOCKED_TEXT_LIFE_MS, now.steady + BLOCKED_TEXT_LIFE_MS}};
    while (texts->by_socket[via] && texts->bytes[via] + bytes_of(entry) > BLOCKED_TEXTS_BYTES_MAX)
        discard(texts, via, texts->by_socket[via]);
    texts->bytes[via] += bytes_of(entry);
    pthread_mutex_lock(&texts->mutex);
    HASH_ADD(hh, texts->by_socket[via], id, sizeof id, entry);
    pthread_mutex_unlock(&texts->mutex);
}

void blocked_texts_remove(struct blocked_texts *texts, int64_t id) {
    for (size_t via = 0; via < COUNT_OF(texts->by_socket); via++) {
        struct blocked_text *entry = find(texts, via, id);
        if (entry)
            discard(texts, via, entry);
    }
}

int64_t blocked_texts_expire(struct blocked_texts *texts, struct moment now) {
    int64_t next = TIME_NEVER;
    for (size_t via = 0; via < COUNT_OF(texts->by_socket); via++) {
        struct blocked_text *oldest;
        while ((oldest = texts->by_socket[via]) && oldest->expiry.steady <= now.steady)
            discard(texts, via, oldest);
        if (oldest && oldest->expiry.steady < next)
            next = oldest->expiry.steady;
    }
    return next;
}

void blocked_texts_attach(struct blocked_texts *texts, json_t *record) {
    int64_t id = fields_peek_integer(record, "id");
    pthread_mutex_lock(&texts->mutex);
    for (size_t via = 0; via < COUNT_OF(texts->by_socket); via++) {
        const struct blocked_text *entry = find(texts, via, id);
        if (entry) {
            fields_put_new(record, "prompt", json_incref(entry->text));
            fields_put_new(record, "promptExpiresAt", planlatch_time_encode(entry->expiry.wall));
        }
    }
    pthread_mutex_unlock(&texts->mutex);
}

/* The texts of blocked prompts. One may hold the very secret that its hook stopped, so they are in
 * memory only. Any thread may call blocked_texts_attach; the rest is for the loop. */
#pragma once

#include "daemon/moment.h"

#include <planlatch/plan.h>
#include <pthread.h>

#define BLOCKED_TEXT_LIFE_MS ((int64_t)24 * 60 * 60 * 1000)
/* For each socket. Past it, that socket's oldest texts go. */
#define BLOCKED_TEXTS_BYTES_MAX ((size_t)32 << 20)

struct blocked_text;

/* Start from `mutex`. */
struct blocked_texts {
    pthread_mutex_t mutex;
    struct blocked_text *by_socket[2]; /* by enum planlatch_via, each oldest first */
    size_t bytes[2];
};

void blocked_texts_deinit(struct blocked_texts *texts);

/* `text` is a JSON string, and `id` that of its record. */
void blocked_texts_add(struct blocked_texts *texts, int64_t id, enum planlatch_via via,
                       json_t *text, struct moment now);
void blocked_texts_remove(struct blocked_texts *texts, int64_t id);

/* Drops the texts whose time is up. Gives the steady time when the next is, or TIME_NEVER. */
int64_t blocked_texts_expire(struct blocked_texts *texts, struct moment now);

/* Gives a blocked prompt's record its `prompt` and `promptExpiresAt`, if its text is still here. */
void blocked_texts_attach(struct blocked_texts *texts, json_t *record);

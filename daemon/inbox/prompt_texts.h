/* The texts of blocked prompts. One may hold the very secret that its hook stopped, so they are in
 * memory only. Any thread may call prompt_texts_attach; the rest is for the loop. */
#pragma once

#include "daemon/moment.h"

#include <planlatch/plan.h>
#include <pthread.h>

#define PROMPT_TEXT_LIFE_MS ((int64_t)24 * 60 * 60 * 1000)
/* For each socket. Past it, that socket's oldest texts go. */
#define PROMPT_TEXTS_BYTES_MAX ((size_t)32 << 20)

struct prompt_text;

/* Start from `mutex`. */
struct prompt_texts {
    pthread_mutex_t mutex;
    struct prompt_text *by_socket[2]; /* by enum planlatch_via, each oldest first */
    size_t bytes[2];
};

void prompt_texts_deinit(struct prompt_texts *texts);

/* `text` is a JSON string, and `id` that of its outcome. */
void prompt_texts_add(struct prompt_texts *texts, int64_t id, enum planlatch_via via, json_t *text,
                      struct moment now);
void prompt_texts_remove(struct prompt_texts *texts, int64_t id);

/* Drops the texts whose time is up. Gives the steady time when the next is, or TIME_NEVER. */
int64_t prompt_texts_expire(struct prompt_texts *texts, struct moment now);

/* Gives a prompt record its `prompt` and `promptExpiresAt`, if its text is still here. */
void prompt_texts_attach(struct prompt_texts *texts, json_t *record);

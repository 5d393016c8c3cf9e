/* The right to use the store's writer. It is a queue on the loop, not a mutex, so waiting for it
 * blocks nothing. Its holder may hand the writer to another thread meanwhile. */
#pragma once

#include <stdbool.h>

/* Its owner embeds it, fills in the first two members, and keeps it until it is granted. */
struct write_claim {
    void (*granted)(void *context);
    void *context;
    struct write_claim *prev, *next;
};

/* Start from the first two members. */
struct write_lock {
    void (*released)(void *context); /* each time, before the next claim is granted */
    void *context;
    struct write_claim *claims;
    bool held, granting;
};

/* Claims are granted in order, and at once if the lock is free. Each must then release it. */
void write_lock_claim(struct write_lock *lock, struct write_claim *claim);
void write_lock_release(struct write_lock *lock);

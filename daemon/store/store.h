/* The state folder: its lock, its files, and the connections to its database.
 *
 * A function of the store that returns true has committed its change; one that fails has changed
 * nothing. docs/internals/storage.md describes the format. */
#pragma once

#include "database.h"
#include "reserve.h"

#include <pthread.h>
#include <stdatomic.h>

struct store {
    /* The one connection that changes anything. Its commits survive a crash of the daemon at once,
     * and never wait for the disk: they survive a power cut once `log_fd` is synced. */
    struct database *writer;
    uint64_t commits; /* the writer keeps these two */
    size_t log_bytes;

    char *folder, *database_path, *log_path, *index_path;
    struct reserve reserve;
    int lock_fd, log_fd;
    atomic_bool index_damaged, index_stale, stopping;

    pthread_mutex_t idle_mutex;
    struct database *idle;
};

/* Takes the state folder for this process alone, making it if need be. A database that is damaged,
 * newer or someone else's is refused and left as it is. The writer keeps `error`. */
struct store *store_open(const char *folder, struct planlatch_error *error);

/* Every borrowed connection must be back. */
void store_free(struct store *store);

/* How much the database's file must grow to take in the log. It uses the writer. */
size_t store_growth(struct store *store);

/* A connection for any thread to read or checkpoint with. It keeps `error`. */
struct database *store_borrow(struct store *store, struct planlatch_error *error);
void store_give_back(struct store *store, struct database *database);

/* For a quiet moment: closes the connections that nobody has borrowed. */
void store_close_idle(struct store *store);

/* A machine that shares, as a reviewer knows it: whether it is there, and its sessions. */
#pragma once

#include "reviewer.h"

#include <uthash.h>

#define MACHINE_UNREACHABLE_MS 35000
#define MACHINE_FORGOTTEN_MS 3600000

struct machine {
    char name[WIRE_NAME_SIZE];
    struct reviewer *reviewer;
    struct hash home;
    int64_t heard_at, twin_heard_at;
    bool has_manifest, is_away, distrusts_us;
    json_t *sessions, *reported; /* as its manifest lists them, and as the daemon has been told */
    bool sessions_changed, was_unreachable;
    UT_hash_handle hh;

    /* Its mirrors keep these. */
    struct mirror *mirrors;
    size_t offers, offer_bytes;
    json_t *wants;     /* to be published; by key, the item's id at home or null */
    json_t *obstacles; /* by key, why an item cannot be shown here */
};

struct machine *machine_named(struct reviewer *reviewer, const char *name);

/* Its mirrors must have gone. */
void machine_free(struct machine *machine);

bool machine_is_unreachable(const struct machine *machine);
bool machine_is_forgotten(const struct machine *machine);

/* NULL says that the item no longer has one. */
void machine_set_obstacle(struct machine *machine, const struct hash *key, const char *obstacle);

/* Publishes its wants, and tells the daemon of its sessions as far as they have changed. */
void machine_flush(struct machine *machine);

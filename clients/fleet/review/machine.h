/* One boot of a machine that shares, as a reviewer knows it: whether it is there, what it is called
 * here, and its sessions.
 *
 * A signature shows who sent a document, but not when. So nothing of a machine is shown until a
 * manifest has repeated a new challenge. From then on its serials keep old documents out. */
#pragma once

#include "clients/fleet/wire/documents.h"
#include "reviewer.h"

#include <uthash.h>

#define MACHINE_FORGOTTEN_MS 3600000

struct machine {
    struct address address;
    struct reviewer *reviewer;
    UT_hash_handle hh;

    int64_t serial, heard_at; /* of its latest document */
    int64_t knocked_at;       /* the same for any document, even one that seemed old; or 0 */
    bool is_away, is_proven;
    struct hash challenge;
    int64_t serial_at_challenge;

    bool has_known_key, is_clone;
    char *key_problem; /* why its name's key is not known; or NULL */
    char *host;        /* what the inbox calls it; NULL unless it is proven */

    json_t *sessions, *reported; /* as its manifest lists them, and as the daemon has been told */
    bool sessions_changed;
    json_t *held_prompts; /* that came before its proof */

    /* To be requested. By key, `wants` has the item's id at home or null. */
    json_t *wants, *diffs, *orders;
    int64_t requested_at, repeat_at, asked_of_other_boots_at;

    /* Its mirrors keep these. */
    struct mirror *mirrors;
    struct offered {
        size_t count, bytes;
    } offered[2];      /* by whether they are turns */
    json_t *obstacles; /* by key, why an item cannot be shown here */
};

/* NULL if it is new, and there are too many. */
struct machine *machine_at(struct reviewer *reviewer, const struct address *address);

/* Its mirrors must have gone. */
void machine_free(struct machine *machine);

bool machine_is_unreachable(const struct machine *machine);
bool machine_is_forgotten(const struct machine *machine);
bool machine_awaits_proof(const struct machine *machine);

/* At each manifest that is proven, since `fleet accept` may have run. */
void machine_choose_host(struct machine *machine);

/* The `imported` of all that comes from it. */
json_t *machine_source(const struct machine *machine);

/* NULL says that the item no longer has one. */
void machine_set_obstacle(struct machine *machine, const struct hash *key, const char *obstacle);

/* Tells the daemon of its sessions, as far as they have changed. */
void machine_flush(struct machine *machine);

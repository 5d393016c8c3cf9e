/* What `planlatch fleet review` knows. None of it is stored: the daemon and the server have it. */
#pragma once

#include "client.h"
#include "documents.h"
#include "mirror_step.h"

#include <uthash.h>

struct reviewer {
    struct fleet_client client;
    const char *name;
    struct signer signer;
    struct machine *machines;
    json_t *asks;         /* by the id of each call that waits, its `imported` */
    size_t session_count; /* that the daemon has been told of */
    bool has_adopted;
};

struct machine {
    char name[WIRE_NAME_SIZE];
    struct reviewer *reviewer;
    struct hash home;
    int64_t heard_at, twin_heard_at;
    bool has_manifest, is_away, distrusts_us;
    struct mirror *mirrors;
    size_t offers, offer_bytes;
    json_t *wants;               /* to be sent; by key, the item's id at home or null */
    json_t *sessions, *reported; /* as its manifest lists them, and as the daemon has been told */
    bool sessions_changed, was_unreachable;
    UT_hash_handle hh;
};

/* One asking of an item on a machine, and the item that stands for it here. */
struct mirror {
    struct hash key;
    struct machine *machine;

    enum at_home at_home;
    int64_t at_home_since, created_at;
    json_t *offer, *ending, *refusal;
    size_t offer_bytes;
    char *home_id;

    enum here here;
    int attempt;
    bool is_marked;
    char *obstacle; /* why it cannot be shown here */
    json_t *answer; /* as signed */
    struct receipt receipt;
    bool has_sent_erasure;

    int64_t due_at, pause_ms;
    UT_hash_handle hh;
};

/* machine.c */

struct machine *machine_named(struct reviewer *reviewer, const char *name);
void machine_free(struct machine *machine);
bool machine_is_unreachable(const struct machine *machine);
bool machine_is_forgotten(const struct machine *machine);

/* Takes in what a machine has sent, and acts on it. */
void machine_take(struct machine *machine, const struct wire_document *document, int64_t age_ms);

/* Does what its mirrors have left to it, and brings its sessions up to date. */
void machine_flush(struct machine *machine);

/* machine_sessions.c */

void machine_report_sessions(struct machine *machine);

/* mirror.c */

struct mirror *mirror_find(const struct machine *machine, const struct hash *key);
struct mirror *mirror_for(struct machine *machine, const struct hash *key);
void mirror_free(struct mirror *mirror);
void mirror_set_at_home(struct mirror *mirror, enum at_home at_home);
void mirror_set_offer(struct mirror *mirror, json_t *offer);
void mirror_set_obstacle(struct mirror *mirror, const char *obstacle);

/* The daemon would not take its item. */
void mirror_fail_to_ask(struct mirror *mirror, const struct planlatch_error *error);

/* Does all that is due, which may free it. False if the daemon failed, and more calls would too. */
bool mirror_advance(struct mirror *mirror);

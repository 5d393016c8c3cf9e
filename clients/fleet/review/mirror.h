/* One asking of an item on a machine, which is its home, and the item that stands for it here.
 *
 * The functions that set something only take note. mirror_advance then keeps the item here in step
 * with the one at home, and sees its answer through. */
#pragma once

#include "machine.h"

/* Time for an ending to follow, or for the next revision to take an item's place. */
#define MIRROR_GRACE_MS 2000

enum at_home {
    AT_HOME_UNKNOWN,
    AT_HOME_WAITS,
    AT_HOME_GONE, /* no longer listed, with no word of why */
    AT_HOME_SUPERSEDED,
    AT_HOME_ENDED,
};

enum here {
    HERE_ABSENT,
    HERE_CHANGED,  /* its record must be read */
    HERE_ORPHANED, /* pending, but asked on a connection that has gone */
    HERE_PENDING,
    HERE_ANSWERED, /* or handed back; and it is not yet known what came of that */
};

struct mirror {
    struct hash key;
    struct machine *machine;

    enum at_home at_home;
    int64_t at_home_since, created_at;
    json_t *offer, *ending, *refusal;
    size_t offer_bytes;
    json_t *work, *diff; /* of a turn: as it was offered; and with its patches, until attached */
    char *home_id;

    enum here here;
    int attempt;
    bool is_marked; /* as unreachable */
    bool is_attached, wants_diff;
    json_t *result;    /* of its item.ask, until the record has been read */
    json_t *statement; /* of its answer */
    struct receipt receipt;
    bool has_sent_erasure; /* of the answer, since it was last published */

    int64_t due_at, pause_ms; /* of the next ask, request or answer */
    UT_hash_handle hh;
};

struct mirror *mirror_find(const struct machine *machine, const struct hash *key);
struct mirror *mirror_find_in_any_boot(const struct reviewer *reviewer,
                                       const struct address *address, const struct hash *key);
struct mirror *mirror_add(struct machine *machine, const struct hash *key);

/* To another boot of its machine. */
void mirror_move(struct mirror *mirror, struct machine *machine);
void mirror_free(struct mirror *mirror);

void mirror_set_at_home(struct mirror *mirror, enum at_home at_home);
void mirror_set_offer(struct mirror *mirror, json_t *offer, json_t *work);
void mirror_set_diff(struct mirror *mirror, json_t *diff);
void mirror_set_ending(struct mirror *mirror, json_t *ending);
void mirror_set_refusal(struct mirror *mirror, json_t *refusal);

/* A person has opened the turn. */
void mirror_want_diff(struct mirror *mirror);

/* The daemon would not take its item. */
void mirror_fail_to_ask(struct mirror *mirror, const struct planlatch_error *error);

/* Does all that is due, which may free it. False if the daemon failed, and more calls would too. */
bool mirror_advance(struct mirror *mirror);

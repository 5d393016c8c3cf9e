/* Something that waits, or waited, for a person. Its record is kept as the JSON that UIs get, so
 * no list of its members exists outside the protocol. */
#pragma once

#include "proto/items/kind.h"
#include "proto/support/cleanup.h"
#include <planlatch/plan.h>

struct item {
    json_t *record; /* without the long texts; NULL when there is no such item, or it is damaged */
    int64_t seq;    /* its place in the order of arrival, once it is stored, even if damaged */
    size_t content_length;
    enum planlatch_via via; /* known even if it is damaged */
    bool is_dropped;        /* it has ended, and history does not keep it */
    char *encoded;          /* the record as JSON text, once someone has asked for it */
};

#define AUTO_ITEM CLEANUP(item_deinit)

void item_deinit(struct item *item);

struct planlatch_text item_text(const struct item *item, const char *member);
struct planlatch_text item_id(const struct item *item);
enum kind item_kind(const struct item *item);
enum planlatch_state item_state(const struct item *item);

/* Whether it stands for an item of another daemon, which has the last word on it. */
bool item_is_imported(const struct item *item);

/* Whether its answer may yet reach its agent, and has not. */
bool item_awaits_delivery(const struct item *item);

/* The size of the work that a turn's record names; 0 for none. */
size_t item_work_bytes(const struct item *item);

/* NULL removes the member. */
void item_set_new(struct item *item, const char *member, json_t *value);

/* An item that ends loses its `preview`, which is what its adapter read from a disk. */
void item_set_state(struct item *item, enum planlatch_state state, int64_t time);

/* Whether a stored record has all that the daemon relies on. */
bool item_record_is_sound(const json_t *record);

/* Whether the record and that long text are what the digest was made of. */
bool item_matches_digest(const struct item *item, struct planlatch_text content);

/* Valid until the item changes. The store, the pending table and UIs share this one encoding. */
const char *item_encoded(struct item *item);

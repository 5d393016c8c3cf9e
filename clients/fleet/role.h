/* A role is the sharing side or the reviewing side. It has no socket, thread, file or clock: events
 * come through `struct fleet_role`, and it acts through `struct fleet_io`. client.c connects those
 * to the daemon and the server, and tests to their own. */
#pragma once

#include "clients/base/daemon/feed.h"
#include "wire/address.h"

/* A document whose seal has been opened, and whose signature is right. */
struct wire_document {
    const char *machine, *boot, *topic; /* from its subject */
    struct hash signer;
    json_t *body; /* NULL if the topic has been erased */
    int64_t age_ms;
};

struct fleet_io {
    void *context;
    const struct feed *feed;
    struct hash boot; /* names this daemon, until its machine next starts */

    /* To the daemon, as feed_call_new and feed_send_new. */
    json_t *(*call_new)(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error);
    int64_t (*send_new)(struct fleet_io *io, const char *method, json_t *params,
                        struct planlatch_error *error);

    /* To the server, from the machine that shares or from a reviewer to it, sealed. NULL erases
     * the topic. It is being published until the server has stored it, through any outage. */
    void (*publish_new)(struct fleet_io *io, const struct address *machine, const char *topic,
                        json_t *document);
    bool (*is_publishing)(struct fleet_io *io, const struct address *machine, const char *topic);

    /* Whether there is a connection, and all that the server held for it has come. */
    bool (*is_caught_up)(struct fleet_io *io);

    int64_t (*now)(void); /* milliseconds on a steady clock */
    void (*tick_within)(struct fleet_io *io, int64_t ms);

    /* As state_files_read and state_files_write. */
    char *(*read_state)(const char *folder, const char *name, struct planlatch_error *error);
    bool (*write_state)(const char *folder, const char *name, const char *text,
                        struct planlatch_error *error);
};

/* `self` is the role's own struct, which starts with its fleet_io. */
struct fleet_role {
    const char *name;
    feed_handler *on_feed;
    void (*on_reply)(void *self, const json_t *reply); /* to send_new; may be NULL */

    /* Only while the daemon is there. All that the server holds comes again when it returns. */
    void (*on_document)(void *self, const struct wire_document *document);
    void (*on_caught_up)(void *self);
    void (*on_tick)(void *self); /* each second at least */

    /* Adds to what doctor says. */
    void (*add_findings)(void *self, json_t *findings);

    /* After the feed has stopped. It may publish a last word, and frees what the role holds. */
    void (*stop)(void *self);
};

/* Whether the same call may well work later. */
static inline bool fleet_error_may_pass(const struct planlatch_error *error) {
    return error->code == PLANLATCH_ERROR_UNREACHABLE || error->code == PLANLATCH_ERROR_NOT_STORED;
}

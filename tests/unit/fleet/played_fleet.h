/* A real sharing side and a real reviewing side, with their daemons, the server and the clock
 * played by the test. Nothing moves until the test moves it. Items are permission prompts, whose
 * digest is their text. */
#pragma once

#include "clients/fleet/review/review.h"
#include "clients/fleet/share/share.h"
#include "tests/unit/support.h"

struct computer {
    const struct fleet_role *role;
    struct fleet_io *io;
    struct computer *peer;

    struct feed feed;
    json_t *items;   /* its daemon's records, by id */
    json_t *waiting; /* by an item's id, that of the item.ask which waits for it */
    json_t *news;    /* what the daemon has sent, and the role has yet to read */
    json_t *calls;   /* each {METHOD: params} about a session or a prompt */
    int64_t last_call;

    bool is_connected, is_caught_up;
    json_t *outbox;    /* by topic, what the server has yet to store; null for an erasure */
    json_t *stored;    /* by topic, what the server holds for this computer */
    json_t *inbound;   /* what is on its way from the server */
    json_t *ever_sent; /* to this computer, for a hostile server to send again */
};

extern struct computer box, desk;
extern struct share share;
extern struct reviewer reviewer;

void fleet_set_up(void);
void fleet_tear_down(void);

/* An agent on the box. */
void agent_ask(const char *id, const char *text);
void agent_cancel(const char *id);

/* A person answers a pending record at either computer. Gives the feedback, which names that
 * answer. Whatever the sharing side answers is checked against these. */
const char *person_answer(struct computer *computer, const json_t *record);

/* The records in one state, oldest first. */
json_t *items_in(const struct computer *computer, const char *state);

/* Each moves one message, and gives false if there is none. `copies` is 0 to lose it, and 2 to
 * leave it on its way as well. */
bool read_news(struct computer *computer);
bool upload(struct computer *computer);
bool download(struct computer *computer, size_t index, int copies);

/* Moves every message, in order. */
void flow(void);

/* Both sides tick. `pass` also lets messages flow, and goes a second at a time. */
void tick(int64_t ms);
void pass(int64_t ms);

void lose_server(struct computer *computer);
void reach_server(struct computer *computer);

/* Its items stay pending, as after a restart. */
void lose_daemon(struct computer *computer);
void reach_daemon(struct computer *computer);

/* The role loses all that it knew, and the items that it had asked are abandoned. */
void kill_and_restart(struct computer *computer);

/* A UI's live view of the daemon, on a libuv loop. It never waits for the daemon.
 *
 * It starts with an item.asked for each pending item, and a session.updated for each session. After
 * a reconnection it first makes up what was missed: those two, item.updated, item.completed and
 * prompt.outcome, all without a plan's texts, and an outcome perhaps `cut`. An item ends only as
 * the daemon says. One that the daemon no longer has, or whose id now names another item, is
 * reported by a history.deleted.
 *
 * A daemon that has been silent for a while is asked for a sign of life. A frozen one is away. */
#pragma once

#include "catch_up.h"
#include "loop_link.h"

enum feed_event {
    FEED_NOTIFICATION,
    FEED_ONLINE,  /* all that was missed has been handed out */
    FEED_OFFLINE, /* it keeps trying */
    FEED_FAILED,  /* final: `error` says why */
};

/* `notification` is a whole message, borrowed, and NULL for the other events. A handler may use
 * feed_call_new, but not feed_stop. */
typedef void feed_handler(void *context, enum feed_event event, const json_t *notification);

struct feed {
    bool online, was_online;
    json_t *pending;       /* records without their texts, by id */
    json_t *sessions;      /* those that have not ended, by their `ref` */
    int64_t newest_prompt; /* the id of the newest prompt outcome that it knows of */
    struct planlatch_error error;
    void (*take_reply)(void *context, const json_t *reply); /* set it to use feed_send_new */

    /* The rest is private. */
    feed_handler *handle;
    void *context;
    struct loop_link *link;   /* NULL once it has failed */
    struct catch_up catch_up; /* from registering until it is online */
};

/* `socket` may be NULL for the default. Fails at once if nothing listens, and with FEED_FAILED if
 * the daemon does not answer soon. Call feed_stop either way. */
bool feed_start(struct feed *feed, uv_loop_t *loop, const char *socket, const char *name,
                feed_handler *handle, void *context);
void feed_stop(struct feed *feed);

/* The whole of a prompt outcome that may be `cut`, or the same record if that cannot be had. It
 * blocks as feed_call_new does. */
json_t *feed_whole_prompt(struct feed *feed, const json_t *record);

/* Starts a call that may take long, and gives its id, or 0. Its reply goes to `take_reply`, as may
 * others, unless the feed goes offline first. */
int64_t feed_send_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error);

/* Makes a call on the feed's connection, and blocks for up to 5 s. It is for a UI that serves one
 * person. */
json_t *feed_call_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error);

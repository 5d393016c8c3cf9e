/* Tells a phone what waits. Each message is made when it is sent, from all that waits and has not
 * been pushed, so a burst is one message and a retry leaves out what was answered meanwhile.
 * A push is withdrawn once all that it told of has ended, or has been pushed again. */
#pragma once

#include "news.h"

#include <planlatch/error.h>
#include <uv.h>

struct push_settings {
    const char *topic; /* as topic_open takes it */
    int64_t delay_ms;
    int64_t remind_ms; /* 0 for never */
    bool with_titles;
    const char *socket; /* the daemon's, or NULL for the default */
};

struct push;

struct push *push_new(uv_loop_t *loop, const struct push_settings *settings,
                      struct planlatch_error *error);

/* Runs the loop until a message that is on its way has gone. Takes NULL. */
void push_free(struct push *push);

/* As news_dispatch. */
void push_follow(struct push *push, const json_t *notification, enum news_weight weight);

/* Nothing is pushed while the daemon is away, since an item may have been answered in
 * its agent's own dialog. */
void push_set_online(struct push *push, bool is_online);

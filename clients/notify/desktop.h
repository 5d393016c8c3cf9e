/* Desktop notifications, over the session bus. Each shows for as long as its item waits, whenever
 * there is a server to show it. */
#pragma once

#include "clients/base/system/fd_watch.h"
#include "news.h"

#include <planlatch/error.h>

struct sd_bus;

struct desktop {
    uv_loop_t *loop;
    struct sd_bus *bus; /* NULL once it has gone */
    struct fd_watch *watch;
    json_t *notices; /* {record, number?, server?}, by the keys of news.h */
};

bool desktop_open(struct desktop *desktop, uv_loop_t *loop, struct planlatch_error *error);

/* Withdraws what is shown. Takes a desktop that is all zeros, too. */
void desktop_close(struct desktop *desktop);

/* As news_dispatch. A failure is only complained of, since the desktop may come back. */
void desktop_follow(struct desktop *desktop, const json_t *notification, enum news_weight weight);

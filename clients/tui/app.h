/* The terminal inbox: the lists, or one open item, and over either an input box or the help. */
#pragma once

#include "lists.h"
#include "open_ask.h"
#include "open_plan.h"

struct app {
    struct context context;
    struct lists lists;
    struct open_plan *open;
    struct open_ask *ask; /* at most one of these two */
    const char *first_id; /* of the item to open at the start; NULL for none */
    bool has_caught_up, helping, quitting;
};

/* The caller starts and stops context.feed, which must outlive these two. */
void app_init(struct app *app);
void app_deinit(struct app *app);

void app_press(struct app *app, int key, bool pasted);

/* `notification` is NULL when the daemon has come or gone. */
void app_follow(struct app *app, const json_t *notification);

/* Saves the drafts that are due, and draws. Gives the deadline for calling it again. */
int64_t app_update(struct app *app);

/* The terminal inbox: the lists, or the panel, and over either an input box or the help. */
#pragma once

#include "keys/guard.h"
#include "lists/lists.h"
#include "panel/panel.h"

struct app {
    struct context context;
    struct guard guard;
    struct lists lists;
    struct panel *panel;  /* NULL for none */
    const char *first_id; /* of the item to open at the start; NULL for none */
    bool closes_on_jump;
    bool has_caught_up, helping, quitting;
};

/* The caller starts and stops context.feed, which must outlive these two. */
void app_init(struct app *app, int64_t (*now)(void));
void app_deinit(struct app *app);

void app_press(struct app *app, int key, bool pasted);

/* `notification` is NULL when the daemon has come or gone. */
void app_follow(struct app *app, const json_t *notification);

/* Does what is due, and draws. Gives the deadline for calling it again. */
int64_t app_update(struct app *app);

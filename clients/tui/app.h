/* The terminal inbox: the lists, or one open plan, and over either an input box or the help. */
#pragma once

#include "draft.h"
#include "input.h"
#include "lists.h"
#include "screen.h"

struct open_plan;

struct app {
    struct feed feed;
    struct draft *drafts;
    struct lists lists;
    struct open_plan *open;
    struct input input;
    struct styled notice; /* shown until the next key */
    bool helping, quitting;
};

/* `text` is untrusted. */
void app_notice(struct app *app, enum tone tone, const char *text);

/* Runs $EDITOR. False, with a notice, if that failed. */
bool app_edit(struct app *app, struct planlatch_text text, struct buffer *edited);

/* frame.c: draws everything. */
void app_draw(struct app *app);

/* jump.c: takes the person to the agent's tmux pane. */
void app_jump(struct app *app, const struct planlatch_plan *plan);

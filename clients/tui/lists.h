/* The three lists: the inbox, history and prompt outcomes. */
#pragma once

#include "clients/view/layout.h"

enum tab {
    TAB_INBOX,
    TAB_HISTORY,
    TAB_PROMPTS,
    TAB_COUNT
};

struct list {
    json_t *records;
    json_t *next_cursor; /* the daemon has more */
    char *search;        /* NULL for none */
    size_t cursor, top;
    bool stale;
};

struct lists {
    struct list tabs[TAB_COUNT];
    enum tab tab;
    int page;                /* rows that fit */
    int64_t prompts_seen_at; /* later outcomes are marked as new */
    json_t *previewed;       /* the record that `preview` shows */
    struct layout preview;
};

struct app;

void lists_init(struct lists *lists);
void lists_deinit(struct lists *lists);

/* `notification` is NULL when the daemon has come or gone. */
void lists_follow(struct app *app, const json_t *notification);

/* Reloads what has changed. The cursor stays on its record, even if that has left the list. */
void lists_refresh(struct app *app);
/* For a plan that was answered from here, and so may leave from under the cursor. */
void lists_forget(struct lists *lists, const json_t *record);
void lists_press(struct app *app, int key);
void lists_search(struct app *app, struct planlatch_text words);
bool lists_prompt_is_new(const struct lists *lists, const json_t *record);

/* lists_draw.c */
void lists_draw(struct app *app, int bottom);
const char *lists_key_hints(const struct lists *lists);

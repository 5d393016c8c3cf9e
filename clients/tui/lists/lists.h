/* The four lists: the inbox, history, blocked prompts and sessions. */
#pragma once

#include "clients/tui/context.h"
#include "clients/tui/keys/table.h"

enum tab {
    TAB_INBOX,
    TAB_HISTORY,
    TAB_PROMPTS,
    TAB_SESSIONS,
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
    struct context *context;
    struct list tabs[TAB_COUNT];
    enum tab tab;
    int page;             /* rows that fit */
    int64_t seen_through; /* prompt outcomes with a higher id are marked as new */
    json_t *places;       /* by id, the time that an item and its next revision are sorted by */
    json_t *marked;       /* the pending items to answer at once, by id */
    json_t *previewed;    /* the record that `preview` shows */
    struct layout preview;
    bool preview_is_whole; /* on the screen */
};

void lists_init(struct lists *lists, struct context *context);
void lists_deinit(struct lists *lists);

/* `notification` is NULL when the daemon has come or gone. */
void lists_follow(struct lists *lists, const json_t *notification);

/* Reloads what has changed. The cursor stays on its record, even if that has left the list. */
void lists_refresh(struct lists *lists);

/* For an item that was answered from here, and so may leave from under the cursor. NULL stands for
 * those that are marked. */
void lists_forget(struct lists *lists, const json_t *record);

/* For a plan that was sent back from here. It stays under the cursor, and its revision takes its
 * place. */
void lists_await_revision(struct lists *lists, const json_t *record);

/* What the guard's subject has besides the selected record's names. */
json_t *lists_subject(const struct lists *lists);

void lists_request(struct lists *lists, struct request request);
void lists_search(struct lists *lists, struct planlatch_text words);

/* The record under the cursor, or NULL. */
json_t *lists_selected(const struct lists *lists);

/* Whether an item or a session belongs in the inbox. */
bool lists_is_waiting(const json_t *record);

/* A failure counts as waiting. */
struct inbox_counts {
    size_t waiting, finished;
};
struct inbox_counts lists_count(const struct lists *lists);

bool lists_prompt_is_new(const struct lists *lists, const json_t *record);
int lists_scopes(const struct lists *lists);

/* marks.c has these five. Only the inbox has marks, so the first gives 0 in any other list. */
size_t lists_marked_count(const struct lists *lists);
bool lists_is_marked(const struct lists *lists, const json_t *record);

/* A new array, in the order of their marking. */
json_t *lists_marked(const struct lists *lists);

void lists_unmark_ended(struct lists *lists);

/* False leaves the request to the rest of the lists. */
bool lists_marks_request(struct lists *lists, struct request request);

/* table.c: the headings at `top`, and so many rows under them. */
void lists_draw_table(struct lists *lists, int top, int height);

/* lists_draw.c has the rest. A narrow screen has the list above the preview, and a wide one has
 * each in a pane of its own. */
void lists_draw(struct lists *lists, int bottom);
void lists_draw_alone(struct lists *lists, int bottom);
void lists_draw_preview(struct lists *lists, int bottom);
const char *lists_key_hints(const struct lists *lists);

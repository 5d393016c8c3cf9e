/* The four lists: the inbox, history, prompt outcomes and sessions. */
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
    int64_t newest_shown; /* the id of the newest that has been on the screen */
    json_t *seen_marks;   /* by ref, for the finished sessions that have */
    json_t *sent_back;    /* by id, when each plan came that was sent back from here */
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

/* For an item that was answered from here, and so may leave from under the cursor. */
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
size_t lists_waiting_count(const struct lists *lists);

/* For each row that is drawn. Only those are marked as seen. */
void lists_note_shown(struct lists *lists, const json_t *record);
bool lists_prompt_is_new(const struct lists *lists, const json_t *record);

/* lists_draw.c has the rest. A narrow screen has the list above the preview, and a wide one has
 * each in a pane of its own. */
void lists_draw(struct lists *lists, int bottom);
void lists_draw_alone(struct lists *lists, int bottom);
void lists_draw_preview(struct lists *lists, int bottom);
const char *lists_key_hints(const struct lists *lists);

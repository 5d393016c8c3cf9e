/* Every key of the terminal inbox. A key becomes a request here, before any view sees it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where a key applies. Several can hold at once. */
enum scope {
    IN_LIST = 1 << 0,
    ON_TERMINAL_WAIT = 1 << 1, /* the row of a session that waits in its own terminal */
    IN_PLAN = 1 << 2,
    IN_PLAN_FORM = 1 << 3,
    IN_PERMISSION = 1 << 4,
    IN_QUESTION = 1 << 5,
    IN_ANSWER = 1 << 6, /* the person has begun one */
    IN_INBOX = 1 << 7,
    ON_TURN = 1 << 8, /* what would be answered is one turn or more */
    ON_MARK = 1 << 9, /* a row that says "new" or "finished", and is no item */
    IN_TURN = 1 << 10,
    IN_SESSION = 1 << 11,
    IN_SEVERAL = 1 << 12,
    ON_PERMISSIONS = 1 << 13, /* several */
    IN_START = 1 << 14,
    IN_BOX = 1 << 15,
    IN_HELP = 1 << 16,
    IN_TURN_VIEW = 1 << 17, /* any, while no answer is begun */
    IN_FILES = 1 << 18,
    IN_DIFF = 1 << 19,
};

enum request_name {
    REQUEST_NONE,
    REQUEST_STRAY_TEXT, /* typed or pasted where no box is open */
    REQUEST_TOO_SOON,   /* what the guard gives for one that it refuses */

    REQUEST_DOWN,
    REQUEST_UP,
    REQUEST_PAGE_DOWN,
    REQUEST_PAGE_UP,
    REQUEST_HALF_DOWN,
    REQUEST_HALF_UP,
    REQUEST_FIRST,
    REQUEST_LAST,
    REQUEST_NEXT_TAB,
    REQUEST_PREVIOUS_TAB,
    REQUEST_TAB,
    REQUEST_SEARCH,
    REQUEST_NEXT_MATCH,
    REQUEST_PREVIOUS_MATCH,
    REQUEST_OPEN,
    REQUEST_CANCEL,
    REQUEST_BACK,
    REQUEST_COPY,
    REQUEST_HELP,
    REQUEST_MARK,
    REQUEST_MARK_ALIKE,
    REQUEST_SEEN,
    REQUEST_STOP,
    REQUEST_START,
    REQUEST_WORKTREE,

    REQUEST_QUIT,
    REQUEST_PANE,
    REQUEST_SHELL,
    REQUEST_HAND_BACK,

    REQUEST_ACCEPT,
    REQUEST_REFUSE,
    REQUEST_PICK,
    REQUEST_PICK_AT_CURSOR,
    REQUEST_OWN_WORDS,
    REQUEST_FEEDBACK,
    REQUEST_SEND,
    REQUEST_SEND_NOTHING,

    REQUEST_COMMENT,
    REQUEST_SELECT,
    REQUEST_EDIT,
    REQUEST_DELETE,
    REQUEST_UNDO,
    REQUEST_SOURCE,
    REQUEST_CHANGES,
    REQUEST_NEWER,
    REQUEST_MOVE_DRAFT,
    REQUEST_SHOW_DISPLACED,
    REQUEST_RESTORE_DISPLACED,
    REQUEST_DROP_DISPLACED,

    REQUEST_NEXT_FILE,
    REQUEST_PREVIOUS_FILE,
    REQUEST_NEXT_CHANGE,
    REQUEST_PREVIOUS_CHANGE,
    REQUEST_MARK_READ,
    REQUEST_ASIDE_DOWN,
    REQUEST_ASIDE_UP,

    REQUEST_TYPE,
    REQUEST_PASTE,
    REQUEST_TYPE_IN_EDITOR,
    REQUEST_END_TYPING,
};

/* What guard.h asks of a request. */
enum guard_rule {
    PAUSE_BEFORE = 1, /* it counts only after a moment with no key and no change on the screen */
    PAUSE_AFTER = 2,  /* it is carried out only after a moment with no further key */
    BEGINS_ANSWER = 4,
};

struct request {
    enum request_name name;
    int key;   /* which tab, choice or character */
    int rules; /* of enum guard_rule */
};

struct binding {
    int scopes;
    int named_key; /* one of screen.h, or 0 */
    const char *characters;
    enum request_name request;
    int rules;
    const char *label, *help; /* NULL where another row's help covers it */
};

/* The last row has no scopes. */
extern const struct binding key_table[];

/* The row that a key has there; NULL for none. */
const struct binding *binding_of(int scopes, int key);
struct request request_of(int scopes, int key, bool pasted);

/* Moves a cursor among `count` rows. False if the request is no movement. */
bool request_move(struct request request, size_t *cursor, size_t count, int page);

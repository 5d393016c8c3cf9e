#include "table.h"

#include "clients/tui/screen.h"

#include <string.h>

#define IN_ASK (IN_PERMISSION | IN_QUESTION)
#define IN_ITEM (IN_PLAN | IN_ASK)
#define IN_FORM (IN_PLAN_FORM | IN_ITEM)
#define IN_PANEL (IN_ITEM | IN_TURN | IN_SESSION | IN_SEVERAL | IN_START)
#define IN_VIEW (IN_LIST | IN_PANEL)
#define ANYWHERE (IN_VIEW | IN_PLAN_FORM)
#define ON_RECORD (IN_LIST | IN_ITEM | IN_TURN | IN_SESSION)
#define IN_WORK (IN_FILES | IN_DIFF)
#define WITH_TABS (IN_LIST | IN_ITEM | IN_START | IN_TURN_VIEW)
#define PAUSE_AROUND (PAUSE_BEFORE | PAUSE_AFTER)

/* The first row that fits counts. */
const struct binding key_table[] = {
    {IN_BOX, 0, "\r\033", REQUEST_END_TYPING, 0, NULL, NULL},
    {IN_BOX, 0, "\030", REQUEST_TYPE_IN_EDITOR, 0, NULL, NULL},
    {IN_BOX, PRESS_PAGE_DOWN, "", REQUEST_PAGE_DOWN, 0, NULL, NULL},
    {IN_BOX, PRESS_PAGE_UP, "", REQUEST_PAGE_UP, 0, NULL, NULL},

    {ANYWHERE, PRESS_DOWN, "j", REQUEST_DOWN, 0, "j k ↓ ↑", "down, up"},
    {ANYWHERE, PRESS_UP, "k", REQUEST_UP, 0, NULL, NULL},
    {IN_VIEW, PRESS_PAGE_DOWN, " \006", REQUEST_PAGE_DOWN, 0, "Space b", "a page down, up"},
    {IN_VIEW, PRESS_PAGE_UP, "b\002", REQUEST_PAGE_UP, 0, NULL, NULL},
    {IN_VIEW, 0, "\004", REQUEST_HALF_DOWN, 0, "^D ^U", "half a page"},
    {IN_VIEW, 0, "\025", REQUEST_HALF_UP, 0, NULL, NULL},
    {IN_VIEW, PRESS_HOME, "g", REQUEST_FIRST, 0, "g G", "first, last"},
    {IN_VIEW, PRESS_END, "G", REQUEST_LAST, 0, NULL, NULL},
    {IN_LIST | IN_PLAN, 0, "1234", REQUEST_TAB, 0, "1-4", "go to that list or view"},
    {IN_TURN_VIEW, 0, "12345", REQUEST_TAB, 0, "1-5", "go to that view"},
    {WITH_TABS, 0, "\t", REQUEST_NEXT_TAB, 0, "Tab", "next list, view or part"},
    {WITH_TABS, PRESS_BACK_TAB, "", REQUEST_PREVIOUS_TAB, 0, NULL, NULL},
    {IN_VIEW, 0, "/", REQUEST_SEARCH, 0, "/", "search"},
    {IN_PANEL, 0, "n", REQUEST_NEXT_MATCH, 0, "n N", "next, previous match"},
    {IN_PANEL, 0, "N", REQUEST_PREVIOUS_MATCH, 0, NULL, NULL},
    {ON_TERMINAL_WAIT, 0, "\r", REQUEST_PANE, PAUSE_AROUND, NULL, NULL},
    {IN_LIST | IN_FILES, PRESS_RIGHT, "\rl", REQUEST_OPEN, 0, "Enter", "open it"},

    {ON_TURN, 0, "ra", REQUEST_ACCEPT, BEGINS_ANSWER, "r", "reply, or resume..."},
    {ON_TURN, 0, "d", REQUEST_REFUSE, BEGINS_ANSWER, "d", "dismiss..."},
    {ON_MARK, 0, "d", REQUEST_SEEN, 0, "d", "mark as seen"},
    {IN_START, 0, "ea", REQUEST_ACCEPT, 0, "e", "write the prompt..."},
    {IN_START, 0, "w", REQUEST_WORKTREE, 0, "w", "name a worktree's branch"},
    {IN_LIST | IN_FORM | ON_PERMISSIONS, 0, "a", REQUEST_ACCEPT, BEGINS_ANSWER, "a",
     "approve, allow or answer..."},
    {IN_LIST | IN_FORM | ON_PERMISSIONS, 0, "r", REQUEST_REFUSE, BEGINS_ANSWER, "r",
     "reject, deny or decline..."},
    {IN_PLAN_FORM, 0, "0123med", REQUEST_PICK, 0, "0-3 m e d", "pick what is beside it"},
    {IN_ASK | IN_START, 0, "123456789", REQUEST_PICK, 0, "1-9", "pick a choice"},
    {IN_QUESTION | IN_START, 0, "x", REQUEST_PICK_AT_CURSOR, 0, "x", "pick the one at the cursor"},
    {IN_QUESTION, 0, "e", REQUEST_OWN_WORDS, 0, "e", "write your own answer"},
    {IN_FORM | ON_PERMISSIONS, 0, "f", REQUEST_FEEDBACK, 0, "f", "write feedback"},
    {IN_ANSWER, 0, "\r", REQUEST_SEND, PAUSE_BEFORE, "Enter", "send the answer"},
    {IN_PANEL, 0, "\r", REQUEST_SEND_NOTHING, 0, NULL, NULL},

    {IN_INBOX, 0, "x", REQUEST_MARK, 0, "x", "mark, to answer several"},
    {IN_INBOX, 0, "*", REQUEST_MARK_ALIKE, 0, "*", "mark all that are like it"},
    {IN_LIST | IN_TURN | IN_SESSION, 0, "s", REQUEST_STOP, 0, "s", "stop its agent's turn..."},
    {IN_LIST, 0, "n", REQUEST_START, 0, "n", "start a new agent..."},
    {IN_TURN | IN_SESSION, 0, "o", REQUEST_NEWER, 0, "o", "open what it asks now"},

    {IN_DIFF, 0, "]", REQUEST_NEXT_FILE, 0, "] [", "next, previous file"},
    {IN_DIFF, 0, "[", REQUEST_PREVIOUS_FILE, 0, NULL, NULL},
    {IN_DIFF, 0, "}", REQUEST_NEXT_CHANGE, 0, "} {", "next, previous change"},
    {IN_DIFF, 0, "{", REQUEST_PREVIOUS_CHANGE, 0, NULL, NULL},
    {IN_WORK, 0, "m", REQUEST_MARK_READ, 0, "m", "mark a file as read, or not"},
    {IN_WORK, 0, "J", REQUEST_ASIDE_DOWN, 0, "J K", "scroll the plan beside it"},
    {IN_WORK, 0, "K", REQUEST_ASIDE_UP, 0, NULL, NULL},

    {IN_PLAN | IN_DIFF, 0, "c", REQUEST_COMMENT, 0, "c", "comment, or edit a comment"},
    {IN_PLAN | IN_DIFF, 0, "vV", REQUEST_SELECT, 0, "v", "select a range of lines"},
    {IN_PLAN, 0, "e", REQUEST_EDIT, PAUSE_AFTER, "e", "edit the plan in $EDITOR"},
    {IN_PLAN, 0, "x", REQUEST_DELETE, 0, "x", "delete a comment or edit"},
    {IN_DIFF, 0, "x", REQUEST_DELETE, 0, "x", "delete a comment"},
    {IN_PLAN | IN_DIFF, 0, "u", REQUEST_UNDO, 0, "u", "undo that"},
    {IN_PLAN, 0, "s", REQUEST_SOURCE, 0, "s", "show the source"},
    {IN_PLAN, 0, "d", REQUEST_CHANGES, 0, "d", "show the changes"},
    {IN_PLAN, 0, "o", REQUEST_NEWER, 0, "o", "open the newer revision"},
    {IN_PLAN, 0, "p", REQUEST_MOVE_DRAFT, 0, "p", "carry the last draft over"},
    {IN_PLAN, 0, "w", REQUEST_SHOW_DISPLACED, 0, "w", "show a displaced edit"},
    {IN_PLAN, 0, "W", REQUEST_RESTORE_DISPLACED, 0, "W", "make it your edit"},
    {IN_PLAN, 0, "X", REQUEST_DROP_DISPLACED, PAUSE_AFTER, "X", "delete the displaced edits"},

    {IN_VIEW, 0, "y", REQUEST_COPY, 0, "y", "copy the prompt or draft"},
    {ON_RECORD, 0, "t", REQUEST_PANE, PAUSE_AROUND, "t", "go to its tmux pane"},
    {ON_RECORD, 0, "!", REQUEST_SHELL, PAUSE_AROUND, "!", "a shell in its folder"},
    {IN_LIST | IN_ITEM, 0, "H", REQUEST_HAND_BACK, PAUSE_AROUND, "H", "hand it back to its agent"},
    {ANYWHERE, 0, "\033", REQUEST_CANCEL, 0, "Esc", "cancel"},
    {IN_PLAN_FORM, 0, "q", REQUEST_CANCEL, 0, NULL, NULL},
    {IN_PANEL, PRESS_LEFT, "qh", REQUEST_BACK, 0, "q", "back to the list"},
    {IN_LIST, 0, "q", REQUEST_QUIT, PAUSE_AFTER, "q", "quit"},
    {ANYWHERE, 0, "?", REQUEST_HELP, 0, NULL, NULL},
    {0},
};

static bool has_key(const struct binding *binding, int key) {
    if (key < 0)
        return key == binding->named_key;
    return key > 0 && key < PRESS_BACKSPACE && strchr(binding->characters, key);
}

const struct binding *binding_of(int scopes, int key) {
    for (const struct binding *binding = key_table; binding->scopes; binding++)
        if (binding->scopes & scopes && has_key(binding, key))
            return binding;
    return NULL;
}

struct request request_of(int scopes, int key, bool pasted) {
    const struct binding *binding = pasted ? NULL : binding_of(scopes, key);
    if (binding)
        return (struct request){binding->request, key, binding->rules};
    struct request request = {.key = key};
    if (scopes & IN_BOX)
        request.name = pasted ? REQUEST_PASTE : REQUEST_TYPE;
    else if (scopes & IN_HELP && !pasted)
        request.name = REQUEST_HELP;
    else if (pasted || key >= ' ')
        request.name = REQUEST_STRAY_TEXT;
    return request;
}

bool request_move(struct request request, size_t *cursor, size_t count, int page) {
    if (request.name < REQUEST_DOWN || request.name > REQUEST_LAST)
        return false;
    const long steps[] = {
        [REQUEST_DOWN] = 1,
        [REQUEST_UP] = -1,
        [REQUEST_PAGE_DOWN] = page,
        [REQUEST_PAGE_UP] = -page,
        [REQUEST_HALF_DOWN] = page / 2,
        [REQUEST_HALF_UP] = -page / 2,
        [REQUEST_FIRST] = -(long)count,
        [REQUEST_LAST] = (long)count,
    };
    long target = (long)*cursor + steps[request.name];
    *cursor = target < 0 || !count ? 0 : (size_t)target >= count ? count - 1 : (size_t)target;
    return true;
}

#include "lists.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/tui/screen.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "preview.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define LIST_ROWS_MIN 5

static void draw_preview(struct lists *lists, json_t *record, int top, int bottom) {
    if (!json_equal(record, lists->previewed) || lists->preview.columns != screen_columns() - 2) {
        json_decref(lists->previewed);
        lists->previewed = lists->context->feed.online ? json_incref(record) : NULL;
        layout_deinit(&lists->preview);
        lists->preview.columns = screen_columns() - 2;
        if (lists->context->feed.online)
            preview_lay_out(&lists->preview, lists->context, record);
    }
    const struct list *list = &lists->tabs[lists->tab];
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, TONE_FAINT,
                alloc_format("%zu of %zu%s", list->cursor + 1, json_array_size(list->records),
                             list->next_cursor ? "+" : ""));
    if (lists_marked_count(lists))
        styled_take(&title, TONE_WARNING | LOOK_BOLD,
                    alloc_format(" · %zu marked", lists_marked_count(lists)));
    heading_add_origin(&title, record);
    screen_put_rule(top, &title);
    int room = bottom - top - 1;
    bool is_cut = room > 1 && lists->preview.count > (size_t)room;
    lists->preview_is_whole = lists->preview.count && (int)lists->preview.count <= room;
    /* A turn's question is at its end, so its middle is what is left out. */
    int end_rows = is_cut && record_is_turn(record) ? (room - 1) / 2 : 0;
    for (size_t i = 0; i < lists->preview.count && (int)i < room - is_cut - end_rows; i++)
        screen_put_row(top + 1 + (int)i, 1, &lists->preview, i, 0);
    if (is_cut)
        screen_put_text(bottom - 1 - end_rows, 1, TONE_FAINT, "…");
    for (int i = end_rows; i > 0; i--)
        screen_put_row(bottom - i, 1, &lists->preview, lists->preview.count - (size_t)i, 0);
}

static void add_tab(struct styled *bar, const struct lists *lists, enum tab tab, const char *name,
                    size_t news, const char *kind_of_news) {
    int look = news ? TONE_WARNING : TONE_PLAIN;
    styled_take(bar, tab == lists->tab ? TONE_ACCENT | LOOK_REVERSE : look,
                news ? alloc_format(" %d %s (%zu %s) ", tab + 1, name, news, kind_of_news)
                     : alloc_format(" %d %s ", tab + 1, name));
}

static char *inbox_name(struct inbox_counts counts) {
    if (!counts.finished)
        return alloc_format("Inbox (%zu)", counts.waiting);
    return counts.waiting
               ? alloc_format("Inbox (%zu waiting, %zu finished)", counts.waiting, counts.finished)
               : alloc_format("Inbox (%zu finished)", counts.finished);
}

static void draw_tabs(const struct lists *lists) {
    const struct feed *feed = &lists->context->feed;
    size_t fresh = 0, finished = 0;
    while (lists_prompt_is_new(lists, json_array_get(lists->tabs[TAB_PROMPTS].records, fresh)))
        fresh++;
    const char *ref;
    const json_t *session;
    json_object_foreach (feed->sessions, ref, session)
        finished += record_is_unseen(session) && !json_object_get(session, "turnRequestId");
    AUTO_FREE char *inbox = inbox_name(lists_count(lists));
    AUTO_STYLED struct styled bar = {0};
    add_tab(&bar, lists, TAB_INBOX, inbox, 0, NULL);
    add_tab(&bar, lists, TAB_HISTORY, "History", 0, NULL);
    add_tab(&bar, lists, TAB_PROMPTS, "Blocked", fresh, "new");
    add_tab(&bar, lists, TAB_SESSIONS, "Sessions", finished, "done");
    if (lists->tabs[lists->tab].search) {
        styled_add(&bar, TONE_FAINT, " /");
        styled_take(&bar, TONE_WARNING,
                    safe_line(planlatch_text_of(lists->tabs[lists->tab].search)));
    }
    AUTO_STYLED struct styled named = {0};
    styled_add(&named, TONE_STRONG, "planlatch ");
    styled_add_part(&named, &bar, 0, bar.text.length);
    screen_put_rule(0, styled_width(&named) + 2 <= screen_columns() ? &named : &bar);
}

#define HOW_AGENTS_APPEAR                                                                          \
    "An agent appears from its first prompt on. To check that yours are connected:\n"              \
    "    planlatch doctor"

static void draw_nothing_here(const struct lists *lists) {
    static const char *const texts[TAB_COUNT] = {
        "Nothing is waiting.\n\nPlans, questions, permission prompts and ended turns come "
        "here.\n" HOW_AGENTS_APPEAR "\n\nTo ask from a script:\n    planlatch request plan.md\n"
        "    planlatch ask 'Deploy now?'",
        "Nothing has come yet.",
        "No prompt has ended early.\n\nWhen a hook blocks or stops a prompt, it is listed here.",
        "No agent session is running.\n\n" HOW_AGENTS_APPEAR,
    };
    AUTO_LAYOUT struct layout layout = {.columns = screen_columns() - 4};
    layout_add_line(&layout, TONE_PLAIN,
                    lists->tabs[lists->tab].search ? "Nothing matches. Esc clears the search."
                                                   : texts[lists->tab]);
    for (size_t i = 0; i < layout.count; i++)
        screen_put_row(2 + (int)i, 3, &layout, i, i ? 0 : LOOK_BOLD);
}

void lists_draw_alone(struct lists *lists, int bottom) {
    const struct list *list = &lists->tabs[lists->tab];
    draw_tabs(lists);
    lists->page = bottom - 2;
    if (!json_array_size(list->records) && !list->stale && !lists->context->read_failure.code)
        draw_nothing_here(lists);
    else if (json_array_size(list->records) && lists->page > 0)
        lists_draw_table(lists, 1, lists->page);
}

void lists_draw_preview(struct lists *lists, int bottom) {
    if (lists_selected(lists))
        draw_preview(lists, lists_selected(lists), 0, bottom);
}

void lists_draw(struct lists *lists, int bottom) {
    int count = (int)json_array_size(lists->tabs[lists->tab].records), room = bottom - 2;
    if (!count) {
        lists_draw_alone(lists, bottom);
        return;
    }
    draw_tabs(lists);
    lists->page = count < LIST_ROWS_MIN ? LIST_ROWS_MIN : count;
    lists->page = lists->page > room / 2 ? (room + 1) / 2 : lists->page;
    if (lists->page < 1)
        return;
    lists_draw_table(lists, 1, lists->page);
    draw_preview(lists, lists_selected(lists), 2 + lists->page, bottom);
}

#define LAST_HINTS "t tmux pane|q quit|Tab next list|! shell|? help"

#define MARK_HINTS(scopes, first)                                                                  \
    ((scopes)&IN_INBOX ? first "x mark|" LAST_HINTS : first LAST_HINTS)

static const char *turn_hints(const json_t *turn, int scopes) {
    if (start_can_resume(turn))
        return MARK_HINTS(scopes, "Enter open|r resume|d dismiss|");
    return form_kind_of(turn)->why_no_yes(turn)
               ? MARK_HINTS(scopes, "Enter open|d dismiss|")
               : MARK_HINTS(scopes, "Enter open|r reply|d dismiss|");
}

static const char *session_hints(const json_t *session, int scopes) {
    if (scopes & ON_TERMINAL_WAIT)
        return "j/k move|/ search|" LAST_HINTS;
    if (scopes & ON_TURN)
        return "Enter open|r reply|d dismiss|n new agent|" LAST_HINTS;
    if (scopes & ON_MARK)
        return "Enter open|d seen|n new agent|/ search|" LAST_HINTS;
    return record_can_stop(session) ? "Enter open|s stop|n new agent|/ search|" LAST_HINTS
                                    : "Enter open|n new agent|/ search|" LAST_HINTS;
}

const char *lists_key_hints(const struct lists *lists) {
    const json_t *record = lists_selected(lists);
    int scopes = lists_scopes(lists);
    if (lists_marked_count(lists))
        return scopes & ON_TURN
                   ? "r reply to all|d dismiss all|x mark|* mark alike|Esc unmark|? help"
                   : "a allow all|r deny all|x mark|* mark alike|Esc unmark|? help";
    if (!record)
        return "n new agent|/ search|q quit|Tab next list|? help";
    if (lists->tab == TAB_PROMPTS)
        return scopes & ON_MARK ? "d seen|y copy prompt|/ search|" LAST_HINTS
                                : "y copy prompt|j/k move|/ search|" LAST_HINTS;
    if (record_session_ref(record))
        return session_hints(record, scopes);
    if (record_is_turn(record) && lists_is_waiting(record))
        return turn_hints(record, scopes);
    if (form_kind_of(record)->has_detail && lists_is_waiting(record))
        return MARK_HINTS(scopes, "a allow|r deny|Enter open|");
    return form_kind_of(record)->is_document ? "Enter review|j/k move|/ search|" LAST_HINTS
                                             : "Enter open|j/k move|/ search|" LAST_HINTS;
}

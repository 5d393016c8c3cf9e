#include "lists.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/tui/screen.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/table.h"
#include "preview.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define WIDEST_LABEL 16
#define LIST_ROWS_MIN 5

/* The title takes the room that is left. A column with nothing in it takes none. */
static const int widest_of[COLUMN_COUNT] = {
    17, 10, WIDEST_LABEL, WIDEST_LABEL, WIDEST_LABEL, WIDEST_LABEL, 0, 4, 5};

/* These are left out, in this order, if the title would be narrower. The preview has them too. */
static const struct {
    enum column column;
    int title_width;
} giving_way[] = {{COLUMN_BRANCH, 36}, {COLUMN_AGENT, 20}};

static const char *const headings[TAB_COUNT][COLUMN_COUNT] = {
#define ORIGIN "PROJECT", "BRANCH", "AGENT", "HOST"
    [TAB_INBOX] = {"", "KIND", ORIGIN, "TITLE", "REV", "AGE"},
    [TAB_HISTORY] = {"", "KIND", ORIGIN, "TITLE", "REV", "AGE"},
    [TAB_PROMPTS] = {"", "", ORIGIN, "WHAT HAPPENED", "KEPT", "AGE"},
    [TAB_SESSIONS] = {"STATE", "", ORIGIN, "LAST MESSAGE", "", "FOR"},
};

/* A cell is left empty where it would say what goes for nearly every row. */
static bool is_worth_showing(const struct lists *lists, const json_t *record, enum column column) {
    switch (column) {
    case COLUMN_STATE:
        return lists->tab != TAB_INBOX || !lists_is_waiting(record) ||
               record_is_unreachable(record);
    case COLUMN_KIND:
        return lists->tab == TAB_INBOX || lists->tab == TAB_HISTORY;
    case COLUMN_BRANCH:
        return fields_peek(record, "branch").length;
    case COLUMN_HOST:
        return !record_is_local(record);
    case COLUMN_REVISION:
        return json_integer_value(json_object_get(record, "revision")) > 1;
    default:
        return true;
    }
}

static void add_cell(struct table *table, const struct lists *lists, const json_t *record,
                     enum column column) {
    struct planlatch_report report;
    bool is_outcome = record_prompt_id(record) && planlatch_report_decode(&report, record, NULL);
    if (is_outcome && column == COLUMN_STATE)
        table_add(table, TONE_WARNING,
                  alloc_format("%s", lists_prompt_is_new(lists, record) ? "new" : ""));
    else if (is_outcome && column == COLUMN_TITLE)
        table_add(table, TONE_PLAIN, alloc_format("%s", word_outcome(&report.outcome)));
    else if (is_outcome && column == COLUMN_REVISION)
        table_add(table, report.outcome.prompt_kept ? TONE_GOOD : TONE_BAD,
                  alloc_format("%s", report.outcome.prompt_kept ? "yes" : "no"));
    else if (is_worth_showing(lists, record, column))
        table_add_of(table, record, column);
    else
        table_add(table, TONE_PLAIN, alloc_string(planlatch_text_of("")));
}

/* The first row of `cells` has the headings. */
static int width_of(enum column column, const struct table_cell *cells, size_t rows) {
    int width = 0, widest = widest_of[column];
    for (size_t row = rows; row-- > (width ? 0 : 1);) {
        int own = text_width(cells[row * COLUMN_COUNT + column].text);
        width = own > width ? own : width;
    }
    if (widest == WIDEST_LABEL && screen_columns() / 7 < widest)
        widest = screen_columns() / 7;
    return width < widest ? width : widest;
}

static void measure(const struct table_cell *cells, size_t rows, int widths[COLUMN_COUNT]) {
    int left = screen_columns() - 2;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        widths[column] = width_of(column, cells, rows);
        left -= widths[column] ? widths[column] + 2 : 0;
    }
    for (size_t i = 0; i < COUNT_OF(giving_way); i++) {
        int *width = &widths[giving_way[i].column];
        if (*width && left < giving_way[i].title_width) {
            left += *width + 2;
            *width = 0;
        }
    }
    widths[COLUMN_TITLE] = left > 8 ? left : 8;
}

/* Two projects of one name get the folder that they are in. */
static void tell_projects_apart(struct table_cell *cells, const struct list *list, size_t rows) {
    json_auto_t *parents = json_object(); /* by project, the set of them */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 1; row < rows; row++) {
            char **project = &cells[row * COLUMN_COUNT + COLUMN_PROJECT].text;
            AUTO_FREE char *parent =
                word_project_parent(json_array_get(list->records, list->top + row - 1));
            if (!parent)
                continue;
            if (!json_object_get(parents, *project))
                json_object_set_new(parents, *project, json_object());
            json_t *set = json_object_get(parents, *project);
            json_object_set_new(set, parent, json_true());
            if (pass && json_object_size(set) > 1) {
                AUTO_FREE char *name = *project;
                *project = alloc_format("%s/%s", parent, name);
            }
        }
    }
}

static void draw_table(struct lists *lists, int top, int height) {
    struct list *list = &lists->tabs[lists->tab];
    size_t count = json_array_size(list->records);
    screen_scroll_to(list->cursor, count, height, &list->top);
    size_t rows = 1 + (count - list->top < (size_t)height ? count - list->top : (size_t)height);
    AUTO_TABLE struct table table = {0};
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        table_add(&table, TONE_FAINT, alloc_format("%s", headings[lists->tab][column]));
    for (size_t row = 1; row < rows; row++) {
        const json_t *record = json_array_get(list->records, list->top + row - 1);
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            add_cell(&table, lists, record, column);
        lists_note_shown(lists, record);
    }

    struct table_cell *cells = table.cells;
    tell_projects_apart(cells, list, rows);
    int widths[COLUMN_COUNT];
    measure(cells, rows, widths);
    for (size_t row = 0; row < rows; row++) {
        AUTO_STYLED struct styled line = {0};
        styled_add(&line, TONE_PLAIN, " ");
        for (int column = 0; column < COLUMN_COUNT; column++) {
            struct table_cell *cell = &cells[row * COLUMN_COUNT + (size_t)column];
            styled_add_column(&line, (int)cell->tone, cell->text, widths[column]);
            styled_add(&line, TONE_PLAIN, widths[column] ? "  " : "");
        }
        screen_put(top + (int)row, 0, &line,
                   row && list->top + row - 1 == list->cursor ? LOOK_REVERSE : 0);
    }
}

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
    heading_add_origin(&title, record);
    screen_put_rule(top, &title);
    int room = bottom - top - 1;
    bool is_cut = room > 1 && lists->preview.count > (size_t)room;
    lists->preview_is_whole = lists->preview.count && (int)lists->preview.count <= room;
    for (size_t i = 0; i < lists->preview.count && (int)i < room - is_cut; i++)
        screen_put_row(top + 1 + (int)i, 1, &lists->preview, i, 0);
    if (is_cut)
        screen_put_text(bottom - 1, 1, TONE_FAINT, "…");
}

static void add_tab(struct styled *bar, const struct lists *lists, enum tab tab, const char *name,
                    size_t news, const char *kind_of_news) {
    int look = news ? TONE_WARNING : TONE_PLAIN;
    styled_take(bar, tab == lists->tab ? TONE_ACCENT | LOOK_REVERSE : look,
                news ? alloc_format(" %d %s (%zu %s) ", tab + 1, name, news, kind_of_news)
                     : alloc_format(" %d %s ", tab + 1, name));
}

static void draw_tabs(const struct lists *lists) {
    const struct feed *feed = &lists->context->feed;
    size_t fresh = 0, finished = 0;
    while (lists_prompt_is_new(lists, json_array_get(lists->tabs[TAB_PROMPTS].records, fresh)))
        fresh++;
    const char *ref;
    const json_t *session;
    json_object_foreach (feed->sessions, ref, session)
        finished += record_is_unseen(session);
    AUTO_FREE char *inbox = alloc_format("Inbox (%zu)", lists_waiting_count(lists));
    AUTO_STYLED struct styled bar = {0};
    if (!lists->tabs[lists->tab].search)
        styled_add(&bar, TONE_STRONG, "planlatch ");
    add_tab(&bar, lists, TAB_INBOX, inbox, 0, NULL);
    add_tab(&bar, lists, TAB_HISTORY, "History", 0, NULL);
    add_tab(&bar, lists, TAB_PROMPTS, "Prompts", fresh, "new");
    add_tab(&bar, lists, TAB_SESSIONS, "Sessions", finished, "done");
    if (lists->tabs[lists->tab].search) {
        styled_add(&bar, TONE_FAINT, " /");
        styled_take(&bar, TONE_WARNING,
                    safe_line(planlatch_text_of(lists->tabs[lists->tab].search)));
    }
    screen_put_rule(0, &bar);
}

static void draw_nothing_here(const struct lists *lists) {
    static const char *const texts[TAB_COUNT] = {
        "Nothing is waiting.\n\nPlans, questions and permission prompts come here. To connect your "
        "agents:\n    planlatch setup\n\nTo ask from a script:\n    planlatch request plan.md\n"
        "    planlatch ask 'Deploy now?'",
        "Nothing has come yet.",
        "No prompt has ended early.\n\nWhen a hook blocks or stops a prompt, it is listed here.",
        "No agent session is running.\n\nA connected agent is listed from its first prompt on.",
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
        draw_table(lists, 1, lists->page);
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
    draw_table(lists, 1, lists->page);
    draw_preview(lists, lists_selected(lists), 2 + lists->page, bottom);
}

const char *lists_key_hints(const struct lists *lists) {
    const json_t *record = lists_selected(lists);
#define LAST_HINTS "t tmux pane|q quit|Tab next list|! shell|? help"
    if (lists->tab == TAB_PROMPTS)
        return "y copy prompt|j/k move|/ search|" LAST_HINTS;
    if (record_session_ref(record))
        return "j/k move|/ search|" LAST_HINTS;
    if (form_kind_of(record)->has_detail && lists_is_waiting(record))
        return "a allow|r deny|Enter open|j/k move|" LAST_HINTS;
    return form_kind_of(record)->is_document ? "Enter review|j/k move|/ search|" LAST_HINTS
                                             : "Enter open|j/k move|/ search|" LAST_HINTS;
}

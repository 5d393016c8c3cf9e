/* A list's rows, in columns that fit the screen. */
#include "lists.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/screen.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/table.h"
#include "clients/view/work/work_view.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define WIDEST_LABEL 16
#define TITLE_BESIDE_SIZE 30 /* with less room for the title, the work's size is brief */
#define TITLE_BESIDE_BRIEF_SIZE 8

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
    [TAB_SESSIONS] = {"STATE", "ID", ORIGIN, "ACTIVITY OR MESSAGE", "", "FOR"},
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
        return false; /* with no worktree to name */
    case COLUMN_HOST:
        return !record_is_local(record);
    case COLUMN_REVISION:
        return fields_peek_integer(record, "revision") > 1;
    default:
        return true;
    }
}

/* What it asks says more than how its last message began. */
static char *session_title(const struct lists *lists, const json_t *session) {
    const json_t *item = context_item_of(lists->context, session, KIND_ANY);
    return item && (!record_is_turn(item) || !json_object_get(session, "activity"))
               ? word_or_dash(word_title(item))
               : word_session_line(session, planlatch_time_now());
}

/* Outside of the inbox, a pending turn's state says how it ended already. */
static void add_outcome(struct table *table, const struct lists *lists, const json_t *turn) {
    if (lists->tab == TAB_INBOX)
        table_add(table, word_state_tone(turn), alloc_format("%s", word_kind(turn)));
    else
        table_add(table, TONE_PLAIN, alloc_format("%s", kind_name(KIND_TURN)));
}

static void add_cell(struct table *table, const struct lists *lists, const json_t *record,
                     enum column column) {
    struct planlatch_report report;
    bool is_outcome = record_prompt_id(record) && planlatch_report_decode(&report, record, NULL);
    char *worktree = column == COLUMN_BRANCH ? word_worktree(record) : NULL;
    if (worktree)
        table_add(table, TONE_FAINT, worktree);
    else if (lists->tab == TAB_SESSIONS && column == COLUMN_KIND)
        table_add(table, TONE_FAINT, word_or_dash(fields_peek(record, "id")));
    else if (record_session_ref(record) && column == COLUMN_TITLE)
        table_add(table, TONE_PLAIN, session_title(lists, record));
    else if (record_is_turn(record) && lists_is_waiting(record) && column == COLUMN_KIND)
        add_outcome(table, lists, record);
    else if (is_outcome && column == COLUMN_STATE)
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

static const char *text_at(const struct table_cell *cells, size_t row, enum column column) {
    return cells[row * COLUMN_COUNT + column].text;
}

static bool has_worktrees_of_one_project(const struct table_cell *cells, size_t rows) {
    for (size_t a = 1; a < rows; a++)
        for (size_t b = 1; b < a; b++)
            if (strcmp(text_at(cells, a, COLUMN_PROJECT), text_at(cells, b, COLUMN_PROJECT)) == 0 &&
                strcmp(text_at(cells, a, COLUMN_BRANCH), text_at(cells, b, COLUMN_BRANCH)) != 0)
                return true;
    return false;
}

static void measure(const struct table_cell *cells, size_t rows, int widths[COLUMN_COUNT]) {
    int left = screen_columns() - 2;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        widths[column] = width_of(column, cells, rows);
        left -= widths[column] ? widths[column] + 2 : 0;
    }
    for (size_t i = 0; i < COUNT_OF(giving_way); i++) {
        int *width = &widths[giving_way[i].column];
        bool is_needed =
            giving_way[i].column == COLUMN_BRANCH && has_worktrees_of_one_project(cells, rows);
        if (*width && !is_needed && left < giving_way[i].title_width) {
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

/* The size of a turn's work stands at the right of its title. */
static void add_title(struct styled *line, const struct table_cell *title, const json_t *record,
                      int width) {
    AUTO_FREE char *size = work_view_size(record);
    if (size && width - text_width(size) < TITLE_BESIDE_SIZE) {
        free(size);
        size = work_view_brief_size(record);
    }
    int left = size ? width - text_width(size) - 2 : 0;
    bool has_size = left >= TITLE_BESIDE_BRIEF_SIZE;
    styled_add_column(line, (int)title->tone, title->text, has_size ? left : width);
    if (has_size)
        styled_take(line, TONE_FAINT, alloc_format("  %s", size));
}

void lists_draw_table(struct lists *lists, int top, int height) {
    struct list *list = &lists->tabs[lists->tab];
    size_t count = json_array_size(list->records);
    screen_scroll_to(list->cursor, count, height, &list->top);
    size_t rows = 1 + (count - list->top < (size_t)height ? count - list->top : (size_t)height);
    AUTO_TABLE struct table table = {.columns = COLUMN_COUNT};
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        table_add(&table, TONE_FAINT, alloc_format("%s", headings[lists->tab][column]));
    for (size_t row = 1; row < rows; row++) {
        const json_t *record = json_array_get(list->records, list->top + row - 1);
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            add_cell(&table, lists, record, column);
    }

    struct table_cell *cells = table.cells;
    tell_projects_apart(cells, list, rows);
    int widths[COLUMN_COUNT];
    measure(cells, rows, widths);
    table_keep_apart(&table, COLUMN_PROJECT, widths[COLUMN_PROJECT]);
    if (widths[COLUMN_BRANCH])
        table_keep_apart(&table, COLUMN_BRANCH, widths[COLUMN_BRANCH]);
    for (size_t row = 0; row < rows; row++) {
        AUTO_STYLED struct styled line = {0};
        bool is_marked =
            row && lists_is_marked(lists, json_array_get(list->records, list->top + row - 1));
        styled_add(&line, TONE_WARNING | LOOK_BOLD, is_marked ? "*" : " ");
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            struct table_cell *cell = &cells[row * COLUMN_COUNT + column];
            if (row && column == COLUMN_TITLE)
                add_title(&line, cell, json_array_get(list->records, list->top + row - 1),
                          widths[column]);
            else
                styled_add_column(&line, (int)cell->tone, cell->text, widths[column]);
            styled_add(&line, TONE_PLAIN, widths[column] ? "  " : "");
        }
        screen_put(top + (int)row, 0, &line,
                   row && list->top + row - 1 == list->cursor ? LOOK_REVERSE : 0);
    }
}

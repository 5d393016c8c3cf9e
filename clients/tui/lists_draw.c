#include "lists_draw.h"

#include "clients/base/record.h"
#include "clients/view/document.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

#include <inttypes.h>

#define COLUMNS_MAX 7
#define WIDEST_LABEL 16
#define LIST_ROWS_MIN 5
#define PREVIEW_BYTES 16384

struct cell {
    char *text;
    int look;
};

/* One column of a list. The one with no `widest` takes the room that is left. */
struct column {
    const char *heading;
    int widest;
};

static const struct column plan_columns[COLUMNS_MAX] = {
    {"", 17},
    {"PROJECT", WIDEST_LABEL},
    {"AGENT", WIDEST_LABEL},
    {"HOST", WIDEST_LABEL},
    {"TITLE", 0},
    {"REV", 4},
    {"AGE", 5},
};
static const struct column prompt_columns[COLUMNS_MAX] = {
    {"", 3},
    {"PROJECT", WIDEST_LABEL},
    {"AGENT", WIDEST_LABEL},
    {"HOST", WIDEST_LABEL},
    {"WHAT HAPPENED", 0},
    {"KEPT", 4},
    {"AGE", 5},
};

static void fill_cells(const struct lists *lists, const json_t *record,
                       struct cell cells[COLUMNS_MAX]) {
    cells[1] = (struct cell){word_project(fields_peek(record, "cwd")), TONE_ACCENT};
    cells[2] = (struct cell){word_or_dash(fields_peek(record, "agent")), TONE_PLAIN};
    cells[3] = (struct cell){word_or_dash(fields_peek(record, "host")), TONE_FAINT};
    cells[6] = (struct cell){word_age(record_created_at(record), planlatch_time_now()), TONE_PLAIN};

    struct planlatch_plan plan;
    struct planlatch_report report = {0};
    if (planlatch_plan_decode(&plan, record, NULL)) {
        bool says_state = lists->tab == TAB_HISTORY || plan.state != PLANLATCH_STATE_PENDING;
        cells[0] = (struct cell){alloc_format("%s", says_state ? word_state(&plan) : ""),
                                 (int)word_state_tone(&plan)};
        cells[4] = (struct cell){word_or_dash(plan.request.summary), TONE_PLAIN};
        cells[5] = (struct cell){alloc_format("%" PRId64, plan.revision),
                                 plan.revision > 1 ? TONE_WARNING : TONE_FAINT};
    } else {
        planlatch_report_decode(&report, record, NULL);
        cells[0] =
            (struct cell){alloc_format("%s", lists_prompt_is_new(lists, record) ? "new" : ""),
                          TONE_WARNING | LOOK_BOLD};
        cells[4] = (struct cell){alloc_format("%s", word_outcome(&report.outcome)), TONE_PLAIN};
        cells[5] = (struct cell){alloc_format("%s", report.outcome.prompt_kept ? "yes" : "no"),
                                 report.outcome.prompt_kept ? TONE_GOOD : TONE_BAD};
    }
}

static void measure(const struct column *columns, const struct cell *cells, size_t rows,
                    int widths[COLUMNS_MAX]) {
    int left = screen_columns() - 1, flexible = 0;
    for (int column = 0; column < COLUMNS_MAX; column++) {
        int widest = columns[column].widest;
        if (widest == WIDEST_LABEL && screen_columns() / 7 < widest)
            widest = screen_columns() / 7;
        widths[column] = 0;
        for (size_t row = 0; row < rows; row++) {
            int width = text_width(cells[row * COLUMNS_MAX + (size_t)column].text);
            widths[column] = width > widest           ? widest
                             : width > widths[column] ? width
                                                      : widths[column];
        }
        flexible = columns[column].widest ? flexible : column;
        left -= widths[column] ? widths[column] + 2 : 0;
    }
    widths[flexible] = left - 1 > 8 ? left - 1 : 8;
}

static void draw_table(struct lists *lists, int top, int height) {
    struct list *list = &lists->tabs[lists->tab];
    const struct column *columns = lists->tab == TAB_PROMPTS ? prompt_columns : plan_columns;
    size_t count = json_array_size(list->records);
    screen_scroll_to(list->cursor, count, height, &list->top);
    size_t rows = 1 + (count - list->top < (size_t)height ? count - list->top : (size_t)height);
    AUTO_FREE struct cell *cells = alloc_zeroed(rows * COLUMNS_MAX, sizeof *cells);
    for (int column = 0; column < COLUMNS_MAX; column++)
        cells[column] = (struct cell){alloc_format("%s", columns[column].heading), TONE_FAINT};
    for (size_t row = 1; row < rows; row++)
        fill_cells(lists, json_array_get(list->records, list->top + row - 1),
                   &cells[row * COLUMNS_MAX]);

    int widths[COLUMNS_MAX];
    measure(columns, cells, rows, widths);
    for (size_t row = 0; row < rows; row++) {
        AUTO_STYLED struct styled line = {0};
        styled_add(&line, TONE_PLAIN, " ");
        for (int column = 0; column < COLUMNS_MAX; column++) {
            struct cell *cell = &cells[row * COLUMNS_MAX + (size_t)column];
            styled_add_column(&line, cell->look, cell->text, widths[column]);
            styled_add(&line, TONE_PLAIN, widths[column] ? "  " : "");
            free(cell->text);
        }
        screen_put(top + (int)row, 0, &line,
                   row && list->top + row - 1 == list->cursor ? LOOK_REVERSE : 0);
    }
}

static void lay_out_preview(struct lists *lists, const json_t *record) {
    struct layout *layout = &lists->preview;
    struct planlatch_report report;
    if (planlatch_report_decode(&report, record, NULL)) {
        AUTO_FREE char *text =
            alloc_format("%s %s", word_outcome(&report.outcome), word_prompt_fate(&report.outcome));
        layout_add_text(layout, TONE_PLAIN, "", TONE_STRONG, planlatch_text_of(text));
        if (word_outcome_reason(&report).length)
            layout_add_text(layout, TONE_FAINT, "│ ", TONE_PLAIN, word_outcome_reason(&report));
        return;
    }
    json_auto_t *whole = feed_call_new(&lists->context->feed, "plan.get",
                                       json_pack("{ss}", "requestId", record_id(record)), NULL);
    struct planlatch_plan plan;
    if (!record_is_same_plan(whole, record) || !planlatch_plan_decode(&plan, whole, NULL))
        return;
    if (plan.state != PLANLATCH_STATE_PENDING) {
        AUTO_FREE char *ending = word_ending(&plan);
        layout_add_text(layout, TONE_PLAIN, "", (int)word_state_tone(&plan),
                        planlatch_text_of(ending));
        layout_add_row(layout, 0);
    }
    struct planlatch_text start =
        plan.request.plan_content.length ? plan.request.plan_content : plan.request.summary;
    start.length = start.length < PREVIEW_BYTES ? start.length : PREVIEW_BYTES;
    json_auto_t *document = document_of(start);
    layout_add_document(layout, document);
}

static void draw_preview(struct lists *lists, json_t *record, int top, int bottom) {
    if (!json_equal(record, lists->previewed) || lists->preview.columns != screen_columns() - 2) {
        json_decref(lists->previewed);
        lists->previewed = lists->context->feed.online ? json_incref(record) : NULL;
        layout_deinit(&lists->preview);
        lists->preview.columns = screen_columns() - 2;
        if (lists->context->feed.online)
            lay_out_preview(lists, record);
    }
    const struct list *list = &lists->tabs[lists->tab];
    AUTO_STYLED struct styled title = {0};
    styled_take(&title, TONE_FAINT,
                alloc_format("%zu of %zu%s", list->cursor + 1, json_array_size(list->records),
                             list->next_cursor ? "+" : ""));
    screen_put_rule(top, &title);
    for (size_t i = 0; i < lists->preview.count && top + 1 + (int)i < bottom; i++)
        screen_put_row(top + 1 + (int)i, 1, &lists->preview, i, 0);
}

static void draw_tabs(const struct lists *lists) {
    size_t fresh = 0;
    while (lists_prompt_is_new(lists, json_array_get(lists->tabs[TAB_PROMPTS].records, fresh)))
        fresh++;
    char *names[TAB_COUNT] = {
        alloc_format(" 1 Inbox (%zu) ", json_object_size(lists->context->feed.pending)),
        alloc_format(" 2 History "),
        fresh ? alloc_format(" 3 Prompts (%zu new) ", fresh) : alloc_format(" 3 Prompts "),
    };
    AUTO_STYLED struct styled bar = {0};
    styled_add(&bar, TONE_STRONG, "planlatch ");
    for (enum tab tab = 0; tab < TAB_COUNT; tab++)
        styled_take(&bar,
                    tab == lists->tab             ? TONE_ACCENT | LOOK_REVERSE
                    : tab == TAB_PROMPTS && fresh ? TONE_WARNING
                                                  : TONE_PLAIN,
                    names[tab]);
    if (lists->tabs[lists->tab].search) {
        styled_add(&bar, TONE_FAINT, " /");
        styled_take(&bar, TONE_WARNING,
                    safe_line(planlatch_text_of(lists->tabs[lists->tab].search)));
    }
    screen_put_rule(0, &bar);
}

static void draw_nothing_here(const struct lists *lists) {
    static const char *const texts[TAB_COUNT] = {
        "No plans are waiting.\n\nTo connect Claude Code or Copilot:\n    planlatch setup\n"
        "and then ask the agent for a plan.\n\nTo ask from a script:\n    planlatch request "
        "plan.md",
        "No plan has come yet.",
        "No prompt has ended early.\n\nWhen a hook blocks or stops a prompt, it is listed here.",
    };
    AUTO_LAYOUT struct layout layout = {.columns = screen_columns() - 4};
    layout_add_text(&layout, TONE_PLAIN, "", TONE_PLAIN,
                    planlatch_text_of(lists->tabs[lists->tab].search
                                          ? "No plan matches. Esc clears the search."
                                          : texts[lists->tab]));
    for (size_t i = 0; i < layout.count; i++)
        screen_put_row(2 + (int)i, 3, &layout, i, i ? 0 : LOOK_BOLD);
}

void lists_draw(struct lists *lists, int bottom) {
    const struct list *list = &lists->tabs[lists->tab];
    draw_tabs(lists);
    int count = (int)json_array_size(list->records), room = bottom - 2;
    if (!count) {
        if (!list->stale)
            draw_nothing_here(lists);
        return;
    }
    lists->page = count < LIST_ROWS_MIN ? LIST_ROWS_MIN : count;
    lists->page = lists->page > room / 2 ? (room + 1) / 2 : lists->page;
    if (lists->page < 1)
        return;
    draw_table(lists, 1, lists->page);
    draw_preview(lists, lists_selected(lists), 2 + lists->page, bottom);
}

const char *lists_key_hints(const struct lists *lists) {
    return lists->tab == TAB_PROMPTS
               ? "j/k move|Tab next list|q quit|? help"
               : "Enter review|j/k move|/ search|t tmux pane|Tab next list|q quit|? help";
}

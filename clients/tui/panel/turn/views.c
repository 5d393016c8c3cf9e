/* A turn's views, and reading what they show. */
#include "turn.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/view/markdown/document.h"
#include "clients/view/work/work_view.h"
#include "proto/fields.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#define FILES_UNDER_MESSAGE 8

/* An id can name another item by now, so this gives only one of the turn's own session. */
static json_t *read_named(struct panel *panel, const char *member, enum kind kind) {
    struct planlatch_error error;
    const char *id = fields_peek(panel->record, member).data;
    json_auto_t *record = id ? context_read_item(panel->context, id, NULL, &error) : NULL;
    return record && kind_of(record) == kind && record_is_same_session(record, panel->record)
               ? TAKE(record)
               : NULL;
}

static void take_work(struct turn_panel *open, json_t *work) {
    for (size_t of_turn = 0; of_turn < COUNT_OF(open->diffs); of_turn++) {
        diff_map_deinit(&open->diffs[of_turn]);
        open->diffs[of_turn] = diff_map_of(work_files(work, of_turn));
    }
    json_keep(&open->work, work);
    json_decref(TAKE(open->earlier_comments));
    open->panel.anchor_line = 0;
    if (turn_open_diff(&open->panel)) {
        turn_diff_go_to(&open->panel, (struct diff_place){0}, 0);
        open->panel.cursor = open->panel.top = 0;
    }
}

/* What has been read stays when the turn ends, as its message does. */
void turn_read_work(struct turn_panel *open) {
    struct panel *panel = &open->panel;
    const json_t *digest = json_object_get(json_object_get(panel->record, "work"), "digest");
    if (digest && panel_is_pending(panel) &&
        !json_equal(digest, json_object_get(open->work, "digest"))) {
        struct planlatch_error error;
        json_auto_t *work =
            context_read_new(panel->context, "work.get",
                             json_pack("{ss}", "requestId", record_id(panel->record)), &error);
        if (work) {
            take_work(open, work);
        } else {
            AUTO_FREE char *text = alloc_format("The diff cannot be read: %s", error.message);
            context_notice(panel->context, TONE_BAD, text);
        }
    }
    if (!open->plan)
        open->plan = read_named(panel, "planRequestId", KIND_PLAN);
    json_auto_t *commented = open->work && !open->earlier_comments
                                 ? read_named(panel, "commentedRequestId", KIND_TURN)
                                 : NULL;
    if (commented)
        open->earlier_comments = work_view_earlier_comments(
            open->work, json_object_get(form_answer_given(commented), "comments"));
}

static void deinit(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    for (size_t i = 0; i < COUNT_OF(open->diffs); i++)
        diff_map_deinit(&open->diffs[i]);
    layout_deinit(&open->aside);
    json_decref(open->document);
    json_decref(open->work);
    json_decref(open->earlier_comments);
    json_decref(open->plan);
    json_decref(open->plan_document);
    json_decref(open->outgoing);
    json_decref(open->outgoing_from);
}

/* It opens below a prompt that the heading cuts short, since that may be pages long. */
static void fill_message(struct panel *panel) {
    struct turn_panel *open = turn_of(panel);
    struct layout *layout = &panel->layout;
    if (!heading_shows_whole_prompt(panel->record)) {
        layout_add_prompt(layout, panel->record);
        layout_add_row(layout, 0);
    }
    size_t start = layout->count;
    if (!open->document) {
        open->document = document_of(
            planlatch_text_trim(fields_peek(json_object_get(panel->record, "ask"), "message")));
        panel->cursor = panel->top = start;
    }
    if (panel_is_pending(panel))
        heading_add_notice(layout, panel->record);
    if (layout->count > start)
        layout_add_row(layout, 0);
    layout_add_turn(layout, panel->record, open->document);
    open->message_end = layout->count ? layout->count - 1 : 0;
    layout_add_files(layout, panel->record, json_object_get(panel->record, "files"),
                     FILES_UNDER_MESSAGE, NULL);
    if (form_words_given(panel->record).data) {
        layout_add_row(layout, 0);
        layout_add_words(layout, TONE_ACCENT, "Your reply", form_words_given(panel->record));
    }
    if (open->must_show_end)
        panel->cursor = layout->count - 1;
    open->must_show_end = false;
}

static void fill_files(struct panel *panel) {
    const json_t *files = work_files(turn_of(panel)->work, false);
    layout_add_files(&panel->layout, panel->record,
                     files ? files : json_object_get(panel->record, "files"), SIZE_MAX,
                     draft_read_marks(panel->draft));
}

static void fill_outgoing(struct panel *panel) {
    layout_add_text(&panel->layout, TONE_GOOD, "┃ ", TONE_PLAIN,
                    fields_peek(turn_of(panel)->outgoing, "reply"));
}

static void add_tabs(const struct panel *panel, struct styled *bar);

#define VIEW_OF_TURN(scopes, ...)                                                                  \
    {                                                                                              \
        .size = sizeof(struct turn_panel), .scope = IN_TURN | ON_TURN | IN_TURN_VIEW | (scopes),   \
        .answer_scope = IN_TURN | ON_TURN, .add_title = add_tabs, .key_hints = turn_key_hints,     \
        .take_record = turn_take_record, .deinit = deinit, .poll = turn_poll,                      \
        .request = turn_request, .fill_foot = turn_fill_foot, .send = turn_send, __VA_ARGS__       \
    }

const struct panel_kind panel_of_turn =
    VIEW_OF_TURN(0, .fill = fill_message, .has_fixed_rows = true);

static const struct panel_kind of_files = VIEW_OF_TURN(IN_FILES, .fill = fill_files,
                                                       .has_line_cursor = true,
                                                       .draw_aside = turn_draw_plan_aside),
                               of_diff = VIEW_OF_TURN(
                                   IN_DIFF, .fill = turn_fill_diff, .has_line_cursor = true,
                                   .draw_aside = turn_draw_plan_aside, .find = turn_diff_find,
                                   .add_comment = turn_diff_add_comment),
                               of_plan =
                                   VIEW_OF_TURN(0, .fill = turn_fill_plan, .has_fixed_rows = true),
                               of_outgoing =
                                   VIEW_OF_TURN(0, .fill = fill_outgoing, .has_fixed_rows = true);

static const struct {
    const char *tab;
    const struct panel_kind *kind;
} views[TURN_VIEW_COUNT] = {
    [TURN_MESSAGE] = {" 1 Message ", &panel_of_turn},
    [TURN_FILES] = {" 2 Files ", &of_files},
    [TURN_DIFF] = {" 3 Diff ", &of_diff},
    [TURN_LAST_DIFF] = {" 4 Last turn ", &of_diff},
    [TURN_PLAN] = {" 5 Plan ", &of_plan},
    [TURN_OUTGOING] = {NULL, &of_outgoing},
};

static bool has_view(const struct turn_panel *open, enum turn_view view) {
    switch (view) {
    case TURN_MESSAGE:
        return true;
    case TURN_FILES:
        return json_array_size(json_object_get(open->panel.record, "files")) ||
               json_array_size(json_object_get(open->panel.record, "untouched"));
    case TURN_DIFF: /* comments that came from the last turn are changed there, even with no diff */
        return open->diffs[0].count || json_array_size(open->earlier_comments) ||
               json_array_size(draft_comments(open->panel.draft));
    case TURN_LAST_DIFF:
        return json_object_get(open->work, "turn");
    default:
        return view == TURN_PLAN && open->plan;
    }
}

static void add_tabs(const struct panel *panel, struct styled *bar) {
    const struct turn_panel *open = turn_of(panel);
    size_t count = 0;
    for (enum turn_view view = 0; view < TURN_OUTGOING; view++)
        count += has_view(open, view) || view == open->view;
    if (open->view == TURN_OUTGOING)
        styled_add(bar, TONE_STRONG, "The whole message");
    else if (count == 1)
        styled_take(bar, TONE_STRONG, alloc_format("Turn %s", word_kind(panel->record)));
    else
        for (enum turn_view view = 0; view < TURN_OUTGOING; view++)
            if (has_view(open, view) || view == open->view)
                styled_add(bar, view == open->view ? TONE_ACCENT | LOOK_REVERSE : TONE_PLAIN,
                           views[view].tab);
}

void turn_show_view(struct turn_panel *open, enum turn_view view) {
    struct panel *panel = &open->panel;
    struct diff_map *diff = turn_open_diff(panel);
    if (diff && diff->count)
        diff->centre = turn_diff_cursor(panel);
    open->left_at[open->view].cursor = panel->cursor;
    open->left_at[open->view].top = panel->top;
    size_t cursor = view == TURN_OUTGOING ? 0 : open->left_at[view].cursor,
           top = view == TURN_OUTGOING ? 0 : open->left_at[view].top;
    open->view = view;
    panel_start_over(panel, views[view].kind, cursor, top);
    diff = turn_open_diff(panel);
    if (diff && cursor)
        turn_diff_go_to(panel, diff->centre, cursor > top ? cursor - top : 0);
}

bool turn_flip_read(struct panel *panel, const json_t *file) {
    const char *mark = fields_peek(file, "mark").data;
    if (mark && panel_is_pending(panel))
        return draft_flip_read_mark(panel->draft, mark);
    panel_warn(panel, file ? "Only a turn that waits keeps marks." : "Move to a file to mark it.");
    return false;
}

static bool request_in_files(struct turn_panel *open, struct request request) {
    struct panel *panel = &open->panel;
    int line = layout_row(&panel->layout, panel->cursor).line;
    const json_t *file = line ? json_array_get(open->diffs[0].files, (size_t)line - 1) : NULL;
    if (request.name != REQUEST_MARK_READ && request.name != REQUEST_OPEN)
        return false;
    if (!file) {
        panel_warn(panel, line ? "This turn's diff is not here." : "Move to a file first.");
    } else if (request.name == REQUEST_OPEN) {
        turn_show_view(open, TURN_DIFF);
        turn_diff_go_to(panel, (struct diff_place){(size_t)line - 1, 0}, 1);
    } else if (turn_flip_read(panel, file)) {
        while (panel->cursor + 1 < panel->layout.count &&
               layout_row(&panel->layout, panel->cursor).line == line)
            panel->cursor++;
    }
    return true;
}

bool turn_view_request(struct panel *panel, struct request request) {
    struct turn_panel *open = turn_of(panel);
    enum request_name name = request.name;
    enum turn_view view = open->view;
    if (name == REQUEST_ASIDE_DOWN || name == REQUEST_ASIDE_UP) {
        turn_scroll_aside(open, name == REQUEST_ASIDE_DOWN ? 1 : -1);
    } else if (name == REQUEST_NEXT_TAB || name == REQUEST_PREVIOUS_TAB) {
        do
            view = (view + (name == REQUEST_NEXT_TAB ? 1 : TURN_VIEW_COUNT - 1)) % TURN_VIEW_COUNT;
        while (!has_view(open, view));
    } else if (name == REQUEST_TAB) {
        view = (enum turn_view)(request.key - '1');
    } else {
        return turn_open_diff(panel) ? turn_diff_request(panel, request)
                                     : view == TURN_FILES && request_in_files(open, request);
    }
    if (view != open->view && has_view(open, view))
        turn_show_view(open, view);
    return true;
}

/* Several turns, or permission prompts that ask the same, under one answer. They are those that
 * were marked when it opened, as they were then, and none joins them later. */
#include "panel.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

struct several_panel {
    struct panel panel;
    json_t *items;
    json_t *failures; /* of the last answer: a sentence under each item's id */
    size_t pending_count;
};

static struct several_panel *several_of(const struct panel *panel) {
    return (struct several_panel *)panel;
}

static const json_t *first_item(const struct panel *panel) {
    return json_array_get(several_of(panel)->items, 0);
}

static bool are_turns(const struct panel *panel) {
    return record_is_turn(first_item(panel));
}

static void deinit(struct panel *panel) {
    json_decref(several_of(panel)->items);
    json_decref(several_of(panel)->failures);
}

/* Why the answer that is begun cannot go to an item; NULL if it can. */
static const char *why_left_out(const struct panel *panel, const json_t *item) {
    if (!context_is_pending(panel->context, item))
        return "It has ended meanwhile.";
    const struct form_kind *form = form_kind_of(item);
    return panel->intent == INTENT_ACCEPT && form->why_no_yes
               ? form->why_no_yes(json_object_get(panel->context->feed.pending, record_id(item)))
               : NULL;
}

static size_t count_included(const struct panel *panel) {
    size_t i, count = 0;
    const json_t *item;
    json_array_foreach (several_of(panel)->items, i, item)
        count += !why_left_out(panel, item);
    return count;
}

static void follow_feed(struct panel *panel) {
    size_t count = count_included(panel);
    if (count != several_of(panel)->pending_count)
        panel_changed(panel);
    several_of(panel)->pending_count = count;
}

static void add_item(struct panel *panel, const json_t *item, size_t number) {
    struct layout *layout = &panel->layout;
    AUTO_STYLED struct styled margin = {0};
    AUTO_STYLED struct styled line = {0};
    styled_take(&margin, TONE_STRONG, alloc_format("%2zu. ", number));
    heading_add_origin(&line, item);
    struct planlatch_text folder = fields_peek(item, "cwd");
    styled_take_fact(&line, TONE_PLAIN,
                     safe_line(folder.length ? folder : planlatch_text_of("in no known folder")));
    layout_add_hanging(layout, &margin, &line, 0, true);
    if (record_is_turn(item)) {
        AUTO_FREE char *title = word_or_dash(word_title(item));
        styled_deinit(&line);
        styled_take(&line, (int)word_state_tone(item), alloc_format("%-9s", word_kind(item)));
        styled_add_column(&line, TONE_PLAIN, title,
                          layout->columns - styled_width(&margin) - styled_width(&line));
        layout_add_styled(layout, &margin, &line, 0, false);
    }
    const char *why = fields_peek(several_of(panel)->failures, record_id(item)).data;
    why = why ? why : why_left_out(panel, item);
    AUTO_FREE char *notice = word_notice(item);
    bool shows_notice = *notice && (!record_is_turn(item) || panel->intent == INTENT_ACCEPT);
    if (why || shows_notice)
        layout_add_text(layout, TONE_PLAIN, margin.text.data, why ? TONE_BAD : TONE_WARNING,
                        planlatch_text_of(why ? why : notice));
}

static void fill(struct panel *panel) {
    size_t i;
    const json_t *item;
    json_array_foreach (several_of(panel)->items, i, item)
        add_item(panel, item, i + 1);
    if (are_turns(panel))
        return;
    layout_add_row(&panel->layout, 0);
    layout_add_detail(&panel->layout, first_item(panel));
}

static char *counted(const struct panel *panel, size_t count) {
    return alloc_format("%zu %s%s", count, kind_noun(kind_of(first_item(panel))),
                        count == 1 ? "" : "s");
}

static void add_title(const struct panel *panel, struct styled *title) {
    styled_take(title, TONE_STRONG, counted(panel, json_array_size(several_of(panel)->items)));
    if (are_turns(panel))
        return;
    styled_add(title, TONE_STRONG, " for ");
    styled_take(title, TONE_STRONG,
                word_or_dash(fields_peek(json_object_get(first_item(panel), "ask"), "tool")));
}

static bool sends_words(const struct panel *panel) {
    return panel->intent == (are_turns(panel) ? INTENT_ACCEPT : INTENT_REFUSE);
}

static void fill_foot(const struct panel *panel, struct foot *foot) {
    if (!panel->intent)
        return;
    bool accepts = panel->intent == INTENT_ACCEPT;
    const struct form_kind *form = form_kind_of(first_item(panel));
    AUTO_FREE char *items = counted(panel, count_included(panel));
    styled_take(&foot->title, (accepts ? TONE_GOOD : TONE_BAD) | LOOK_BOLD,
                alloc_format("%s%s %s%s", accepts ? form->yes : form->no,
                             accepts && are_turns(panel) ? " to" : "", items,
                             accepts && !are_turns(panel) ? ", once each" : ""));
    if (sends_words(panel))
        panel_add_words_to_foot(panel, foot);
}

static bool take_request(struct panel *panel, struct request request) {
    if (request.name == REQUEST_FEEDBACK)
        panel_begin(panel, INTENT_REFUSE);
    if (request.name != REQUEST_ACCEPT || !are_turns(panel))
        return false;
    panel_begin_typed(panel, "Your reply to each", true);
    return true;
}

/* A daemon that has not answered once is not waited for again. */
static void answer_one(struct panel *panel, const json_t *item, struct planlatch_error *error) {
    const char *why = error->code == PLANLATCH_ERROR_UNREACHABLE
                          ? "Nothing was sent: the daemon is away."
                          : why_left_out(panel, item);
    if (!why) {
        json_t *answer = form_answer(item, panel->draft->body, panel->intent == INTENT_ACCEPT);
        json_auto_t *answered = panel_call_answer(panel->context, item, answer, error);
        why = answered ? NULL : error->message;
    }
    if (why)
        json_object_set_new(several_of(panel)->failures, record_id(item), json_string_nocheck(why));
}

/* Those that failed stay, each with its reason. */
static enum panel_next send_all(struct panel *panel) {
    struct several_panel *open = several_of(panel);
    if (!panel_check_all_seen(panel))
        return PANEL_STAY;
    struct planlatch_error error = {0};
    json_auto_t *failed = json_array();
    json_object_clear(open->failures);
    size_t i;
    json_t *item;
    json_array_foreach (open->items, i, item) {
        answer_one(panel, item, &error);
        if (json_object_get(open->failures, record_id(item)))
            json_array_append(failed, item);
    }
    const struct form_kind *form = form_kind_of(first_item(panel));
    size_t failures = json_array_size(failed);
    AUTO_FREE char *done = counted(panel, json_array_size(open->items) - failures);
    AUTO_FREE char *text =
        alloc_format("%s %s%s.%s", done,
                     panel->intent == INTENT_ACCEPT ? form->accepted.here : form->refused.here,
                     are_turns(panel) && sends_words(panel) ? " to" : "",
                     failures ? " The answer failed for what is listed here." : "");
    context_notice(panel->context, failures ? TONE_BAD : TONE_GOOD, text);
    if (!failures) {
        if (sends_words(panel))
            draft_replace_new(panel->draft, json_object());
        return PANEL_ANSWERED;
    }
    json_keep(&open->items, failed);
    panel->cursor = panel->rows_seen = 0;
    panel_cancel_answer(panel);
    return PANEL_STAY;
}

static const char *key_hints(const struct panel *panel) {
    static const char *const hints[2][3] = {
        {"a allow|r deny|f deny with feedback|q back|? help", "Enter allow|Space more|Esc cancel",
         "Enter deny|f feedback|Space more|Esc cancel"},
        {"r reply|d dismiss|q back|? help", "Enter send|r edit|Space more|Esc cancel",
         "Enter dismiss|Space more|Esc cancel"},
    };
    return hints[are_turns(panel)][panel->intent];
}

#define PANEL_OF_SEVERAL(scopes)                                                                   \
    {                                                                                              \
        .size = sizeof(struct several_panel), .about = ABOUT_NO_RECORD, .scope = (scopes),         \
        .answer_scope = (scopes), .fill = fill, .add_title = add_title, .key_hints = key_hints,    \
        .deinit = deinit, .poll = follow_feed, .request = take_request, .fill_foot = fill_foot,    \
        .send = send_all,                                                                          \
    }

static const struct panel_kind of_turns = PANEL_OF_SEVERAL(IN_SEVERAL | ON_TURN),
                               of_permissions = PANEL_OF_SEVERAL(IN_SEVERAL | ON_PERMISSIONS);

/* A list does not have what a prompt would write, so each is read whole and compared again. */
static json_t *read_permissions(struct context *context, const json_t *listed) {
    json_auto_t *items = json_array();
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *row = json_array_get(listed, i);
        struct planlatch_error error;
        json_t *item = context_read_item(context, record_id(row), NULL, &error);
        json_array_append_new(items, item);
        const json_t *first = json_array_get(items, 0);
        if (!record_is_same_item(item, row) || !record_asks_same(item, first) ||
            !planlatch_text_equal(fields_peek(item, "preview"), fields_peek(first, "preview"))) {
            context_notice(context, TONE_BAD,
                           item ? "These do not ask the very same thing." : error.message);
            return NULL;
        }
    }
    return json_incref(items);
}

struct panel *panel_new_of_several(struct context *context, const json_t *listed) {
    bool has_turns = record_is_turn(json_array_get(listed, 0));
    json_t *items = has_turns ? json_copy((json_t *)listed) : read_permissions(context, listed);
    if (!items)
        return NULL;
    struct panel *panel = has_turns
                              ? panel_new_of_kind(context, &of_turns, "several turns")
                              : panel_new_of_kind(context, &of_permissions, "several prompts");
    several_of(panel)->items = items;
    several_of(panel)->failures = json_object();
    return panel;
}

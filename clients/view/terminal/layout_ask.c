/* Questions and permission prompts as rows. */
#include "clients/view/detail.h"
#include "clients/view/form/ask_form.h"
#include "clients/view/safe_text.h"
#include "layout.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/alloc.h"

static int look_of_line(const json_t *line) {
    if (fields_is(line, "mark", "+"))
        return TONE_GOOD;
    if (fields_is(line, "mark", "-"))
        return TONE_BAD;
    if (fields_is(line, "mark", "file"))
        return TONE_STRONG;
    return fields_is(line, "mark", "@") ? TONE_ACCENT : TONE_PLAIN;
}

void layout_add_detail(struct layout *layout, const json_t *record) {
    json_auto_t *lines = detail_lines(record);
    size_t i;
    const json_t *line;
    json_array_foreach (lines, i, line) {
        struct buffer untabbed = {0};
        text_add_untabbed(&untabbed, fields_peek(line, "text"));
        AUTO_STYLED struct styled text = {0};
        styled_take(&text, look_of_line(line), buffer_take(&untabbed));
        layout_add_code(layout, &(struct styled){0}, "│ ", TONE_FAINT, &text, (int)i + 1);
    }
}

void layout_add_part_text(struct layout *layout, const json_t *part) {
    if (fields_peek(part, "header").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_ACCENT, fields_peek(part, "header"));
    if (fields_peek(part, "text").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_STRONG, fields_peek(part, "text"));
}

static void add_part(struct layout *layout, const json_t *part) {
    const json_t *given = json_object_get(part, "given"), *choice;
    layout_add_part_text(layout, part);
    bool is_multiple = fields_is_true(part, "multiple");
    size_t i;
    json_array_foreach (json_object_get(part, "choices"), i, choice) {
        bool is_chosen = ask_form_is_chosen(given, i);
        layout_add_choice(layout, choice, is_multiple, is_chosen, false);
    }
    if (fields_peek(given, "text").length)
        layout_add_text(layout, TONE_GOOD, "┃ ", TONE_PLAIN, fields_peek(given, "text"));
    else if (!given && fields_is_true(part, "freeText") && i)
        layout_add_text(layout, TONE_PLAIN, "    ", TONE_FAINT,
                        planlatch_text_of("or an answer in your own words"));
}

void layout_add_choice(struct layout *layout, const json_t *choice, bool is_multiple,
                       bool is_chosen, bool with_key) {
    static const char *const marks[2][2] = {{"( ) ", "(*) "}, {"[ ] ", "[x] "}};
    AUTO_STYLED struct styled markers = {0};
    AUTO_STYLED struct styled text = {0};
    styled_add(&markers, is_chosen ? TONE_GOOD | LOOK_BOLD : TONE_FAINT,
               marks[is_multiple][is_chosen]);
    if (with_key)
        styled_take(&markers, TONE_ACCENT | LOOK_BOLD,
                    alloc_format("%1s ", fields_peek(choice, "key").data));
    styled_add(&text, is_chosen ? TONE_STRONG : TONE_PLAIN, fields_peek(choice, "label").data);
    if (fields_peek(choice, "note").length) {
        struct buffer note = {0};
        buffer_add_string(&note, ": ");
        text_add_untabbed(&note, fields_peek(choice, "note"));
        styled_take(&text, is_chosen ? TONE_PLAIN : TONE_FAINT, buffer_take(&note));
    }
    layout_add_hanging(layout, &markers, &text, 0, true);
}

void layout_add_ask(struct layout *layout, const json_t *record) {
    if (kind_of(record) == KIND_PERMISSION) {
        layout_add_detail(layout, record);
        return;
    }
    json_auto_t *form = ask_form_of(record);
    size_t i;
    const json_t *part;
    json_array_foreach (json_object_get(form, "parts"), i, part) {
        if (i)
            layout_add_row(layout, 0);
        add_part(layout, part);
    }
}

void layout_add_prompt(struct layout *layout, const json_t *record) {
    struct planlatch_text prompt = planlatch_text_trim(fields_peek(record, "prompt"));
    if (!prompt.length)
        return;
    layout_add_text(layout, TONE_PLAIN, "", TONE_FAINT, planlatch_text_of("Your prompt"));
    layout_add_text(layout, TONE_FAINT, "❯ ", TONE_PLAIN, prompt);
}

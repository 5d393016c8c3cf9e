#include "open_ask.h"

#include "clients/view/ask_form.h"
#include "clients/view/form.h"
#include "jump.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "screen.h"

static size_t part_count(const struct open_ask *open) {
    return json_array_size(json_object_get(open->form, "parts"));
}

static size_t choice_count(const struct open_ask *open) {
    return json_array_size(json_object_get(open_ask_part(open, open->part), "choices"));
}

static void warn(struct open_ask *open, const char *text) {
    context_notice(open->context, TONE_WARNING, text);
}

static void move_focus(struct open_ask *open, size_t part, size_t cursor) {
    open->part = part;
    open->cursor = cursor;
    open->must_show_focus = true;
    open_ask_changed(open);
}

static bool is_ready(struct open_ask *open) {
    if (deadline_left(open->ready_at) != 0)
        warn(open, "This came under the cursor only just now. Read it, then press the key again.");
    return open->is_on_screen && deadline_left(open->ready_at) == 0;
}

static enum open_ask_next send_answer(struct open_ask *open) {
    return open_ask_send(open) ? OPEN_ASK_DONE : OPEN_ASK_STAY;
}

static enum open_ask_next confirm(struct open_ask *open) {
    if (open->intent == ASK_READING || !is_ready(open))
        return OPEN_ASK_STAY;
    if (open->intent == ASK_REFUSING)
        return send_answer(open);
    if (!open_ask_is_question(open)) {
        if (open->end_was_seen)
            return send_answer(open);
        warn(open, "There is more to read before you allow it. Space scrolls.");
        return OPEN_ASK_STAY;
    }
    size_t empty = 0;
    while (empty < part_count(open) && ask_form_is_filled(open_ask_pick(open, empty)))
        empty++;
    if (empty == part_count(open))
        return send_answer(open);
    if (empty == open->part)
        warn(open, choice_count(open) ? "Pick an answer first." : "Press e to write an answer.");
    else
        move_focus(open, empty, ASK_NO_CURSOR);
    return OPEN_ASK_STAY;
}

/* A question that has one part and takes one choice is answered by picking it. */
static enum open_ask_next pick(struct open_ask *open, size_t choice) {
    bool is_single = !fields_is_true(open_ask_part(open, open->part), "multiple");
    bool is_last_step = open_ask_is_question(open) && is_single && part_count(open) == 1;
    if (choice >= choice_count(open) || (is_last_step && !is_ready(open)))
        return OPEN_ASK_STAY;
    ask_form_pick(open->form, open->picks, open->part, choice);
    if (is_last_step)
        return send_answer(open);
    if (is_single && open->part + 1 < part_count(open))
        move_focus(open, open->part + 1, ASK_NO_CURSOR);
    else
        move_focus(open, open->part, choice);
    return OPEN_ASK_STAY;
}

static void set_intent(struct open_ask *open, enum ask_intent intent) {
    open->intent = intent;
    /* A wider grant is never left over from before. */
    if (!open_ask_is_question(open)) {
        ask_form_pick(open->form, open->picks, 0, 0);
        open->cursor = ASK_NO_CURSOR;
    }
    open_ask_changed(open);
}

static void start_typing(struct open_ask *open, bool is_feedback) {
    if (is_feedback) {
        set_intent(open, ASK_REFUSING);
        input_open(&open->context->input, INPUT_FEEDBACK, alloc_format("Feedback for the agent"),
                   fields_peek(open->picks, "feedback"));
    } else if (fields_is_true(open_ask_part(open, open->part), "freeText")) {
        set_intent(open, ASK_ACCEPTING);
        input_open(&open->context->input, INPUT_OWN_WORDS, alloc_format("Your answer"),
                   fields_peek(open_ask_pick(open, open->part), "text"));
    } else {
        warn(open, "This takes only one of its choices.");
    }
}

void open_ask_take_input(struct open_ask *open) {
    const struct input *input = &open->context->input;
    if (input->purpose == INPUT_FEEDBACK)
        fields_put_text(open->picks, "feedback", buffer_text(&input->text));
    else
        ask_form_write(open->form, open->picks, open->part, buffer_text(&input->text));
    open_ask_changed(open);
}

/* The keys that move about in a question's choices, where elsewhere they scroll. */
static bool move_in_question(struct open_ask *open, int key) {
    size_t parts = part_count(open), last = choice_count(open) - 1;
    bool has_cursor = open->cursor != ASK_NO_CURSOR;
    if (key == '\t' || key == PRESS_BACK_TAB)
        move_focus(open, (open->part + (key == '\t' ? 1 : parts - 1)) % parts, ASK_NO_CURSOR);
    else if ((key == 'j' || key == PRESS_DOWN) && choice_count(open))
        move_focus(open, open->part, has_cursor ? open->cursor + (open->cursor < last) : 0);
    else if ((key == 'k' || key == PRESS_UP) && has_cursor && open->cursor)
        move_focus(open, open->part, open->cursor - 1);
    else
        return false;
    return true;
}

static enum open_ask_next press_while_pending(struct open_ask *open, int key) {
    if (key == PRESS_ENTER)
        return confirm(open);
    if (key >= '1' && key <= '9' && open->intent == ASK_ACCEPTING)
        return pick(open, (size_t)(key - '1'));
    if (key == 'x' && open->intent == ASK_ACCEPTING)
        return pick(open, open->cursor);
    if (key == FORM_KEY_APPROVE || key == FORM_KEY_REJECT)
        set_intent(open, key == FORM_KEY_APPROVE ? ASK_ACCEPTING : ASK_REFUSING);
    else if (key == 'f' || key == 'e')
        start_typing(open, key == 'f');
    return OPEN_ASK_STAY;
}

enum open_ask_next open_ask_press(struct open_ask *open, int key) {
    bool is_pending = open_ask_is_pending(open), is_question = open_ask_is_question(open);
    enum ask_intent at_rest = is_question ? ASK_ACCEPTING : ASK_READING;
    if (is_pending && key == PRESS_ESCAPE && open->intent != at_rest) {
        set_intent(open, at_rest);
        return OPEN_ASK_STAY;
    }
    if (key == 'q' || key == 'h' || key == PRESS_LEFT || key == PRESS_ESCAPE)
        return OPEN_ASK_CLOSE;
    if ((is_pending && is_question && move_in_question(open, key)) ||
        screen_move_cursor(key, &open->top, open->layout.count, open->page) ||
        jump_press(open->context, open->record, key))
        return OPEN_ASK_STAY;
    return is_pending ? press_while_pending(open, key) : OPEN_ASK_STAY;
}

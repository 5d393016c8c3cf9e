#include "preview.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "clients/view/form/form.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define PREVIEW_BYTES 16384

/* Of a long message it has the start and the end, which is all that the screen can show. */
static void add_turn(struct layout *layout, const json_t *record) {
    AUTO_STYLED struct styled prompt = heading_prompt_line(record, layout->columns);
    if (prompt.text.length)
        layout_add_styled(layout, &(struct styled){0}, &prompt, 0, false);
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        heading_add_notice(layout, record);
    struct planlatch_text message = fields_peek(json_object_get(record, "ask"), "message");
    struct planlatch_text start = text_cut(message, PREVIEW_BYTES);
    json_auto_t *document = document_of(planlatch_text_trim(start));
    layout_add_turn(layout, record, document);
    if (start.length < message.length) {
        size_t skipped = text_cut(message, message.length - PREVIEW_BYTES).length;
        layout_add_text(layout, TONE_PLAIN, "", TONE_PLAIN,
                        planlatch_text_trim((struct planlatch_text){message.data + skipped,
                                                                    message.length - skipped}));
    }
    if (form_words_given(record).data)
        layout_add_words(layout, TONE_ACCENT, "Your reply",
                         text_cut(form_words_given(record), PREVIEW_BYTES));
}

static void add_item(struct layout *layout, struct context *context, const json_t *listed) {
    struct planlatch_error error;
    json_auto_t *record = context_read_item(context, record_id(listed), listed, &error);
    if (!record_is_same_item(record, listed))
        return;
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        AUTO_FREE char *ending = word_ending(record);
        layout_add_line(layout, (int)word_state_tone(record), ending);
        layout_add_row(layout, 0);
    }
    if (record_is_turn(record)) {
        add_turn(layout, record);
        return;
    }
    if (!form_kind_of(record)->is_document) {
        layout_add_ask(layout, record);
        layout_add_prompt(layout, record);
        return;
    }
    struct planlatch_text text = record_plan_text(record);
    json_auto_t *document =
        document_of(text_cut(text.length ? text : word_title(record), PREVIEW_BYTES));
    layout_add_document(layout, document);
}

void preview_lay_out(struct layout *layout, struct context *context, const json_t *record) {
    json_auto_t *outcome =
        record_prompt_id(record) ? feed_whole_prompt(&context->feed, record) : NULL;
    if (outcome)
        layout_add_outcome(layout, outcome);
    else if (record_session_ref(record))
        layout_add_session(layout, record);
    else
        add_item(layout, context, record);
}

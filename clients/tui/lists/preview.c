#include "preview.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define PREVIEW_BYTES 16384

static void add_session(struct layout *layout, const json_t *record) {
    if (record_waits_alone(record))
        layout_add_line(layout, TONE_WARNING,
                        "Only its own terminal can answer this: t goes there.");
    if (fields_peek(record, "message").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_PLAIN, fields_peek(record, "message"));
    layout_add_prompt(layout, record);
}

static void add_item(struct layout *layout, struct context *context, const json_t *listed) {
    struct planlatch_error error;
    json_auto_t *record = context_read_item(context, record_id(listed), &error);
    if (!record_is_same_item(record, listed))
        return;
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        AUTO_FREE char *ending = word_ending(record);
        layout_add_line(layout, (int)word_state_tone(record), ending);
        layout_add_row(layout, 0);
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
        add_session(layout, record);
    else
        add_item(layout, context, record);
}

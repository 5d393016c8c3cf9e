#include "preview.h"

#include "clients/base/daemon/record.h"
#include "clients/view/form/form.h"
#include "clients/view/markdown/document.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define PREVIEW_BYTES 16384

static void add_prompt_after_gap(struct layout *layout, const json_t *record) {
    if (layout->count && fields_peek(record, "prompt").length)
        layout_add_row(layout, 0);
    layout_add_prompt(layout, record);
}

static void add_outcome(struct layout *layout, struct feed *feed, const json_t *listed) {
    json_auto_t *record = feed_whole_prompt(feed, listed);
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL))
        return;
    AUTO_FREE char *text =
        alloc_format("%s %s", word_outcome(&report.outcome), word_prompt_fate(&report.outcome));
    layout_add_text(layout, TONE_PLAIN, "", TONE_STRONG, planlatch_text_of(text));
    AUTO_FREE char *keeping = word_prompt_keeping(record);
    layout_add_text(layout, TONE_PLAIN, "", TONE_FAINT, planlatch_text_of(keeping));
    if (fields_peek(record, "hook").length)
        layout_add_text(layout, TONE_FAINT, "Hook: ", TONE_PLAIN, fields_peek(record, "hook"));
    if (word_outcome_reason(&report).length)
        layout_add_text(layout, TONE_FAINT, "│ ", TONE_PLAIN, word_outcome_reason(&report));
    add_prompt_after_gap(layout, record);
}

static void add_session(struct layout *layout, const json_t *record) {
    if (record_waits_alone(record))
        layout_add_text(layout, TONE_PLAIN, "", TONE_WARNING,
                        planlatch_text_of("Only its own terminal can answer this: t goes there."));
    if (fields_peek(record, "message").length)
        layout_add_text(layout, TONE_PLAIN, "", TONE_PLAIN, fields_peek(record, "message"));
    add_prompt_after_gap(layout, record);
}

static void add_item(struct layout *layout, struct context *context, const json_t *listed) {
    struct planlatch_error error;
    json_auto_t *record = context_read_item(context, record_id(listed), &error);
    if (!record_is_same_item(record, listed))
        return;
    if (record_state(record) != PLANLATCH_STATE_PENDING) {
        AUTO_FREE char *ending = word_ending(record);
        layout_add_text(layout, TONE_PLAIN, "", (int)word_state_tone(record),
                        planlatch_text_of(ending));
        layout_add_row(layout, 0);
    }
    if (!form_kind_of(record)->is_document) {
        layout_add_ask(layout, record);
        add_prompt_after_gap(layout, record);
        return;
    }
    struct planlatch_text text = record_plan_text(record);
    json_auto_t *document =
        document_of(text_cut(text.length ? text : word_title(record), PREVIEW_BYTES));
    layout_add_document(layout, document);
}

void preview_lay_out(struct layout *layout, struct context *context, const json_t *record) {
    if (record_session_ref(record))
        add_session(layout, record);
    else if (record_prompt_id(record))
        add_outcome(layout, &context->feed, record);
    else
        add_item(layout, context, record);
}

#include "present.h"

#include "clients/view/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/comment.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define LABEL_COLUMNS 200
#define SESSION_NAME_BYTES 256

static const char *const tone_names[] = {
    [TONE_PLAIN] = "plain",   [TONE_FAINT] = "faint", [TONE_STRONG] = "strong",
    [TONE_ACCENT] = "accent", [TONE_GOOD] = "good",   [TONE_WARNING] = "warning",
    [TONE_BAD] = "bad",
};

static json_t *take_string(char *string) {
    json_t *json = json_string(string);
    free(string);
    return json;
}

json_t *present_block(struct planlatch_text text) {
    return take_string(safe_block(text));
}

static json_t *label_of(struct planlatch_text text) {
    /* The page leaves out an empty label, where a table needs the dash. */
    if (!text.length)
        return json_string("");
    AUTO_FREE char *safe = word_or_dash(text);
    struct buffer label = {0};
    text_add_clipped(&label, safe, LABEL_COLUMNS);
    return take_string(buffer_take(&label));
}

static void put_origin(json_t *json, struct planlatch_text cwd, struct planlatch_text agent,
                       struct planlatch_text host) {
    AUTO_FREE char *project = cwd.length ? word_project(cwd) : NULL;
    fields_put_new(json, "project", label_of(planlatch_text_of(project)));
    fields_put_new(json, "agent", label_of(agent));
    fields_put_new(json, "host", label_of(host));
}

static void add_segment(struct buffer *address, struct planlatch_text text) {
    buffer_add_string(address, "/");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool is_plain = byte < 0x80 && (isalnum(byte) || byte == '-' || byte == '_');
        buffer_add_format(address, is_plain ? "%c" : "%%%02X", byte);
    }
}

/* All revisions of a session share one address, which has every part of the session's key. */
static json_t *address_of(const struct planlatch_plan *plan, const json_t *record) {
    const struct planlatch_request *request = &plan->request;
    struct planlatch_text key[] = {request->agent, request->session_id, request->host,
                                   fields_peek(record, "subagentId")};
    size_t count = 0, bytes = 0;
    for (size_t i = 0; i < COUNT_OF(key); i++) {
        bytes += key[i].length;
        if (key[i].length)
            count = i + 1;
    }
    struct buffer address = {0};
    if (request->session_id.length && bytes <= SESSION_NAME_BYTES) {
        buffer_add_format(&address, "#/session/%s", planlatch_via_name(plan->via));
        for (size_t i = 0; i < count; i++)
            add_segment(&address, key[i]);
    } else {
        buffer_add_string(&address, "#/plan");
        add_segment(&address, request->request_id);
    }
    return take_string(buffer_take(&address));
}

static json_t *row_of(const struct planlatch_plan *plan, const json_t *record) {
    const struct planlatch_request *request = &plan->request;
    struct planlatch_text title = {0}, summary = planlatch_text_trim(request->summary);
    planlatch_text_next_line(&summary, &title);
    json_t *row =
        json_pack("{so so so sI sI sb ss ss}", "requestId",
                  planlatch_text_encode(request->request_id), "address", address_of(plan, record),
                  "title", label_of(title), "revision", (json_int_t)plan->revision, "createdAt",
                  (json_int_t)plan->created_at, "pending", plan->state == PLANLATCH_STATE_PENDING,
                  "state", word_state(plan), "tone", tone_names[word_state_tone(plan)]);
    fields_put_text(row, "digest", fields_peek(record, "digest"));
    put_origin(row, request->cwd, request->agent, request->host);
    return row;
}

json_t *present_row(const json_t *record) {
    struct planlatch_plan plan;
    return planlatch_plan_decode(&plan, record, NULL) ? row_of(&plan, record) : NULL;
}

static json_t *offer_of(const struct planlatch_request *request, const struct form *form) {
    json_t *actions = json_array();
    for (int i = 0; i < form->choice_count; i++)
        json_array_append_new(actions, json_pack("{ss ss}", "name",
                                                 planlatch_action_name(form->choices[i].action),
                                                 "note", form->choices[i].note));
    return json_pack("{so ss* sb sb}", "actions", actions, "recommended",
                     planlatch_action_name(request->recommended_action), "canDefer",
                     request->can_defer == PLANLATCH_TRUE, "canEdit", request->can_edit);
}

static json_t *answer_of(const struct planlatch_plan *plan) {
    json_t *comments = json_array();
    for (size_t i = 0; i < json_array_size(plan->comments); i++) {
        struct comment comment = comment_of(json_array_get(plan->comments, i));
        AUTO_FREE char *safe = safe_block(comment.text);
        comment.text = planlatch_text_of(safe);
        json_array_append_new(comments, comment_encode(&comment));
    }
    return json_pack("{so so sb}", "feedback", present_block(word_feedback(plan)), "comments",
                     comments, "edited", plan->edited_plan.data != NULL);
}

json_t *present_plan(const json_t *record) {
    struct planlatch_plan plan;
    if (!planlatch_plan_decode(&plan, record, NULL))
        return NULL;
    json_t *json = row_of(&plan, record);
    fields_put_new(json, "summary", present_block(planlatch_text_trim(plan.request.summary)));
    fields_put_new(json, "shortId", take_string(word_short_id(plan.request.request_id)));
    fields_put_new(json, "cwd", take_string(safe_line(plan.request.cwd)));
    fields_put_new(json, "model", label_of(plan.request.model));
    fields_put_new(json, "viaAgentSocket", json_boolean(plan.via == PLANLATCH_VIA_AGENT));
    fields_put_new(json, "ending", take_string(word_ending(&plan)));
    AUTO_FORM struct form form;
    form_init(&form, &plan.request);
    fields_put_new(json, "form", form_encode(&form));
    fields_put_new(json, "offer", offer_of(&plan.request, &form));
    fields_put_new(json, "answer", answer_of(&plan));
    return json;
}

json_int_t present_seen_through(const json_t *page) {
    const json_t *seen = json_object_get(page, "seenThrough");
    /* A daemon from before an upgrade keeps no such mark. */
    return seen ? json_integer_value(seen) : INT64_MAX;
}

json_t *present_prompt(const json_t *record, json_int_t seen_id) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL))
        return NULL;
    struct fields fields = fields_open(record, "", NULL);
    json_int_t id = fields_integer(&fields, "id", 0, INT64_MAX);
    json_t *json =
        json_pack("{sI sb sI ss ss so}", "id", id, "unseen", id > seen_id, "createdAt",
                  (json_int_t)fields_time(&fields, "createdAt"), "outcome",
                  word_outcome(&report.outcome), "fate", word_prompt_fate(&report.outcome),
                  "reason", present_block(word_outcome_reason(&report)));
    put_origin(json, report.cwd, report.agent, report.host);
    return json;
}

#include "present.h"

#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

#define LABEL_COLUMNS 200
#define LABEL_BYTES 1024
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
    text.length = text.length < LABEL_BYTES ? text.length : LABEL_BYTES;
    AUTO_FREE char *safe = safe_line(text);
    struct buffer label = {0};
    text_add_clipped(&label, safe, LABEL_COLUMNS);
    return take_string(buffer_take(&label));
}

static void put_origin(json_t *json, struct planlatch_text cwd, struct planlatch_text agent,
                       struct planlatch_text host) {
    AUTO_FREE char *project = cwd.length ? word_project(cwd) : NULL;
    fields_put(json, "project", label_of(planlatch_text_of(project)));
    fields_put(json, "agent", label_of(agent));
    fields_put(json, "host", label_of(host));
}

static void add_segment(struct buffer *address, struct planlatch_text text) {
    buffer_add_string(address, "/");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool is_plain = byte < 0x80 && (isalnum(byte) || byte == '-' || byte == '_');
        buffer_add_format(address, is_plain ? "%c" : "%%%02X", byte);
    }
}

/* All revisions of a session share one address. */
static json_t *address_of(const struct planlatch_plan *plan) {
    const struct planlatch_request *request = &plan->request;
    bool has_session = request->session_id.length &&
                       request->session_id.length + request->agent.length <= SESSION_NAME_BYTES;
    struct buffer address = {0};
    buffer_add_string(&address, has_session ? "#/session" : "#/plan");
    if (has_session) {
        add_segment(&address, planlatch_text_of(planlatch_via_name(plan->via)));
        add_segment(&address, request->agent);
    }
    add_segment(&address, has_session ? request->session_id : request->request_id);
    return take_string(buffer_take(&address));
}

static json_t *row_of(const struct planlatch_plan *plan) {
    const struct planlatch_request *request = &plan->request;
    struct planlatch_text title = {0}, summary = planlatch_text_trim(request->summary);
    planlatch_text_next_line(&summary, &title);
    json_t *row =
        json_pack("{so so so sI sI sb ss ss}", "requestId",
                  planlatch_text_encode(request->request_id), "address", address_of(plan), "title",
                  label_of(title), "revision", (json_int_t)plan->revision, "createdAt",
                  (json_int_t)plan->created_at, "pending", plan->state == PLANLATCH_STATE_PENDING,
                  "state", word_state(plan), "tone", tone_names[word_state_tone(plan)]);
    put_origin(row, request->cwd, request->agent, request->host);
    return row;
}

json_t *present_row(const json_t *record) {
    struct planlatch_plan plan;
    return planlatch_plan_decode(&plan, record, NULL) ? row_of(&plan) : NULL;
}

static json_t *offer_of(const struct planlatch_request *request) {
    json_t *actions = json_array();
    for (size_t i = 0; i < PLANLATCH_ACTION_COUNT && request->actions[i]; i++)
        json_array_append_new(
            actions,
            json_pack("{ss so}", "name", planlatch_action_name(request->actions[i]), "note",
                      take_string(word_action_note(request, request->actions[i]))));
    return json_pack("{so ss* sb sb}", "actions", actions, "recommended",
                     planlatch_action_name(request->recommended_action), "canDefer",
                     request->can_defer == PLANLATCH_TRUE, "canEdit", request->can_edit);
}

static json_t *answer_of(const struct planlatch_plan *plan) {
    json_t *comments = json_array(), *comment;
    size_t i;
    json_array_foreach (plan->comments, i, comment) {
        json_t *shown = json_copy(comment);
        fields_put(shown, "text", present_block(fields_peek(comment, "text")));
        json_array_append_new(comments, shown);
    }
    struct planlatch_text feedback = plan->was_answered_elsewhere
                                         ? plan->answered_elsewhere.feedback
                                     : json_array_size(comments) ? plan->general_feedback
                                                                 : plan->response.feedback;
    return json_pack("{so so sb}", "feedback", present_block(feedback), "comments", comments,
                     "edited", plan->edited_plan.data != NULL);
}

json_t *present_plan(const json_t *record) {
    struct planlatch_plan plan;
    if (!planlatch_plan_decode(&plan, record, NULL))
        return NULL;
    json_t *json = row_of(&plan);
    fields_put(json, "summary", present_block(planlatch_text_trim(plan.request.summary)));
    fields_put(json, "shortId", take_string(word_short_id(plan.request.request_id)));
    fields_put(json, "cwd", take_string(safe_line(plan.request.cwd)));
    fields_put(json, "model", label_of(plan.request.model));
    fields_put(json, "viaAgentSocket", json_boolean(plan.via == PLANLATCH_VIA_AGENT));
    fields_put(json, "ending", take_string(word_ending(&plan)));
    fields_put(json, "offer", offer_of(&plan.request));
    fields_put(json, "answer", answer_of(&plan));
    return json;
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

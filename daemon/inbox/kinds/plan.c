/* The rules for plans. */
#include "comments.h"
#include "kinds.h"
#include "proto/items/summary.h"

static json_t *decode_ask(struct fields *params) {
    struct planlatch_request request;
    if (!planlatch_request_decode(&request, params->object, params->error))
        return NULL;
    struct planlatch_text title = summary_better_title(request.summary, request.plan_content);
    request.plan_content = (struct planlatch_text){0};
    json_t *record = planlatch_request_encode(&request);
    fields_put_text(record, "title", title);
    if (fields_text(params, "priorMode").length)
        fields_copy_texts(params, (const char *[]){"priorMode", "priorModeNote", NULL}, record);
    if (fields_flag(params, "canAutoApproveEdits") == PLANLATCH_FALSE)
        fields_put_new(record, "canAutoApproveEdits", json_false());
    return record;
}

static void check_edit(struct fields *answer, const struct planlatch_request *request,
                       bool approves) {
    struct planlatch_text edit = fields_text(answer, "editedPlan");
    if (edit.data && !approves)
        fields_fail(answer, "editedPlan", "needs an approval");
    if (edit.data && !request->can_edit)
        fields_fail(answer, "editedPlan",
                    "needs canEdit, and this plan's agent cannot take an edited plan");
    if (edit.data && planlatch_text_is_blank(edit))
        fields_fail(answer, "editedPlan", "is empty");
}

/* The feedback that the agent gets when there are comments. */
static json_t *compose_feedback(struct database *database, const struct item *item,
                                struct fields *answer, struct planlatch_text feedback) {
    json_auto_t *content = items_load_text(database, item, LONG_TEXT_CONTENT);
    if (!content)
        return NULL;
    json_auto_t *lines = text_with_line_feeds(content);
    return comments_compose(fields_get(answer, "comments"), planlatch_text_of_json(lines),
                            fields_text(answer, "editedPlan"), feedback, answer->error);
}

static bool take_answer(struct database *database, struct item *item, const json_t *given) {
    struct fields answer = fields_open(given, "", database->error);
    /* A misspelt editedPlan, if ignored, would approve a text that the person had changed. */
    fields_allow_only(&answer,
                      (const char *[]){"response", "comments", "editedPlan", "keepMode", NULL});
    fields_require(&answer, "response");
    json_t *comments = fields_array(&answer, "comments");
    struct planlatch_request request;
    struct planlatch_response response;
    if (!answer.ok ||
        !planlatch_response_decode(&response, fields_get(&answer, "response"), answer.error) ||
        !planlatch_request_decode(&request, item->record, answer.error) ||
        !planlatch_request_admit(&request, &response, answer.error))
        return false;
    check_edit(&answer, &request, response.approved);
    if (response.auto_approve_edits == PLANLATCH_TRUE &&
        json_is_false(json_object_get(item->record, "canAutoApproveEdits")))
        fields_fail(&answer, "autoApproveEdits",
                    "is not offered: this plan's agent cannot be told that from outside");
    bool keeps_mode = fields_boolean(&answer, "keepMode") && response.approved;
    if (keeps_mode && !item_text(item, "priorMode").data)
        fields_fail(&answer, "keepMode",
                    "needs priorMode, and this plan's agent has named no mode to go back to");
    if (!answer.ok)
        return false;

    json_auto_t *composed = NULL;
    if (json_array_size(comments)) {
        composed = compose_feedback(database, item, &answer, response.feedback);
        if (!composed)
            return false;
        item_set_new(item, "comments", json_incref(comments));
        item_set_new(item, "generalFeedback", planlatch_text_encode(response.feedback));
        response.feedback = planlatch_text_of_json(composed);
    }
    item_set_new(item, "response", planlatch_response_encode(&response));
    item_set_new(item, "keepMode", keeps_mode ? json_true() : NULL);
    return true;
}

static json_t *decode_elsewhere(struct fields *answer, const json_t *no_ask) {
    (void)no_ask;
    struct planlatch_response response;
    answer->ok = planlatch_response_decode_lenient(&response, answer->object, answer->error);
    return planlatch_response_encode(&response);
}

static json_t *answer_of(const json_t *record, const json_t *edit) {
    return json_pack("{sO sO* sO* sO*}", "response", json_object_get(record, "response"),
                     "comments", json_object_get(record, "comments"), "editedPlan", edit,
                     "keepMode", json_object_get(record, "keepMode"));
}

const struct kind_rules plan_rules = {
    .decode_ask = decode_ask,
    .decode_answer = decode_elsewhere,
    .take_answer = take_answer,
    .answer_of = answer_of,
    .long_text = "planContent",
    .supersedes = true,
};

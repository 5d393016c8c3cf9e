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

struct plan_answer {
    struct planlatch_response response;
    json_t *comments;
    struct planlatch_text edit;
    bool keeps_mode;
};

static bool read_answer(struct plan_answer *answer, const json_t *params,
                        struct planlatch_error *error) {
    struct fields fields = fields_open(params, "", error);
    /* A misspelt editedPlan, if ignored, would approve a text that the person had changed. */
    fields_allow_only(&fields,
                      (const char *[]){"response", "comments", "editedPlan", "keepMode", NULL});
    fields_require(&fields, "response");
    *answer = (struct plan_answer){
        .comments = fields_array(&fields, "comments"),
        .edit = fields_text(&fields, "editedPlan"),
        .keeps_mode = fields_boolean(&fields, "keepMode"),
    };
    return fields.ok &&
           planlatch_response_decode(&answer->response, fields_get(&fields, "response"), error);
}

static bool refuse_edit(const char *problem, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "editedPlan %s", problem);
}

static bool check_edit(const struct planlatch_request *request, const struct plan_answer *answer,
                       struct planlatch_error *error) {
    if (!answer->edit.data)
        return true;
    if (!answer->response.approved)
        return refuse_edit("needs an approval", error);
    if (!request->can_edit)
        return refuse_edit("needs canEdit, and this plan's agent cannot take an edited plan",
                           error);
    if (planlatch_text_is_blank(answer->edit))
        return refuse_edit("is empty", error);
    return true;
}

/* The feedback that the agent gets when there are comments. */
static json_t *compose_feedback(struct database *database, const struct item *item,
                                const struct plan_answer *answer, struct planlatch_error *error) {
    json_auto_t *content = items_load_text(database, item, LONG_TEXT_CONTENT, error);
    if (!content)
        return NULL;
    json_auto_t *lines = text_with_line_feeds(content);
    return comments_compose(answer->comments, planlatch_text_of_json(lines), answer->edit,
                            answer->response.feedback, error);
}

static bool take_answer(struct database *database, struct item *item, const json_t *given,
                        struct planlatch_error *error) {
    struct planlatch_request request;
    struct plan_answer answer;
    if (!read_answer(&answer, given, error) ||
        !planlatch_request_decode(&request, item->record, error) ||
        !planlatch_request_admit(&request, &answer.response, error) ||
        !check_edit(&request, &answer, error))
        return false;
    if (answer.response.auto_approve_edits == PLANLATCH_TRUE &&
        json_is_false(json_object_get(item->record, "canAutoApproveEdits")))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "autoApproveEdits is not offered: this plan's agent cannot be told "
                              "that from outside");
    bool keeps_mode = answer.keeps_mode && answer.response.approved;
    if (keeps_mode && !item_text(item, "priorMode").data)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "keepMode needs priorMode, and this plan's agent has named no mode "
                              "to go back to");

    json_auto_t *composed = NULL;
    if (json_array_size(answer.comments)) {
        composed = compose_feedback(database, item, &answer, error);
        if (!composed)
            return false;
        item_set_new(item, "comments", json_incref(answer.comments));
        item_set_new(item, "generalFeedback", planlatch_text_encode(answer.response.feedback));
        answer.response.feedback = planlatch_text_of_json(composed);
    }
    item_set_new(item, "response", planlatch_response_encode(&answer.response));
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

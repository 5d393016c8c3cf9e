#include "plan.h"

#include "comments.h"
#include "proto/fields.h"

#include <assert.h>

json_t *plan_decode_ask(const json_t *params, const json_t **content,
                        struct planlatch_error *error) {
    struct planlatch_request request;
    struct fields fields = fields_open(params, "", error);
    struct planlatch_text subagent_id = fields_text(&fields, "subagentId");
    if (!fields.ok || !planlatch_request_decode(&request, params, error))
        return NULL;
    char id[PLANLATCH_ID_SIZE];
    if (!request.request_id.data) {
        if (!planlatch_id_generate(id, error))
            return NULL;
        request.request_id = planlatch_text_of(id);
    }
    *content = fields_get(&fields, "planContent");
    request.plan_content = (struct planlatch_text){0};
    json_t *record = planlatch_request_encode(&request);
    fields_put_text(record, "subagentId", subagent_id);
    return record;
}

static bool refuse_edit(const char *problem, struct planlatch_error *error) {
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "editedPlan %s", problem);
}

static bool check_edit(const struct planlatch_request *request, const struct inbox_answer *answer,
                       struct planlatch_error *error) {
    if (!answer->edited_plan.data)
        return true;
    if (!answer->response.approved)
        return refuse_edit("needs an approval", error);
    if (!request->can_edit)
        return refuse_edit("needs canEdit, and this plan's agent cannot take an edited plan",
                           error);
    if (planlatch_text_is_blank(answer->edited_plan))
        return refuse_edit("is empty", error);
    return true;
}

/* The feedback that the agent gets when there are comments. */
static json_t *compose_feedback(struct database *database, const struct item *item,
                                const struct inbox_answer *answer, struct planlatch_error *error) {
    json_auto_t *content = items_load_content(database, item, error);
    if (!content)
        return NULL;
    return comments_compose(answer->comments, planlatch_text_of_json(content),
                            answer->response.feedback, error);
}

bool plan_take_answer(struct database *database, struct item *item,
                      const struct inbox_answer *answer, struct planlatch_error *error) {
    struct planlatch_request request;
    struct planlatch_response response = answer->response;
    if (!planlatch_request_decode(&request, item->record, error) ||
        !planlatch_request_admit(&request, &response, error) ||
        !check_edit(&request, answer, error))
        return false;

    json_auto_t *composed = NULL;
    if (json_array_size(answer->comments)) {
        composed = compose_feedback(database, item, answer, error);
        if (!composed)
            return false;
        item_set_new(item, "comments", json_incref(answer->comments));
        item_set_new(item, "generalFeedback", planlatch_text_encode(response.feedback));
        response.feedback = planlatch_text_of_json(composed);
    }
    item_set_new(item, "response", planlatch_response_encode(&response));
    return true;
}

json_t *plan_result(const struct item *item, struct planlatch_text edit) {
    struct planlatch_result result;
    bool decoded = planlatch_result_decode(&result, item->record, NULL);
    assert(decoded); /* a record is checked when it is made or loaded */
    result.edited_plan = edit;
    return planlatch_result_encode(&result);
}

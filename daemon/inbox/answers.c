/* What a person or an agent then says of a plan. */
#include "life.h"

#include "comments.h"

static bool check_edit(const struct planlatch_plan *plan, struct planlatch_error *error) {
    const char *problem = !plan->edited_plan.data    ? NULL
                          : !plan->response.approved ? "needs an approval"
                          : !plan->request.can_edit  ? "needs canEdit, and this plan's agent "
                                                       "cannot take an edited plan"
                          : planlatch_text_is_blank(plan->edited_plan) ? "is empty"
                                                                       : NULL;
    return !problem ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "editedPlan %s", problem);
}

/* Writes the answer into the plan. *composed owns the feedback that comments become. */
static bool apply_answer(struct inbox *inbox, struct stored_plan *stored,
                         const struct inbox_answer *answer, json_t **composed,
                         struct planlatch_error *error) {
    struct planlatch_plan *plan = &stored->plan;
    plan->response = answer->response;
    if (!planlatch_request_admit(&plan->request, &plan->response, error))
        return false;
    if (json_array_size(answer->comments)) {
        if (!store_load_texts(inbox->store, stored, error))
            return false;
        *composed = comments_compose(answer->comments, plan->request.plan_content,
                                     answer->response.feedback, error);
        if (!*composed)
            return false;
        plan->comments = answer->comments;
        plan->general_feedback = answer->response.feedback;
        plan->response.feedback = planlatch_text_of_json(*composed);
    }
    plan->edited_plan = answer->edited_plan;
    plan->answered_by_name = answer->by_name;
    plan->answered_by_pid = answer->by_pid;
    return check_edit(plan, error);
}

bool inbox_respond(struct inbox *inbox, const struct inbox_answer *answer, int64_t now,
                   bool *success, json_t **record, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    json_auto_t *composed = NULL;
    const struct pending *pending = pending_find(&inbox->pending, answer->request_id);
    *success = pending && now < pending_due(pending);
    *record = NULL;
    if (!inbox_load_plan(inbox, answer->request_id, &stored, error))
        return false;
    if (!stored.found)
        return true;
    if (*success && !(apply_answer(inbox, &stored, answer, &composed, error) &&
                      inbox_end_plan(inbox, &stored, PLANLATCH_STATE_ANSWERED, NULL, now, error)))
        return false;
    if (!*success && pending && !inbox_end_overdue(inbox, &stored, now, error))
        return false;
    *record = planlatch_plan_encode_brief(&stored.plan);
    return true;
}

static bool is_open(const struct stored_plan *stored) {
    return stored->plan.state == PLANLATCH_STATE_PENDING ||
           stored->plan.state == PLANLATCH_STATE_ABANDONED;
}

/* Finds nothing where the caller may not touch the plan. */
static bool load_target(struct inbox *inbox, const struct inbox_target *target,
                        struct stored_plan *stored, struct planlatch_error *error) {
    if (target->request_id.data) {
        if (!inbox_load_plan(inbox, target->request_id, stored, error))
            return false;
        if (!inbox_may_touch(target->via, &stored->plan))
            stored_plan_deinit(stored);
        return true;
    }
    for (int via = (int)target->via; via <= PLANLATCH_VIA_AGENT && !is_open(stored); via++)
        if (!store_load_latest(inbox->store, via, target->agent, target->session_id, stored, error))
            return false;
    return true;
}

bool inbox_cancel(struct inbox *inbox, const struct inbox_target *target,
                  const struct planlatch_response *answered_elsewhere, int64_t now, bool *success,
                  struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!load_target(inbox, target, &stored, error))
        return false;
    *success = is_open(&stored);
    if (answered_elsewhere) {
        stored.plan.was_answered_elsewhere = true;
        stored.plan.answered_elsewhere = *answered_elsewhere;
    }
    return !*success || inbox_end_plan(inbox, &stored, PLANLATCH_STATE_CANCELLED, NULL, now, error);
}

bool inbox_confirm(struct inbox *inbox, const struct inbox_target *target, bool applied,
                   struct planlatch_text reason, bool *success, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    if (!load_target(inbox, target, &stored, error))
        return false;
    *success =
        stored.plan.state == PLANLATCH_STATE_ANSWERED && stored.plan.applied == PLANLATCH_ABSENT;
    if (!*success)
        return true;
    stored.plan.applied = planlatch_flag_of(applied);
    stored.plan.applied_reason = reason;
    if (!store_write(inbox->store, &stored, NULL, error))
        return false;
    inbox_announce(inbox, INBOX_UPDATED, &stored.plan);
    return true;
}

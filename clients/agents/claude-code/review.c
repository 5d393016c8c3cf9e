#include "review.h"

#include "clients/agents/kit/tell.h"
#include "decision.h"
#include "proto/fields.h"

bool review_init(struct review *review, const char *socket, const json_t *event,
                 struct planlatch_error *error) {
    *review = (struct review){
        .socket = socket,
        .event = event,
        .request = claude_request(fields_peek(json_object_get(event, "tool_input"), "plan")),
        .ledger = LEDGER_INIT,
    };
    review->request.session_id = fields_peek(event, "session_id");
    review->request.cwd = fields_peek(event, "cwd");
    review->request.model = fields_peek(event, "model");
    if (planlatch_text_is_blank(review->request.plan_content))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the event has no plan");
    return planlatch_id_generate(review->id, error);
}

void review_deinit(struct review *review) {
    file_contents_deinit(&review->revised);
    ledger_deinit(&review->ledger);
    polled_asking_deinit(&review->asking);
}

bool review_has_ledger(const struct review *review) {
    return review->ledger.path != NULL;
}

static bool claim_locked(struct review *review, struct planlatch_error *error) {
    struct ledger_entry entry = review->ledger.entry;
    struct planlatch_text shown = review->request.plan_content;
    bool open = entry.request_id.data && !entry.ended;
    bool same = entry.request_id.data && claude_same_plan(entry.plan, shown);
    bool ours = same && !entry.answered && (open || !entry.claimed);
    bool overtaken = open && entry.tool_use_id.data && (!entry.answered || entry.response.approved);
    if (ours)
        snprintf(review->id, sizeof review->id, "%s", entry.request_id.data);
    else if (overtaken)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "a newer plan has been proposed");
    else
        entry = (struct ledger_entry){.request_id = planlatch_text_of(review->id), .plan = shown};
    entry.claimed = true;
    return ledger_write(&review->ledger, &entry, error) &&
           (!entry.ended || planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, TELL_TOO_LATE));
}

bool review_claim(struct review *review, struct planlatch_error *error) {
    bool claimed = ledger_open(&review->ledger, review->event, true, error) &&
                   ledger_lock(&review->ledger, error) && claim_locked(review, error);
    ledger_unlock(&review->ledger);
    return claimed;
}

bool review_claim_if_hooked(struct review *review, struct planlatch_text tool_use_id,
                            struct planlatch_error *error) {
    struct ledger *ledger = &review->ledger;
    if (tool_use_id.data && ledger_open(ledger, review->event, false, NULL) &&
        ledger_lock(ledger, NULL) && planlatch_text_equal(ledger->entry.tool_use_id, tool_use_id)) {
        bool claimed = claim_locked(review, error);
        ledger_unlock(ledger);
        return claimed;
    }
    ledger_deinit(ledger);
    claude_offer_without_hooks(&review->request);
    return true;
}

bool review_ask(struct review *review, struct planlatch_error *error) {
    review->request.request_id = planlatch_text_of(review->id);
    return polled_asking_start(&review->asking, review->socket, &review->request,
                               polled_asking_agent_patience(review->request.plan_content), error);
}

bool review_lock_if_current(struct review *review) {
    const struct ledger_entry *entry = &review->ledger.entry;
    return ledger_lock(&review->ledger, NULL) && !entry->ended &&
           planlatch_text_is(entry->request_id, review->id);
}

/* Writes to the ledger what comes next for the plan. Gives why it could not, or NULL. */
static const char *record(struct review *review, struct ledger_entry next) {
    if (!review_has_ledger(review))
        return NULL;
    const char *failure = NULL;
    if (!review_lock_if_current(review)) {
        failure = TELL_TOO_LATE;
    } else {
        next.tool_use_id = review->ledger.entry.tool_use_id;
        next.claimed = true;
        if (!ledger_write(&review->ledger, &next, NULL))
            failure = "the hooks' private file could not be written";
    }
    ledger_unlock(&review->ledger);
    return failure;
}

/* Takes over the text, and asks about it. */
static void revise(struct review *review, struct file_contents *on_disk,
                   struct planlatch_error *error) {
    tell_confirm(review->socket, review->id, TELL_PLAN_CHANGED);
    char id[PLANLATCH_ID_SIZE];
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, TELL_PLAN_CHANGED);
    if (!on_disk->data || !planlatch_id_generate(id, error) ||
        record(review, (struct ledger_entry){.request_id = planlatch_text_of(id),
                                             .plan = file_text(on_disk)}))
        return;
    snprintf(review->id, sizeof review->id, "%s", id);
    file_contents_deinit(&review->revised);
    review->revised = *on_disk;
    *on_disk = (struct file_contents){0};
    review->request.plan_content = file_text(&review->revised);
    review_ask(review, error);
}

json_t *review_conclude(struct review *review, struct planlatch_error *error) {
    const struct planlatch_result *result = &review->asking.result;
    struct planlatch_text shown = review->request.plan_content;
    AUTO_CONTENTS struct file_contents on_disk = {0};
    if (claude_plan_file_changed(json_object_get(review->event, "tool_input"), result, shown,
                                 &on_disk)) {
        revise(review, &on_disk, error);
        return NULL;
    }
    /* PostToolUse carries out exit_only and the notes, so nothing is allowed unless it can. */
    const char *failure =
        record(review, (struct ledger_entry){.request_id = result->request_id,
                                             .plan = claude_approved_text(result, shown),
                                             .answered = true,
                                             .response = result->response});
    if (!failure)
        return claude_decision(result);
    tell_confirm(review->socket, review->id, failure);
    planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "%s", failure);
    return NULL;
}

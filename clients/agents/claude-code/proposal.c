#include "proposal.h"

#include "clients/agents/kit/tell.h"
#include "decision.h"
#include "notes.h"
#include "process.h"
#include "proto/fields.h"

#include <errno.h>
#include <planlatch/framing.h>

static struct planlatch_text input_of(const struct proposal *proposal, const char *name) {
    return fields_peek(json_object_get(proposal->event, "tool_input"), name);
}

bool proposal_init(struct proposal *proposal, const char *socket, const json_t *event,
                   struct planlatch_error *error) {
    *proposal = (struct proposal){.socket = socket, .event = event};
    if (planlatch_text_is_blank(input_of(proposal, "plan")))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the plan has no text");
    return planlatch_id_generate(proposal->id, error);
}

void proposal_deinit(struct proposal *proposal) {
    review_driver_free(TAKE(proposal->driver));
    ledger_deinit(&proposal->ledger);
}

struct planlatch_request proposal_request(const struct proposal *proposal) {
    return claude_request(input_of(proposal, "plan"));
}

json_t *proposal_encode(const struct proposal *proposal, const struct planlatch_request *request) {
    json_t *params = planlatch_request_encode(request);
    notes_add_origin(params, proposal->event);
    return params;
}

bool proposal_has_ledger(const struct proposal *proposal) {
    return proposal->ledger.path != NULL;
}

/* False if the ledger cannot be used. Otherwise the plan has the id that the ledger now has. */
static bool feed(struct proposal *proposal, struct ledger_event event, enum ledger_verdict *verdict,
                 struct planlatch_error *error) {
    struct ledger_order order;
    event.request_id = planlatch_text_of(proposal->id);
    bool stored = ledger_feed(&proposal->ledger, proposal->socket, event, &order, error);
    *verdict = order.verdict;
    const char *id = proposal->ledger.entry.request_id.data;
    if (stored && order.verdict == LEDGER_GO_ON && id != proposal->id)
        snprintf(proposal->id, sizeof proposal->id, "%s", id);
    return stored;
}

bool proposal_claim(struct proposal *proposal, struct planlatch_text tool_use_id,
                    struct planlatch_error *error) {
    struct ledger_event claim = {.kind = LEDGER_CLAIM,
                                 .new_id = planlatch_text_of(proposal->id),
                                 .tool_use_id = tool_use_id,
                                 .text = input_of(proposal, "plan")};
    enum ledger_verdict verdict;
    if (!feed(proposal, claim, &verdict, error))
        return false;
    return verdict == LEDGER_GO_ON ||
           planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "Claude does not wait for this plan");
}

/* Only hooks see the mode. A guess that is wrong grants nothing: Claude restores the mode itself.
 */
static void offer_prior_mode(const struct proposal *proposal, json_t *params) {
    if (!proposal_has_ledger(proposal) || json_object_get(params, "subagentId"))
        return;
    json_auto_t *notes = notes_read(proposal->event);
    const char *seen = fields_peek(notes, "mode").data;
    AUTO_FREE char *at_start = seen ? NULL : claude_starting_mode();
    claude_offer_mode(params, seen ? seen : at_start);
}

static bool keeps_mode(const struct proposal *proposal) {
    return fields_is_true(review_driver_result(proposal->driver), "keepMode");
}

json_t *proposal_decision(const struct proposal *proposal, const struct planlatch_result *result) {
    return claude_decision(result, keeps_mode(proposal));
}

void proposal_ask(struct proposal *proposal, struct review_setup setup,
                  const struct planlatch_request *request) {
    json_auto_t *params = proposal_encode(proposal, request);
    fields_put_new(params, "requestId", json_string(proposal->id));
    offer_prior_mode(proposal, params);
    setup.socket = proposal->socket;
    proposal->driver = review_driver_start(&setup, params);
}

/* Claude reads the plan file when it is approved, not when it asks. */
void proposal_read_text(struct proposal *proposal, const struct planlatch_result *result) {
    /* An edit replaces the file, unless it is the very text that Claude proposed. */
    bool replaces_file = result->edited_plan.data &&
                         !planlatch_text_equal(result->edited_plan, input_of(proposal, "plan"));
    const char *path = input_of(proposal, "planFilePath").data;
    AUTO_CONTENTS struct file_contents on_disk = {0};
    struct review_event event = {.kind = REVIEW_TEXT_IS_OURS};
    if (path && !replaces_file) {
        if (file_read(path, PLANLATCH_LINE_MAX, &on_disk, NULL))
            event = (struct review_event){.kind = REVIEW_TEXT, .text = file_text(&on_disk)};
        else if (errno != ENOENT) /* with no file, there is no other text for Claude to read */
            event.kind = REVIEW_TEXT;
    }
    review_driver_feed(proposal->driver, event);
}

void proposal_asked_again(struct proposal *proposal, struct planlatch_text text) {
    if (!proposal_has_ledger(proposal))
        return;
    struct ledger_event revision = {.kind = LEDGER_REVISE,
                                    .new_id = planlatch_text_of(review_driver_id(proposal->driver)),
                                    .text = text};
    /* If this cannot be stored, the answer brings the new id and text along. */
    enum ledger_verdict verdict;
    feed(proposal, revision, &verdict, NULL);
    if (verdict == LEDGER_TOO_LATE)
        review_driver_feed(proposal->driver, (struct review_event){.kind = REVIEW_MOVED_ON});
}

const char *proposal_record(struct proposal *proposal, const struct planlatch_result *result,
                            struct planlatch_text approved) {
    if (!proposal_has_ledger(proposal))
        return NULL;
    struct ledger_event answer = {.kind = LEDGER_ANSWER,
                                  .new_id = planlatch_text_of(review_driver_id(proposal->driver)),
                                  .text = approved,
                                  .response = &result->response,
                                  .keeps_mode = keeps_mode(proposal)};
    enum ledger_verdict verdict;
    bool stored = feed(proposal, answer, &verdict, NULL);
    if (verdict == LEDGER_TOO_LATE)
        return TELL_TOO_LATE;
    /* PostToolUse checks the text and carries out exit_only. A rejection needs no later hook. */
    if (!stored && result->response.approved)
        return "the hooks' private file could not be written";
    return NULL;
}

bool proposal_is_current(struct proposal *proposal) {
    enum ledger_verdict verdict;
    return feed(proposal, (struct ledger_event){.kind = LEDGER_LOOK}, &verdict, NULL) &&
           verdict == LEDGER_GO_ON;
}

bool proposal_was_applied(struct proposal *proposal) {
    const struct ledger_entry *entry = &proposal->ledger.entry;
    return !proposal_is_current(proposal) && entry->stage == LEDGER_APPLIED &&
           planlatch_text_is(entry->request_id, proposal->id);
}

void proposal_dismiss(struct proposal *proposal, const struct planlatch_response *answer) {
    enum ledger_verdict verdict;
    feed(proposal, (struct ledger_event){.kind = LEDGER_DISMISS, .response = answer}, &verdict,
         NULL);
}

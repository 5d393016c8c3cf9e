/* A turn's form has no choices. The draft's feedback is the reply, and its comments go with that.
 */
#include "kinds.h"

#include "proto/items/turn.h"

static json_t *parts_of(const json_t *record) {
    (void)record;
    return json_array();
}

static json_t *answer_of(const json_t *record, const json_t *form, const json_t *draft,
                         bool accepts) {
    (void)record, (void)form;
    if (!accepts)
        return json_pack("{sb}", "dismissed", true);
    json_t *reply = json_object_get(draft, "feedback"),
           *comments = json_object_get(draft, "comments");
    return json_pack("{so sO*}", "reply", reply ? json_incref(reply) : json_string(""), "comments",
                     json_array_size(comments) ? comments : NULL);
}

static const char *why_no_yes(const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    if (turn_outcome_of(record) == TURN_DIED || json_object_get(record, "goneAt"))
        return "Its agent has gone, so a reply would not arrive.";
    if (fields_is_true(ask, "canReply"))
        return NULL;
    const char *why = fields_peek(ask, "whyNoReply").data;
    return why ? why : "Its agent takes no reply from here.";
}

const struct form_kind turn_form = {
    .yes = "Reply",
    .no = "Dismiss",
    .no_with_words = "Dismiss",
    .command = "reply",
    .no_command = "dismiss",
    .accepted = VERDICT_WORDS("replied"),
    .refused = VERDICT_WORDS("dismissed"),
    .takes_notes = true,
    .needs_words = true,
    .answer_member = "answer",
    .words_member = "reply",
    .verdict_member = "dismissed",
    .verdict_is_negated = true,
    .parts = parts_of,
    .answer = answer_of,
    .why_no_yes = why_no_yes,
};

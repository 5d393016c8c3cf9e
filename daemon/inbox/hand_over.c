#include "hand_over.h"

#include "daemon/store/records/read_marks.h"
#include "kinds/kinds.h"
#include "proto/text.h"

/* Less than a record keeps of a prompt. */
#define PROMPT_BYTES_COMPARED 4096

bool hand_over_prepare(struct database *database, struct item *ended) {
    const struct kind_rules *rules = rules_of(item_kind(ended));
    if (!rules->is_history)
        return true;
    json_auto_t *saved = items_load_draft(database, item_id(ended));
    const json_t *draft = json_object_get(saved, "draft"), *marks = json_object_get(draft, "read");
    ended->is_dropped =
        !rules->is_history(ended->record) && json_object_size(draft) == (marks != NULL);
    /* A full disk may lose the marks, but must not keep the turn from ending. */
    if (marks)
        read_marks_save(database, ended, marks);
    return saved != NULL;
}

static struct planlatch_text start_of(struct planlatch_text text) {
    return text_cut(planlatch_text_trim(text), PROMPT_BYTES_COMPARED);
}

/* A reply that did not arrive becomes the draft. One that did may have comments for this turn. */
static void take_from_reply(struct item *item, struct item *previous, json_t **draft) {
    const json_t *record = previous->record, *answer = json_object_get(record, "answer");
    json_t *comments = json_object_get(answer, "comments");
    if (!json_is_false(json_object_get(record, "applied"))) {
        if (comments && planlatch_text_equal(start_of(item_text(item, "prompt")),
                                             start_of(fields_peek(answer, "reply"))))
            item_set_new(item, "commentedRequestId", planlatch_text_encode(item_id(previous)));
    } else if (!fields_is_true(record, "replyHandedOn")) {
        json_t *words = comments ? json_object_get(record, "generalFeedback")
                                 : json_object_get(answer, "reply");
        *draft = json_pack("{sO* sO*}", "feedback", words, "comments", comments);
        item_set_new(previous, "replyHandedOn", json_true());
    }
}

static bool take_draft(struct database *database, struct item *previous, json_t **draft) {
    json_auto_t *saved = items_load_draft(database, item_id(previous));
    if (json_object_size(json_object_get(saved, "draft")))
        *draft = json_incref(json_object_get(saved, "draft"));
    previous->is_dropped = true;
    return saved != NULL;
}

bool hand_over_take(struct database *database, struct item *item, struct item *previous,
                    json_t **draft) {
    const struct kind_rules *rules = rules_of(item_kind(item));
    if (!rules->is_history)
        return true;
    if (previous->record && rules->is_history(previous->record))
        take_from_reply(item, previous, draft);
    else if (previous->record && !take_draft(database, previous, draft))
        return false;
    json_auto_t *marks = read_marks_take(database, item);
    if (marks && !*draft)
        *draft = json_object();
    if (marks && !json_object_get(*draft, "read"))
        json_object_set(*draft, "read", marks);
    return true;
}

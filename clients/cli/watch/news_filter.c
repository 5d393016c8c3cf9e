#include "news_filter.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"

/* A session reports that it is idle before its turn's item comes, and `canReopen` promises one. */
static bool leaves_turn(const json_t *session) {
    return fields_is_true(session, "canReopen") || json_object_get(session, "turnRequestId");
}

/* A session is news when it starts to need a person, and not again until it has stopped. This takes
 * off a mark that is not to be told of. */
static enum news_weight weigh_session(struct news_filter *filter, json_t *session) {
    const char *ref = record_session_ref(session);
    bool is_marked = record_is_unseen(session) && filter->wants_marks;
    bool is_told_by_turn =
        is_marked && leaves_turn(session) && kind_passes(KIND_TURN, filter->kinds);
    if (!is_marked || is_told_by_turn)
        json_object_del(session, "unseen");
    if (!is_marked && !(record_waits_alone(session) && filter->kinds.among == KIND_ANY)) {
        json_object_del(filter->announced, ref);
        return NEWS_UNWANTED;
    }
    json_t *now =
        json_pack("[O? O?]", json_object_get(session, "state"), json_object_get(session, "since"));
    bool was_announced = json_equal(json_object_get(filter->announced, ref), now);
    json_object_set_new(filter->announced, ref, now);
    return was_announced || is_told_by_turn ? NEWS_UNWANTED : NEWS_WANTED;
}

static enum news_weight weigh_item(const struct news_filter *filter, const json_t *item,
                                   bool is_update) {
    if (!kind_passes(kind_of(item), filter->kinds))
        return NEWS_UNWANTED;
    if (record_state(item) != PLANLATCH_STATE_PENDING)
        return NEWS_WANTED;
    if (is_update) /* it was announced when it came */
        return NEWS_UNWANTED;
    if (record_group(item) == GROUP_FINISHED && !filter->wants_finished_turns)
        return NEWS_UNWANTED;
    return record_is_turn(item) && fields_is_true(json_object_get(item, "ask"), "quiet")
               ? NEWS_QUIET
               : NEWS_WANTED;
}

json_t *news_filter_weigh(struct news_filter *filter, const json_t *notification,
                          enum news_weight *weight) {
    json_t *copy = json_copy((json_t *)notification);
    json_t *record = json_copy(json_object_get(notification, "params"));
    fields_put_new(copy, "params", record);
    if (fields_is(copy, "method", "session.updated"))
        *weight = weigh_session(filter, record);
    else if (record_state(record))
        *weight = weigh_item(filter, record, fields_is(copy, "method", "item.updated"));
    else
        *weight = fields_is(copy, "method", "prompt.outcome") ? NEWS_WANTED : NEWS_UNWANTED;
    return copy;
}

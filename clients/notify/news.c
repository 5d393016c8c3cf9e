#include "news.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define PROJECT_COLUMNS 40
#define WORKTREE_COLUMNS 100

/* No item's id has a line break, so none can name a session or a prompt. */
static char *key_of(const json_t *record) {
    if (record_session_ref(record))
        return alloc_format("\n%s", record_session_ref(record));
    if (record_prompt_id(record))
        return alloc_format("\n%lld", (long long)record_prompt_id(record));
    return alloc_format("%s", record_id(record));
}

bool news_is_event(const json_t *record) {
    return record_prompt_id(record) || fields_is_true(record, "uncollected");
}

void news_dispatch(const struct news_listener *listener, const json_t *notification,
                   enum news_weight weight) {
    const json_t *record = json_object_get(notification, "params");
    const json_t *deleted = json_object_get(record, "requestIds");
    for (size_t i = 0; i < json_array_size(deleted); i++)
        listener->left(listener->context, json_string_value(json_array_get(deleted, i)));
    if (!record_session_ref(record) && !record_state(record) && !record_prompt_id(record))
        return;
    AUTO_FREE char *key = key_of(record);
    bool is_wanted = weight == NEWS_WANTED;
    bool needs_person = news_is_event(record) || record_waits_alone(record) ||
                        record_is_unseen(record) || record_state(record) == PLANLATCH_STATE_PENDING;
    if (is_wanted || !needs_person)
        listener->left(listener->context, key);
    if (is_wanted && needs_person) {
        json_auto_t *brief = record_without_texts(record);
        listener->arrived(listener->context, key, brief);
    }
}

static const char *what_waits(const json_t *record) {
    static const char *const items[KIND_COUNT] = {"Waiting", "Plan to review", "Question",
                                                  "Permission to give"};
    static const char *const turns[TURN_OUTCOME_COUNT] = {[TURN_UNKNOWN] = "Finished",
                                                          [TURN_FINISHED] = "Finished",
                                                          [TURN_FAILED] = "Failed",
                                                          [TURN_STOPPED] = "Stopped",
                                                          [TURN_DIED] = "Agent died"};
    if (news_is_event(record))
        return record_prompt_id(record) ? "Prompt ended" : "Reply did not arrive";
    if (record_is_turn(record) || record_is_unseen(record))
        return turns[turn_outcome_of(record)];
    return record_session_ref(record) ? "Waiting in its terminal" : items[kind_of(record)];
}

char *news_place(const json_t *record) {
    AUTO_FREE char *project = word_project(record);
    AUTO_FREE char *worktree = word_worktree(record);
    struct buffer place = {0};
    text_add_clipped(&place, project, PROJECT_COLUMNS);
    if (worktree) {
        buffer_add_string(&place, " (");
        text_add_clipped(&place, worktree, WORKTREE_COLUMNS);
        buffer_add_string(&place, ")");
    }
    return buffer_take(&place);
}

char *news_heading(const json_t *record) {
    if (!fields_peek(record, "cwd").length && !fields_peek(record, "repo").length)
        return alloc_format("%s", what_waits(record));
    AUTO_FREE char *place = news_place(record);
    return alloc_format("%s in %s", what_waits(record), place);
}

#include "news.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define NAME_COLUMNS 40

/* No item's id has a line break, so none can name a session or a prompt. */
static char *key_of(const json_t *record) {
    if (record_session_ref(record))
        return alloc_format("\n%s", record_session_ref(record));
    if (record_prompt_id(record))
        return alloc_format("\n%lld", (long long)record_prompt_id(record));
    return alloc_format("%s", record_id(record));
}

void news_dispatch(const struct news_listener *listener, const json_t *notification,
                   bool is_wanted) {
    const json_t *record = json_object_get(notification, "params");
    const json_t *deleted = json_object_get(record, "requestIds");
    for (size_t i = 0; i < json_array_size(deleted); i++)
        listener->left(listener->context, json_string_value(json_array_get(deleted, i)));
    if (!record_session_ref(record) && !record_state(record) && !record_prompt_id(record))
        return;
    AUTO_FREE char *key = key_of(record);
    bool needs_person = record_prompt_id(record) || record_waits_alone(record) ||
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
                                                  "Permission to give", "Turn"};
    if (record_prompt_id(record))
        return "Prompt ended";
    if (record_session_ref(record))
        return record_is_unseen(record) ? "Finished" : "Waiting in its terminal";
    return items[kind_of(record)];
}

char *news_heading(const json_t *record) {
    struct buffer heading = {0};
    buffer_add_string(&heading, what_waits(record));
    if (fields_peek(record, "cwd").length || fields_peek(record, "repo").length) {
        AUTO_FREE char *project = word_project(record);
        buffer_add_string(&heading, " in ");
        text_add_clipped(&heading, project, NAME_COLUMNS);
    }
    return buffer_take(&heading);
}

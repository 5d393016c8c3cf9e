#include "work.h"

#include "clients/base/daemon/record.h"
#include "clients/base/text/word_diff.h"
#include "clients/web/json/records.h"
#include "clients/web/json/work.h"
#include "items.h"
#include "proto/fields.h"

static json_t *get_named(struct daemon_client *daemon, const char *method, const json_t *record,
                         const char *id_member, struct planlatch_error *error) {
    json_t *id = json_object_get(record, id_member);
    return id ? daemon_client_call_new(daemon, method, json_pack("{sO}", "requestId", id), error)
              : NULL;
}

json_t *api_work(struct daemon_client *daemon, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = api_get_shown(daemon, params, error);
    if (!record)
        return NULL;
    bool has_diff = record_state(record) == PLANLATCH_STATE_PENDING &&
                    json_object_get(json_object_get(record, "work"), "digest");
    struct planlatch_error of_diff = {0}, of_earlier = {0};
    json_auto_t *work =
        has_diff ? get_named(daemon, "work.get", record, "requestId", &of_diff) : NULL;
    json_auto_t *earlier = get_named(daemon, "item.get", record, "commentedRequestId", &of_earlier);
    if (of_diff.code == PLANLATCH_ERROR_UNREACHABLE ||
        of_earlier.code == PLANLATCH_ERROR_UNREACHABLE) {
        planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon does not answer");
        return NULL;
    }
    json_t *json = work_json(record, work, fields_is_true(params, "ofTurn"),
                             json_object_get(json_object_get(earlier, "answer"), "comments"));
    fields_put_new(json, "version", work_version_json(record));
    fields_put_new(json, "partial", json_boolean(fields_is_true(work, "partial")));
    if (of_diff.code)
        fields_put_new(json, "problem", safe_block_json(planlatch_text_of(of_diff.message)));
    return json;
}

json_t *api_shown_comments(struct daemon_client *daemon, json_t *params,
                           struct planlatch_error *error) {
    (void)daemon, (void)error;
    return json_pack("{so}", "comments", comments_json(json_object_get(params, "comments")));
}

json_t *api_changed_words(struct daemon_client *daemon, json_t *params,
                          struct planlatch_error *error) {
    (void)daemon, (void)error;
    json_t *all = json_array(), *pair;
    size_t i;
    json_array_foreach (json_object_get(params, "pairs"), i, pair) {
        const char *line = json_string_value(json_array_get(pair, 0)),
                   *other = json_string_value(json_array_get(pair, 1));
        json_t *pieces = line && other ? word_diff_pieces(line, other) : NULL;
        json_array_append_new(all, pieces ? pieces : json_null());
    }
    return json_pack("{so}", "pieces", all);
}

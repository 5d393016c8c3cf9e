#include "records.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/base/services/page_address.h"
#include "clients/view/detail.h"
#include "clients/view/form/form.h"
#include "clients/view/form/moved_comments.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "clients/view/work/work_view.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"

#include <string.h>

#define LABEL_COLUMNS 200
#define SESSION_NAME_BYTES 256

static const char *const tone_names[] = {
    [TONE_PLAIN] = "plain",   [TONE_FAINT] = "faint", [TONE_STRONG] = "strong",
    [TONE_ACCENT] = "accent", [TONE_GOOD] = "good",   [TONE_WARNING] = "warning",
    [TONE_BAD] = "bad",
};

static const char *const group_names[] = {
    [GROUP_BLOCKING] = "waiting", [GROUP_FAILED] = "failed", [GROUP_FINISHED] = "finished"};

static json_t *take_string(char *string) {
    json_t *json = json_string(string);
    free(string);
    return json;
}

json_t *safe_block_json(struct planlatch_text text) {
    return take_string(safe_block(text));
}

json_t *safe_line_json(struct planlatch_text text) {
    return take_string(safe_line(text));
}

static json_t *label_of(struct planlatch_text text) {
    /* The page leaves out an empty label, where a table needs the dash. */
    if (!text.length)
        return json_string("");
    AUTO_FREE char *safe = word_or_dash(text);
    struct buffer label = {0};
    text_add_clipped(&label, safe, LABEL_COLUMNS);
    return take_string(buffer_take(&label));
}

/* The same for a session and for its items, its subagents' included. */
static json_t *session_key(const json_t *record) {
    json_auto_t *parts = json_object();
    struct fields fields = fields_open(record, "", NULL);
    fields_copy_texts(&fields, (const char *const[]){"via", "agent", "host", "sessionId", NULL},
                      parts);
    return digest_of(parts, planlatch_text_of(""));
}

/* Of any record. */
static void put_origin(json_t *json, const json_t *record) {
    bool has_project = fields_peek(record, "cwd").length || fields_peek(record, "repo").length;
    AUTO_FREE char *project = has_project ? word_project(record) : NULL;
    fields_put_new(json, "project", label_of(planlatch_text_of(project)));
    for (const char *const *name = (const char *[]){"agent", "host", "instance", NULL}; *name;
         name++)
        fields_put_new(json, *name, label_of(fields_peek(record, *name)));
    AUTO_FREE char *worktree = word_worktree(record);
    fields_put_new(json, "worktree", label_of(planlatch_text_of(worktree)));
    AUTO_FREE char *parent = word_project_parent(record);
    fields_put_new(json, "parent", label_of(planlatch_text_of(parent)));
    fields_put_new(json, "sessionKey", session_key(record));
    fields_put_new(json, "createdAt", json_integer(record_created_at(record)));
    fields_put_new(json, "canJump", json_boolean(pane_of(record, &(struct pane){0})));
}

static void put_conversation(json_t *json, const json_t *record) {
    struct buffer name = {0};
    page_add_conversation(&name, record);
    if (name.length)
        fields_put_new(json, "conversation", take_string(buffer_take(&name)));
}

static json_t *title_of(const json_t *record) {
    struct planlatch_text title = {0}, summary = planlatch_text_trim(word_title(record));
    planlatch_text_next_line(&summary, &title);
    /* All of a command's white space counts. */
    return label_of(kind_of(record) == KIND_PERMISSION ? word_title(record) : title);
}

static json_t *trimmed_block(const json_t *record, const char *name) {
    return safe_block_json(planlatch_text_trim(fields_peek(record, name)));
}

/* All revisions of a session share one address, which has every part of the session's key. */
static json_t *address_of(const json_t *record) {
    struct planlatch_text key[] = {fields_peek(record, "agent"), fields_peek(record, "sessionId"),
                                   fields_peek(record, "host"), fields_peek(record, "subagentId")};
    size_t count = 0, bytes = 0;
    for (size_t i = 0; i < COUNT_OF(key); i++) {
        bytes += key[i].length;
        if (key[i].length)
            count = i + 1;
    }
    struct buffer address = {0};
    buffer_add_string(&address, "#");
    bool is_plan = kind_of(record) == KIND_PLAN;
    if (is_plan && fields_peek(record, "sessionId").length && bytes <= SESSION_NAME_BYTES) {
        buffer_add_string(&address, "/session");
        page_add_segment(&address, fields_peek(record, "via"));
        for (size_t i = 0; i < count; i++)
            page_add_segment(&address, key[i]);
    } else {
        page_add_item(&address, record);
    }
    return take_string(buffer_take(&address));
}

static void put_turn_in_row(json_t *row, const json_t *record) {
    fields_put_new(row, "kind", json_string(kind_name(KIND_TURN)));
    fields_put_new(row, "quiet",
                   json_boolean(fields_is_true(json_object_get(record, "ask"), "quiet")));
    put_conversation(row, record);
    fields_put_new(row, "size", take_string(work_view_size(record)));
    /* A turn may be deleted as it ends, and then only its row tells how. */
    AUTO_FREE char *ending = word_ending(record);
    fields_put_new(row, "ending", label_of(planlatch_text_of(ending)));
}

json_t *row_json(const json_t *record) {
    if (!record_state(record) || !*record_id(record))
        return NULL;
    json_t *row = json_pack("{ss ss so so sI sb ss ss}", "requestId", record_id(record), "kind",
                            word_kind(record), "address", address_of(record), "title",
                            title_of(record), "revision", fields_peek_integer(record, "revision"),
                            "pending", record_state(record) == PLANLATCH_STATE_PENDING, "state",
                            word_state(record), "tone", tone_names[word_state_tone(record)]);
    fields_put_text(row, "digest", fields_peek(record, "digest"));
    fields_put_new(row, "group", json_string(group_names[record_group(record)]));
    fields_put_new(row, "canJoin", json_boolean(record_asks_same(record, record)));
    put_origin(row, record);
    if (record_is_turn(record))
        put_turn_in_row(row, record);
    return row;
}

json_t *comments_json(const json_t *raw) {
    json_t *comments = json_array();
    for (size_t i = 0; i < json_array_size(raw); i++) {
        struct comment comment = comment_of(json_array_get(raw, i));
        AUTO_FREE char *safe = safe_block(comment.text);
        comment.text = planlatch_text_of(safe);
        json_t *json = comment_encode(&comment);
        json_object_update_missing(json, json_array_get(raw, i));
        if (comment.path.length) {
            fields_put_new(json, "shownPath", safe_line_json(comment.path));
            fields_put_new(json, "shownQuote", safe_block_json(comment.quote));
        }
        json_array_append_new(comments, json);
    }
    return comments;
}

json_t *work_version_json(const json_t *record) {
    const json_t *work = json_object_get(record, "work");
    if (!work)
        return NULL;
    json_t *digest = json_object_get(work, "digest");
    return digest ? json_incref(digest)
                  : json_string(fields_is_true(work, "pending") ? "pending" : "no diff");
}

static json_t *answer_of(const json_t *record) {
    json_auto_t *sent = draft_sent_on_final_text(record);
    return json_pack("{so so sb so*}", "feedback", safe_block_json(fields_peek(sent, "feedback")),
                     "comments", comments_json(json_object_get(sent, "comments")), "edited",
                     json_object_get(record, "editedPlan") != NULL, "raw", form_draft_sent(record));
}

static void put_form(json_t *json, const json_t *record) {
    json_auto_t *sent = form_draft_sent(record);
    fields_put_new(json, "form", form_of(record, sent));
    if (!form_kind_of(record)->has_detail)
        return;
    fields_put_new(json, "tool", label_of(fields_peek(json_object_get(record, "ask"), "tool")));
    fields_put_new(json, "detail", detail_lines(record));
}

static void put_turn_in_item(json_t *item, const json_t *record) {
    json_t *ask = json_object_get(record, "ask");
    fields_put_new(item, "error", trimmed_block(ask, "error"));
    fields_put_new(item, "work", work_version_json(record));
    fields_put_new(item, "expectsWork",
                   json_boolean(fields_is_true(json_object_get(record, "work"), "pending") ||
                                json_array_size(json_object_get(record, "files")) ||
                                json_object_get(record, "planRequestId")));
    fields_put_text(item, "planRequestId", fields_peek(record, "planRequestId"));
    fields_put_new(item, "canResume", json_boolean(start_can_resume(record)));
    fields_put_new(item, "retryAt", json_integer(fields_peek_time(ask, "retryAt")));
}

/* Without when a limit lifts. The page words that itself, since a phone may be in another zone. */
static json_t *notice_of(const json_t *record) {
    json_auto_t *timeless = json_copy((json_t *)record);
    fields_put_new(timeless, "ask", json_copy(json_object_get(record, "ask")));
    json_object_del(json_object_get(timeless, "ask"), "retryAt");
    return take_string(word_notice(timeless));
}

json_t *item_json(const json_t *record) {
    json_t *json = row_json(record);
    if (!json)
        return NULL;
    fields_put_new(json, "summary", trimmed_block(record, "summary"));
    fields_put_new(json, "prompt", trimmed_block(record, "prompt"));
    fields_put_new(json, "shortId", take_string(word_short_id(fields_peek(record, "requestId"))));
    fields_put_new(json, "cwd", safe_line_json(fields_peek(record, "cwd")));
    fields_put_new(json, "model", label_of(fields_peek(record, "model")));
    fields_put_new(json, "viaAgentSocket", json_boolean(record_is_sandboxed(record)));
    fields_put_new(json, "notice", notice_of(record));
    fields_put_new(json, "canHandBack", json_boolean(fields_is_true(record, "canHandBack")));
    fields_put_new(json, "canEdit", json_boolean(fields_is_true(record, "canEdit")));
    fields_put_new(json, "ending", take_string(word_ending(record)));
    fields_put_new(json, "endedAt", json_integer(record_ended_at(record)));
    fields_put_new(json, "answer", answer_of(record));
    put_form(json, record);
    if (record_is_turn(record))
        put_turn_in_item(json, record);
    return json;
}

json_t *session_json(const json_t *record) {
    json_t *json = json_pack(
        "{ss sO so ss ss si sb sb sb so so}", "ref", record_session_ref(record), "since",
        json_object_get(record, "since"), "title", title_of(record), "state", word_state(record),
        "tone", tone_names[word_state_tone(record)], "need", record_session_need(record), "ended",
        session_state_of(record) == SESSION_ENDED, "waitsAlone", record_waits_alone(record),
        "unseen", record_is_unseen(record), "message", trimmed_block(record, "message"), "prompt",
        trimmed_block(record, "prompt"));
    json_object_update_new(
        json, json_pack("{so so sI sb sb sO*}", "shortId", label_of(fields_peek(record, "id")),
                        "activity", label_of(fields_peek(record, "activity")), "activeAt",
                        (json_int_t)fields_peek_time(record, "activeAt"), "canStop",
                        record_can_stop(record), "canReopen", record_can_reopen(record), "turnId",
                        json_object_get(record, "turnId")));
    fields_put_new(json, "hasTurn", json_boolean(json_object_get(record, "turnRequestId")));
    put_conversation(json, record);
    put_origin(json, record);
    return json;
}

json_t *blocked_prompt_json(const json_t *record, json_int_t seen_id) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL))
        return NULL;
    json_int_t id = record_prompt_id(record);
    json_t *json =
        json_pack("{sI sb ss ss so so so sO*}", "id", id, "unseen", id > seen_id, "outcome",
                  word_outcome(&report.outcome), "fate", word_prompt_fate(&report.outcome),
                  "reason", safe_block_json(word_outcome_reason(&report)), "hook",
                  label_of(fields_peek(record, "hook")), "prompt", trimmed_block(record, "prompt"),
                  "raw", json_object_get(record, "prompt"));
    fields_put_new(json, "keeping", take_string(word_prompt_keeping(record)));
    fields_put_new(json, "cut", json_boolean(fields_is_true(record, "cut")));
    fields_put_new(json, "session", label_of(fields_peek(record, "sessionId")));
    if (!planlatch_text_equal(fields_peek(record, "detail"), word_outcome_reason(&report)))
        fields_put_new(json, "detail", trimmed_block(record, "detail"));
    put_origin(json, record);
    return json;
}

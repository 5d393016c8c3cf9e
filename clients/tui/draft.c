#include "draft.h"

#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"

#include <string.h>

#define SAVE_DELAY_MS 150
#define RETRY_DELAY_MS 5000

static json_t *comments_of(struct draft *draft) {
    if (!json_object_get(draft->body, "comments"))
        json_object_set_new(draft->body, "comments", json_array());
    return json_object_get(draft->body, "comments");
}

static void adopt(struct draft *draft, const json_t *saved) {
    json_incref(draft->typed_comment);
    json_decref(draft->body);
    draft->body = json_incref(json_object_get(saved, "draft"));
    if (!draft->typed_comment)
        return;
    /* The comment that is being typed stays the same object, whatever else has changed. */
    json_t *comments = comments_of(draft);
    size_t i = 0;
    while (i < json_array_size(comments) &&
           !json_equal(json_array_get(comments, i), draft->typed_comment))
        i++;
    json_array_remove(comments, i);
    json_array_insert_new(comments, i, draft->typed_comment);
}

void draft_refresh(struct draft *draft, struct feed *feed) {
    if (draft->save_at != DEADLINE_NEVER)
        return; /* saving will merge */
    json_auto_t *saved =
        feed_call(feed, "draft.get", json_pack("{ss}", "requestId", draft->request_id), NULL);
    json_int_t version = json_integer_value(json_object_get(saved, "version"));
    if (saved && version != draft->version) {
        adopt(draft, saved);
        draft->version = version;
    }
}

struct draft *drafts_get(struct draft **drafts, struct feed *feed, const char *request_id) {
    while (*drafts && strcmp((*drafts)->request_id, request_id) != 0)
        drafts = &(*drafts)->next;
    if (!*drafts) {
        *drafts = alloc_zeroed(1, sizeof **drafts);
        **drafts = (struct draft){.request_id = alloc_format("%s", request_id),
                                  .body = json_object(),
                                  .save_at = DEADLINE_NEVER};
    }
    draft_refresh(*drafts, feed);
    return *drafts;
}

static void save(struct draft *draft, struct feed *feed) {
    json_auto_t *saved = feed_call(feed, "draft.save",
                                   json_pack("{ss sI sO}", "requestId", draft->request_id,
                                             "baseVersion", draft->version, "draft", draft->body),
                                   NULL);
    draft->save_at = saved ? DEADLINE_NEVER : deadline_in(RETRY_DELAY_MS);
    if (!saved)
        return;
    json_int_t version = json_integer_value(json_object_get(saved, "version"));
    if (version != draft->version + 1)
        adopt(draft, saved);
    draft->version = version;
}

int64_t drafts_save(struct draft *drafts, struct feed *feed, bool all) {
    int64_t next = DEADLINE_NEVER;
    for (struct draft *draft = drafts; draft; draft = draft->next) {
        if (draft->save_at != DEADLINE_NEVER && (all || deadline_left(draft->save_at) == 0))
            save(draft, feed);
        next = draft->save_at < next ? draft->save_at : next;
    }
    return next;
}

void drafts_free(struct draft *drafts) {
    while (drafts) {
        AUTO_FREE struct draft *draft = drafts;
        drafts = draft->next;
        if (draft->save_at != DEADLINE_NEVER && !draft_is_empty(draft)) {
            AUTO_FREE char *text = draft_text(draft);
            AUTO_FREE char *safe = safe_block(planlatch_text_of(text));
            fprintf(stderr, "The daemon could not save your draft for %s. Here it is:\n\n%s",
                    draft->request_id, safe);
        }
        json_decref(draft->body);
        free(draft->request_id);
    }
}

void draft_changed(struct draft *draft) {
    if (draft->save_at == DEADLINE_NEVER)
        draft->save_at = deadline_in(SAVE_DELAY_MS);
}

void draft_replace(struct draft *draft, json_t *body) {
    json_decref(draft->body);
    draft->body = body;
    draft->typed_comment = NULL;
    draft_changed(draft);
}

void draft_set_text(struct draft *draft, const char *member, struct planlatch_text text) {
    if (text.length)
        fields_put_text(draft->body, member, text);
    else
        json_object_del(draft->body, member);
    draft_changed(draft);
}

json_t *draft_add_comment(struct draft *draft, int start_line, int end_line) {
    json_t *comment =
        json_pack("{si si ss}", "startLine", start_line, "endLine", end_line, "text", "");
    json_array_append_new(comments_of(draft), comment);
    return comment;
}

void draft_remove_comment(struct draft *draft, const json_t *comment) {
    json_t *comments = comments_of(draft);
    for (size_t i = 0; i < json_array_size(comments); i++)
        if (json_array_get(comments, i) == comment)
            json_array_remove(comments, i);
    draft_changed(draft);
}

void draft_keep_only_edit(struct draft *draft) {
    draft_replace(draft,
                  json_pack("{sO*}", "editedPlan", json_object_get(draft->body, "editedPlan")));
}

bool draft_has_words(const struct draft *draft) {
    return json_array_size(json_object_get(draft->body, "comments")) ||
           json_object_get(draft->body, "feedback");
}

bool draft_is_empty(const struct draft *draft) {
    return !draft_has_words(draft) && !json_object_get(draft->body, "editedPlan");
}

static void add_section(struct buffer *out, const char *heading, struct planlatch_text text) {
    if (!text.length)
        return;
    buffer_add_string(out, heading);
    buffer_add(out, text);
    buffer_add_string(out, "\n\n");
}

char *draft_text(const struct draft *draft) {
    struct buffer out = {0};
    add_section(&out, "", fields_peek(draft->body, "feedback"));
    size_t i;
    const json_t *comment;
    json_array_foreach (json_object_get(draft->body, "comments"), i, comment) {
        AUTO_FREE char *lines = word_comment_lines(comment);
        AUTO_FREE char *heading = alloc_format("On %s: ", lines);
        add_section(&out, heading, fields_peek(comment, "text"));
    }
    add_section(&out, "Edited plan:\n", fields_peek(draft->body, "editedPlan"));
    return buffer_take(&out);
}

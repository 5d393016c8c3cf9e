/* Saving a review in progress: {feedback?, comments?, editedPlan?, choice?, texts?, read?}. */
#include "daemon/inbox/inbox.h"
#include "daemon/inbox/transitions.h"

#include "merge.h"
#include "proto/items/comment.h"
#include "proto/items/digest.h"

#define WRITERS_MAX 256
#define WRITER_BYTES_MAX 64

/* What is typed into a form's other fields, by their names. NULL if there is nothing. */
static json_t *decode_texts(struct fields *draft) {
    json_t *given = fields_object(draft, "texts"), *text;
    json_auto_t *texts = json_object();
    const char *name;
    json_object_foreach (given, name, text) {
        if (!json_is_string(text))
            fields_fail(draft, "texts", "must hold only strings");
        if (json_string_length(text))
            json_object_set(texts, name, text);
    }
    return json_object_size(texts) ? TAKE(texts) : NULL;
}

/* A checked copy, without the parts that are empty. An emptied edit stays: it is not the agent's
 * text. */
static json_t *decode_draft(const json_t *json, const char *name, struct planlatch_error *error) {
    struct fields fields = fields_open(json, name, error);
    fields_allow_only(&fields, (const char *[]){"feedback", "comments", "editedPlan", "choice",
                                                "texts", "read", NULL});
    json_auto_t *draft = json_object();
    for (const char *const *text = (const char *[]){"feedback", "choice", NULL}; *text; text++)
        if (fields_text(&fields, *text).length)
            json_object_set(draft, *text, fields_get(&fields, *text));
    fields_copy_texts(&fields, (const char *[]){"editedPlan", NULL}, draft);
    fields_put_new(draft, "texts", decode_texts(&fields));
    if (json_object_size(fields_object(&fields, "read")))
        json_object_set(draft, "read", fields_get(&fields, "read"));
    json_t *comments = fields_array(&fields, "comments");
    if (json_array_size(comments))
        json_object_set(draft, "comments", comments);
    if (!fields.ok || !comments_check(comments, COMMENTS_ANYWHERE, error))
        return NULL;
    return TAKE(draft);
}

/* The stored, displaced or new edit that has a hash. If there is none, it gives the hash itself,
 * which differs from every edit. */
static json_t *edit_with_hash(const json_t *saved, const json_t *after, json_t *hash) {
    json_auto_t *edits =
        json_pack("[O*]", json_object_get(json_object_get(saved, "draft"), "editedPlan"));
    json_array_extend(edits, json_object_get(saved, "displacedEdits"));
    json_array_append(edits, json_object_get(after, "editedPlan"));
    size_t i;
    json_t *edit;
    json_array_foreach (edits, i, edit) {
        json_auto_t *own = digest_sha256(planlatch_text_of_json(edit));
        if (json_equal(own, hash))
            return edit;
    }
    return hash;
}

/* A line has no room for a large edit twice, so a base may name its edit by a hash. */
static json_t *decode_base(const json_t *json, const json_t *saved, const json_t *after,
                           struct planlatch_error *error) {
    json_t *hash = json_object_get(json, "editedPlanSha256");
    if (!json_is_string(hash))
        return decode_draft(json, "base", error);
    json_auto_t *base = json_copy((json_t *)json);
    json_object_del(base, "editedPlanSha256");
    json_object_set(base, "editedPlan", edit_with_hash(saved, after, hash));
    return decode_draft(base, "base", error);
}

/* The last serial of each writer, with the one that wrote longest ago first. */
static json_t *next_serials(const json_t *saved, struct planlatch_text writer, int64_t serial) {
    json_t *serials = json_copy(json_object_get(saved, "serials"));
    if (!writer.length)
        return serials;
    serials = serials ? serials : json_object();
    json_object_deln(serials, writer.data, writer.length);
    json_object_setn_new(serials, writer.data, writer.length, json_integer(serial));
    void *oldest = json_object_iter(serials);
    if (json_object_size(serials) > WRITERS_MAX)
        json_object_deln(serials, json_object_iter_key(oldest), json_object_iter_key_len(oldest));
    return serials;
}

static json_t *next_version(const json_t *saved, int64_t base_version, struct fields *params) {
    const json_t *given_base = fields_get(params, "base");
    json_auto_t *after = decode_draft(fields_get(params, "draft"), "draft", params->error);
    json_auto_t *base =
        after && given_base ? decode_base(given_base, saved, after, params->error) : NULL;
    if (!after || (given_base && !base))
        return NULL;
    const json_t *stored = json_object_get(saved, "draft");
    json_int_t version = fields_peek_integer(saved, "version");
    bool is_current = base_version == version;

    /* A stale save cannot drop the displaced edits: it may not have seen them all. */
    json_auto_t *displaced = json_array();
    if (!is_current || !fields_boolean(params, "dropDisplaced"))
        json_array_extend(displaced, json_object_get(saved, "displacedEdits"));
    struct draft_change change = {!base && is_current ? stored : base, after};
    json_t *draft = merge_change(stored, change, displaced, params->error);
    if (!draft)
        return NULL;
    return json_pack("{sO sI so sO*}", "requestId", json_object_get(saved, "requestId"), "version",
                     version + 1, "draft", draft, "displacedEdits",
                     json_array_size(displaced) ? displaced : NULL);
}

json_t *inbox_save_draft(struct inbox *inbox, const struct inbox_call *call) {
    struct fields *params = call->params;
    fields_require(params, "baseVersion");
    struct planlatch_text id = inbox_read_shown(params), writer = fields_text(params, "writer");
    int64_t base_version = fields_integer(params, "baseVersion", 0, INT64_MAX);
    int64_t serial = fields_integer(params, "serial", 1, INT64_MAX);
    fields_flag(params, "dropDisplaced");
    if (writer.length)
        fields_require(params, "serial");
    if (writer.length > WRITER_BYTES_MAX)
        fields_fail(params, "writer", "is longer than 64 bytes");
    AUTO_ITEM struct item item = {0};
    if (!params->ok || !items_require(inbox->database, id, KIND_ANY, &item) ||
        !inbox_check_shown(&item, params))
        return NULL;

    json_auto_t *saved = items_load_draft(inbox->database, id);
    const json_t *last =
        json_object_getn(json_object_get(saved, "serials"), writer.data, writer.length);
    if (!saved || (writer.length && serial <= json_integer_value(last))) /* a repeat */
        return TAKE(saved);
    json_auto_t *next = next_version(saved, base_version, params);
    if (!next)
        return NULL;
    fields_put_new(next, "serials", next_serials(saved, writer, serial));
    if (!items_save_draft(inbox->database, item.seq, next))
        return NULL;
    json_auto_t *notice = json_pack("{sO sO}", "requestId", json_object_get(next, "requestId"),
                                    "version", json_object_get(next, "version"));
    inbox_announce_json(inbox, INBOX_DRAFT_SAVED, item_kind(&item), notice);
    return TAKE(next);
}

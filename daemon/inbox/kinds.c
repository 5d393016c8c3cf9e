#include "kinds.h"

#include "proto/support/alloc.h"

#define IMPORTED_BYTES_MAX 2048

const struct kind_rules *rules_of(enum kind kind) {
    static const struct kind_rules *const rules[KIND_COUNT] = {
        [KIND_PLAN] = &plan_rules,
        [KIND_QUESTION] = &question_rules,
        [KIND_PERMISSION] = &permission_rules,
    };
    return rules[kind];
}

static int spend_bytes(const char *bytes, size_t count, void *left) {
    (void)bytes;
    return __builtin_sub_overflow(*(size_t *)left, count, (size_t *)left) ? -1 : 0;
}

static bool is_larger(const json_t *json, size_t bytes) {
    return json_dump_callback(json, spend_bytes, &bytes, JSON_COMPACT) < 0;
}

/* It is kept as it came, for its importer to find again. */
static void copy_imported(struct fields *params, json_t *record) {
    json_t *given = fields_object(params, "imported");
    if (!given || !params->ok)
        return;
    struct fields inner = fields_open(given, "imported", params->error);
    fields_words(&inner, "machine");
    fields_time(&inner, "createdAt");
    params->ok = inner.ok;
    if (is_larger(given, IMPORTED_BYTES_MAX))
        fields_fail(params, "imported", "is larger than 2 KiB");
    json_object_set(record, "imported", given);
}

json_t *kinds_created_at(const json_t *record, struct moment now) {
    struct fields imported = fields_open(json_object_get(record, "imported"), "", NULL);
    int64_t at_home = imported.ok ? fields_time(&imported, "createdAt") : 0;
    return planlatch_time_encode(at_home > 0 && at_home < now.wall ? at_home : now.wall);
}

void kinds_copy_origin(struct fields *params, json_t *record) {
    static const char *const names[] = {"agent", "sessionId", "subagentId", "cwd",    "host",
                                        "model", "repo",      "branch",     "prompt", NULL};
    static const char *const of_terminal[] = {"tmuxSocket", "tmuxPane", NULL};
    fields_copy_texts(params, names, record);
    copy_imported(params, record);
    const json_t *given = fields_object(params, "terminal");
    if (!given || !params->ok)
        return;
    struct fields inner = fields_open(given, "terminal", params->error);
    json_auto_t *terminal = json_object();
    fields_copy_texts(&inner, of_terminal, terminal);
    params->ok = inner.ok;
    if (json_object_size(terminal))
        json_object_set(record, "terminal", terminal);
}

json_t *kinds_decode_ask(enum kind kind, const json_t *params, const json_t **content,
                         struct planlatch_error *error) {
    struct fields fields = fields_open(params, "", error);
    struct planlatch_text id = fields_request_id(&fields);
    int64_t timeout_ms = fields_timeout(&fields);
    bool can_hand_back = fields_flag(&fields, "canHandBack") == PLANLATCH_TRUE;
    json_auto_t *record = fields.ok ? rules_of(kind)->decode_ask(&fields, content) : NULL;
    if (!record)
        return NULL;
    kinds_copy_origin(&fields, record);
    fields_copy_texts(&fields, (const char *[]){"notice", NULL}, record);
    char made_id[PLANLATCH_ID_SIZE];
    if (!fields.ok || (!id.data && !planlatch_id_generate(made_id, error)))
        return NULL;
    fields_put_text(record, "requestId", id.data ? id : planlatch_text_of(made_id));
    fields_put_new(record, "kind", json_string(kind_name(kind)));
    fields_put_new(record, "timeoutMs", timeout_ms ? json_integer(timeout_ms) : NULL);
    fields_put_new(record, "canHandBack", can_hand_back ? json_true() : NULL);
    return TAKE(record);
}

struct fields kinds_open_ask(struct fields *params) {
    struct fields ask = fields_open(fields_get(params, "ask"), "ask", params->error);
    if (ask.ok && is_larger(ask.object, ASK_BYTES_MAX))
        ask.ok = planlatch_fail(params->error, PLANLATCH_ERROR_TOO_LARGE,
                                "ask is larger than %zu MiB", ASK_BYTES_MAX >> 20);
    return ask;
}

bool kinds_has_option(const json_t *options, const char *name, struct planlatch_text value) {
    for (size_t i = 0; i < json_array_size(options); i++)
        if (planlatch_text_equal(fields_peek(json_array_get(options, i), name), value))
            return true;
    return false;
}

void kinds_copy_options(struct fields *holder, const char *const *names, size_t required,
                        size_t count_max, json_t *into) {
    const json_t *given = fields_array(holder, "options");
    if (holder->ok && json_array_size(given) > count_max)
        holder->ok = planlatch_fail(holder->error, PLANLATCH_ERROR_TOO_LARGE,
                                    "%s has more than %zu options", holder->path, count_max);
    json_t *options = given ? json_array() : NULL;
    fields_put_new(into, "options", options);
    for (size_t i = 0; holder->ok && i < json_array_size(given); i++) {
        AUTO_FREE char *path = alloc_format("%s.options[%zu]", holder->path, i);
        struct fields option = fields_open(json_array_get(given, i), path, holder->error);
        for (size_t name = 0; name < required; name++)
            fields_words(&option, names[name]);
        if (kinds_has_option(options, names[0], fields_peek(option.object, names[0])))
            fields_fail(&option, names[0], "repeats an earlier option's");
        json_t *copy = json_object();
        fields_copy_texts(&option, names, copy);
        json_array_append_new(options, copy);
        holder->ok = option.ok;
    }
}

json_t *kinds_result_with_answer(const struct item *item, struct planlatch_text edit) {
    (void)edit;
    const json_t *record = item->record;
    return json_pack("{sO sO sO*}", "requestId", json_object_get(record, "requestId"), "state",
                     json_object_get(record, "state"), "answer", json_object_get(record, "answer"));
}

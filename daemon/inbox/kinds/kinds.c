#include "kinds.h"

#include "daemon/inbox/origin.h"

const struct kind_rules *rules_of(enum kind kind) {
    static const struct kind_rules *const rules[KIND_COUNT] = {
        [KIND_PLAN] = &plan_rules,
        [KIND_QUESTION] = &question_rules,
        [KIND_PERMISSION] = &permission_rules,
        [KIND_TURN] = &turn_rules,
    };
    return rules[kind];
}

static enum kind read_kind(struct fields *params, enum kind among, bool takes_all) {
    if (among != KIND_ANY)
        return among;
    const char *names[KIND_COUNT] = {takes_all ? "all" : NULL};
    for (enum kind kind = KIND_ANY + 1; kind < KIND_COUNT; kind++)
        names[kind] = kind_name(kind);
    if (!takes_all)
        fields_require(params, "kind");
    return fields_choice(params, "kind", names, KIND_COUNT);
}

struct kind_filter kinds_read_filter(struct fields *params, enum kind among) {
    return (struct kind_filter){read_kind(params, among, true),
                                among == KIND_ANY && fields_boolean(params, "turns")};
}

json_t *kinds_decode_ask(struct fields *params, enum kind among, const json_t **content) {
    enum kind kind = read_kind(params, among, false);
    struct planlatch_text id = fields_request_id(params);
    int64_t timeout_ms = fields_timeout(params);
    bool can_hand_back = fields_boolean(params, "canHandBack");
    json_auto_t *record = params->ok ? rules_of(kind)->decode_ask(params) : NULL;
    if (!record)
        return NULL;
    *content = rules_of(kind)->long_text ? fields_get(params, rules_of(kind)->long_text) : NULL;
    origin_copy(params, record);
    fields_copy_texts(params, (const char *[]){"notice", NULL}, record);
    char made_id[PLANLATCH_ID_SIZE];
    if (!params->ok || (!id.data && !planlatch_id_generate(made_id, params->error)))
        return NULL;
    fields_put_text(record, "requestId", id.data ? id : planlatch_text_of(made_id));
    fields_put_new(record, "kind", json_string(kind_name(kind)));
    fields_put_new(record, "timeoutMs", timeout_ms ? json_integer(timeout_ms) : NULL);
    fields_put_new(record, "canHandBack", can_hand_back ? json_true() : NULL);
    return TAKE(record);
}

static bool put_answer(struct item *item, const char *member, const json_t *given,
                       const json_t *ask, struct planlatch_error *error) {
    struct fields answer = fields_open(given, member, error);
    json_auto_t *copy = rules_of(item_kind(item))->decode_answer(&answer, ask);
    if (answer.ok)
        item_set_new(item, member, TAKE(copy));
    return answer.ok;
}

bool kinds_take_answer(struct database *database, struct item *item, const json_t *answer) {
    const struct kind_rules *rules = rules_of(item_kind(item));
    if (rules->take_answer)
        return rules->take_answer(database, item, answer);
    const json_t *ask = json_object_get(item->record, "ask");
    return put_answer(item, "answer", answer, ask ? ask : json_null(), database->error);
}

bool kinds_take_answer_elsewhere(struct item *item, const json_t *answer,
                                 struct planlatch_error *error) {
    return put_answer(item, "answeredElsewhere", answer, NULL, error);
}

json_t *kinds_result(const struct item *item, const json_t *edit) {
    const struct kind_rules *rules = rules_of(item_kind(item));
    const json_t *record = item->record;
    /* The person has been told that this answer did not arrive, so it must not arrive now. */
    if (fields_is_true(record, "uncollected"))
        return json_pack("{sO ss}", "requestId", json_object_get(record, "requestId"), "state",
                         planlatch_state_name(PLANLATCH_STATE_EXPIRED));
    json_t *answer = rules->answer_of && item_state(item) == PLANLATCH_STATE_ANSWERED
                         ? rules->answer_of(record, edit)
                         : json_incref(json_object_get(record, "answer"));
    return json_pack("{sO sO so*}", "requestId", json_object_get(record, "requestId"), "state",
                     json_object_get(record, "state"), "answer", answer);
}

static int spend_bytes(const char *bytes, size_t count, void *left) {
    (void)bytes;
    return __builtin_sub_overflow(*(size_t *)left, count, (size_t *)left) ? -1 : 0;
}

struct fields kinds_open_ask(struct fields *params) {
    struct fields ask = fields_open_member(params, "ask");
    size_t left = ASK_BYTES_MAX;
    if (ask.ok && json_dump_callback(ask.object, spend_bytes, &left, JSON_COMPACT) < 0)
        fields_refuse(&ask, PLANLATCH_ERROR_TOO_LARGE, "ask is larger than %zu MiB",
                      ASK_BYTES_MAX >> 20);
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
    if (json_array_size(given) > count_max)
        fields_refuse(holder, PLANLATCH_ERROR_TOO_LARGE, "%s has more than %zu options",
                      holder->position ? "a question" : "ask", count_max);
    json_t *options = given ? json_array() : NULL;
    fields_put_new(into, "options", options);
    for (size_t i = 0; holder->ok && i < json_array_size(given); i++) {
        struct fields option = fields_open_element(holder, "options", i);
        for (size_t name = 0; name < required; name++)
            fields_words(&option, names[name]);
        if (kinds_has_option(options, names[0], fields_peek(option.object, names[0])))
            fields_fail(&option, names[0], "repeats an earlier option's");
        json_t *copy = json_object();
        fields_copy_texts(&option, names, copy);
        json_array_append_new(options, copy);
    }
}

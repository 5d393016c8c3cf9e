#include "kind.h"

#include "fields.h"

static const char *const kind_names[KIND_COUNT] = {
    [KIND_PLAN] = "plan", [KIND_QUESTION] = "question", [KIND_PERMISSION] = "permission"};

const char *kind_name(enum kind kind) {
    return kind_names[kind];
}

enum kind kind_named(struct planlatch_text name) {
    return fields_name_index(name, kind_names, KIND_COUNT);
}

enum kind kind_of(const json_t *record) {
    struct planlatch_text name = fields_peek(record, "kind");
    return name.data ? kind_named(name) : KIND_PLAN;
}

bool kind_is_among(enum kind kind, enum kind filter) {
    return filter == KIND_ANY || kind == filter;
}

const char *kind_noun(enum kind kind) {
    static const char *const nouns[KIND_COUNT] = {"item", "plan", "question", "permission prompt"};
    return nouns[kind];
}

static const char *const state_names[SESSION_STATE_COUNT] = {[SESSION_WORKING] = "working",
                                                             [SESSION_WAITING] = "waiting",
                                                             [SESSION_IDLE] = "idle",
                                                             [SESSION_ENDED] = "ended"};

const char *session_state_name(enum session_state state) {
    return state_names[state];
}

enum session_state session_state_of(const json_t *record) {
    return fields_name_index(fields_peek(record, "state"), state_names, SESSION_STATE_COUNT);
}

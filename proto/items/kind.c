#include "kind.h"

#include "proto/fields.h"

static const struct {
    const char *name, *noun;
} kinds[KIND_COUNT] = {
    [KIND_ANY] = {NULL, "item"},
    [KIND_PLAN] = {"plan", "plan"},
    [KIND_QUESTION] = {"question", "question"},
    [KIND_PERMISSION] = {"permission", "permission prompt"},
    [KIND_TURN] = {"turn", "turn"},
};

const char *kind_name(enum kind kind) {
    return kinds[kind].name;
}

enum kind kind_named(struct planlatch_text name) {
    enum kind kind = KIND_COUNT - 1;
    while (kind && !planlatch_text_is(name, kinds[kind].name))
        kind--;
    return kind;
}

enum kind kind_of(const json_t *record) {
    struct planlatch_text name = fields_peek(record, "kind");
    return name.data ? kind_named(name) : KIND_PLAN;
}

bool kind_is_among(enum kind kind, enum kind filter) {
    return filter == KIND_ANY || kind == filter;
}

bool kind_passes(enum kind kind, struct kind_filter filter) {
    return filter.among ? kind == filter.among : kind != KIND_TURN || filter.has_turns;
}

const char *kind_noun(enum kind kind) {
    return kinds[kind].noun;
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

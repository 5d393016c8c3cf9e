#include "clients/agents/claude-code/plans/plan_step.h"
#include "proto/fields.h"
#include "tests/unit/support.h"

// clang-format off
#define HOOK(name, rest) PLAN_HOOK, "{'hook_event_name':'" name "'," rest "}"
#define OF_PLAN "'tool_name':'ExitPlanMode','prompt_id':'turn',"
#define PROPOSE(id, plan) \
    {HOOK("PreToolUse", OF_PLAN "'tool_use_id':'" id "','tool_input':{'plan':'" plan "'}")}
#define REQUEST(plan) {HOOK("PermissionRequest", OF_PLAN "'tool_input':{'plan':'" plan "'}")}
#define RAN_WITH(input, id, mode, plan) \
    {HOOK("PostToolUse", OF_PLAN "'tool_use_id':'" id "','permission_mode':'" mode "'," \
          "'tool_input':{" input "},'tool_response':{'plan':'" plan "'}")}
#define RAN(id, mode, plan) RAN_WITH("", id, mode, plan)
#define RAN_BY_HOOK(id, plan) RAN_WITH("'planlatch':true", id, "default", plan)
#define BATCH_ENDED(id, told) \
    {HOOK("PostToolBatch", "'permission_mode':'plan','tool_calls':[{" OF_PLAN \
          "'tool_use_id':'" id "','tool_response':'" told "'}]")}
#define TOOL_IN(turn) {HOOK("PreToolUse", "'tool_name':'Bash','prompt_id':'" turn "'")}
#define SESSION_END(reason) {HOOK("SessionEnd", "'reason':'" reason "'")}
#define APPROVAL {PLAN_ANSWER, "{'response':{'approved':true}}"}
#define EXIT_ONLY {PLAN_ANSWER, "{'response':{'approved':true,'selectedAction':'exit_only'}}"}
#define REJECTION {PLAN_ANSWER, "{'response':{'approved':false,'feedback':'no'}}"}
#define PLAIN(kind) {PLAN_##kind, NULL}
#define GIVES(verdict, ending, stage) verdict, PLAN_ITEM_##ending, PLAN_##stage
#define ASKED \
    {PROPOSE("a", "plan"), GIVES(NOTHING, STAYS, PROPOSED)}, {REQUEST("plan"), GIVES(GOES_AHEAD, STAYS, ASKED)}
#define ANSWERED(given) ASKED, {given, GIVES(GOES_AHEAD, STAYS, ANSWERED)}

enum verdict { NOTHING, GOES_AHEAD, HOLDS_TOOL, STOPS, REMINDS };

struct happening {
    enum plan_event_kind kind;
    const char *json;
};

static const struct step {
    struct happening event;
    enum verdict verdict;
    enum plan_ending ending;
    enum plan_stage stage;
} stories[][10] = {
    {ANSWERED(APPROVAL),
     {RAN_BY_HOOK("a", "plan"), GIVES(NOTHING, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(NOTHING, STAYS, APPLIED)}},

    /* A stop holds the rest of its turn, another plan included, and no later turn. */
    {ANSWERED(EXIT_ONLY),
     {RAN_BY_HOOK("a", "plan"), GIVES(STOPS, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(HOLDS_TOOL, STAYS, APPLIED)},
     {PROPOSE("b", "plan"), GIVES(HOLDS_TOOL, STAYS, APPLIED)},
     {TOOL_IN("next"), GIVES(NOTHING, STAYS, APPLIED)}},

    {ANSWERED(APPROVAL),
     {RAN_BY_HOOK("a", "other"), GIVES(STOPS, NOT_APPLIED, ENDED)},
     {TOOL_IN("turn"), GIVES(HOLDS_TOOL, STAYS, ENDED)}},

    /* The dialog was a moment sooner, with another mode. */
    {ANSWERED(EXIT_ONLY), {RAN("a", "acceptEdits", "plan"), GIVES(STOPS, NOT_APPLIED, ENDED)}},

    /* A rejection holds its own batch alone: the model goes on planning in the same turn. */
    {ANSWERED(REJECTION),
     {TOOL_IN("turn"), GIVES(HOLDS_TOOL, STAYS, ANSWERED)},
     {BATCH_ENDED("a", "The user rejected this plan. no"), GIVES(NOTHING, APPLIED, APPLIED)},
     {TOOL_IN("turn"), GIVES(NOTHING, STAYS, APPLIED)}},

    {ANSWERED(REJECTION), {RAN("a", "default", "plan"), GIVES(NOTHING, NOT_APPLIED, ENDED)}},

    {ASKED,
     {RAN("a", "default", "plan"), GIVES(NOTHING, WITHDRAWN, ENDED)},
     {APPROVAL, GIVES(NOTHING, STAYS, ENDED)}},

    /* The hook that asks starts only after the dialog has been answered. */
    {{PROPOSE("a", "plan"), GIVES(NOTHING, STAYS, PROPOSED)},
     {BATCH_ENDED("a", "typed"), GIVES(NOTHING, WITHDRAWN, ENDED)},
     {REQUEST("plan"), GIVES(NOTHING, STAYS, ENDED)},
     {REQUEST("plan"), GIVES(NOTHING, STAYS, ENDED)}},

    /* Late events of an old plan. */
    {ASKED,
     {PROPOSE("b", "newer"), GIVES(NOTHING, WITHDRAWN, PROPOSED)},
     {REQUEST("plan"), GIVES(NOTHING, STAYS, PROPOSED)},
     {RAN("a", "default", "plan"), GIVES(NOTHING, STAYS, PROPOSED)},
     {APPROVAL, GIVES(NOTHING, STAYS, PROPOSED)},
     {REQUEST("newer"), GIVES(GOES_AHEAD, STAYS, ASKED)}},

    /* The hooks are installed twice. */
    {ASKED,
     {REQUEST("plan"), GIVES(NOTHING, STAYS, ASKED)},
     {EXIT_ONLY, GIVES(GOES_AHEAD, STAYS, ANSWERED)},
     {PROPOSE("a", "plan"), GIVES(NOTHING, STAYS, ANSWERED)},
     {RAN_BY_HOOK("a", "plan"), GIVES(STOPS, APPLIED, APPLIED)},
     {RAN_BY_HOOK("a", "plan"), GIVES(NOTHING, STAYS, APPLIED)}},

    {ANSWERED(APPROVAL), {SESSION_END("other"), GIVES(NOTHING, NOT_APPLIED, ENDED)}},
    {ANSWERED(REJECTION), {PLAIN(SESSION_GONE), GIVES(NOTHING, UNCONFIRMED, ENDED)}},

    /* A process that has just started meets an approval of ours, or the dialog's. */
    {{RAN_BY_HOOK("a", "plan"), GIVES(STOPS, STAYS, ENDED)},
     {TOOL_IN("turn"), GIVES(HOLDS_TOOL, STAYS, ENDED)}},
    {{RAN("a", "default", "plan"), GIVES(NOTHING, STAYS, NONE)},
     {PROPOSE("b", "plan"), GIVES(NOTHING, STAYS, PROPOSED)}},

    /* Esc, and an answer in the moment after it. */
    {ASKED,
     {PLAIN(HOOK_LOST), GIVES(NOTHING, STAYS, ASKED)},
     {PLAIN(TIME), GIVES(NOTHING, STAYS, ASKED)},
     {PLAIN(REJECTION), GIVES(NOTHING, WITHDRAWN, ENDED)}},
    {ASKED, {PLAIN(HOOK_LOST), GIVES(NOTHING, STAYS, ASKED)}, {APPROVAL, GIVES(NOTHING, WITHDRAWN, ENDED)}},

    {ANSWERED(APPROVAL),
     {PLAIN(TIME), GIVES(REMINDS, STAYS, ANSWERED)},
     {PLAIN(TIME), GIVES(NOTHING, STAYS, ANSWERED)}},
};

static const struct happening any_events[] = {
    PROPOSE("a", "plan"), PROPOSE("b", "newer"), REQUEST("plan"), REQUEST("newer"),
    APPROVAL, EXIT_ONLY, REJECTION,
    RAN_BY_HOOK("a", "plan"), RAN_BY_HOOK("a", "other"), RAN("a", "default", "plan"), RAN("b", "auto", "plan"),
    BATCH_ENDED("a", "The user rejected this plan."), BATCH_ENDED("b", "typed"), TOOL_IN("turn"),
    SESSION_END("other"), SESSION_END("clear"),
    PLAIN(HOOK_LOST), PLAIN(GIVEN_UP), PLAIN(REJECTION), PLAIN(TIME),
};
// clang-format on

static enum verdict verdict_of(struct plan_order order) {
    const json_t *output = json_object_get(order.reply, "hookSpecificOutput");
    ck_assert(!json_object_get(output, "decision")); /* only an answer gives one */
    if (fields_is(output, "permissionDecision", "deny"))
        return HOLDS_TOOL;
    if (json_is_false(json_object_get(order.reply, "continue")))
        return STOPS;
    return order.reminds ? REMINDS : order.goes_ahead ? GOES_AHEAD : NOTHING;
}

/* Events are a minute apart, and every approval is of the text "plan". */
static enum verdict feed(struct plan *plan, enum plan_event_kind kind, const json_t *json,
                         enum plan_ending *ending) {
    static int64_t now;
    now += 60000;
    struct plan_order order =
        plan_step(plan, (struct plan_event){kind, now, json, planlatch_text_of("plan")});
    enum verdict verdict = verdict_of(order);
    *ending = order.ending;
    json_decref(order.reply);
    json_decref(order.elsewhere);
    return verdict;
}

static const json_t *json_of(struct happening event) {
    return event.json ? parsed("%s", event.json) : NULL;
}

START_TEST(each_story_goes_as_written) {
    struct plan plan = {0};
    for (const struct step *step = stories[_i]; step->event.kind || step->event.json; step++) {
        enum plan_ending ending;
        enum verdict verdict = feed(&plan, step->event.kind, json_of(step->event), &ending);
        ck_assert_msg(verdict == step->verdict && ending == step->ending &&
                          plan.stage == step->stage,
                      "step %td gave verdict %d, ending %d and stage %d", step - stories[_i],
                      verdict, ending, plan.stage);
    }
    plan_deinit(&plan);
}
END_TEST

/* The test keeps its own account of the item, as the inbox would see it. */
START_TEST(late_twice_and_in_any_order_an_item_has_one_answer_and_one_true_end) {
    const json_t *events[COUNT_OF(any_events)];
    for (size_t i = 0; i < COUNT_OF(events); i++)
        events[i] = json_of(any_events[i]);
    uint64_t seed = 1;
    unsigned applied = 0;
    struct plan plan = {0};
    bool has_item = false;
    const json_t *given = NULL;
    for (int i = 0; i < 50000; i++) {
        size_t pick = random_below(&seed, COUNT_OF(events));
        enum plan_event_kind kind = any_events[pick].kind;
        const json_t *json = events[pick];
        enum plan_ending ending;
        enum verdict verdict = feed(&plan, kind, json, &ending);
        bool approves = fields_is_true(given, "approved");
        bool ran = fields_is(json, "hook_event_name", "PostToolUse");
        bool has_text = fields_is(json_object_get(json, "tool_response"), "plan", "plan");
        if (ending == PLAN_ITEM_APPLIED) {
            applied++;
            ck_assert(given &&
                      (approves ? ran && has_text : json_object_get(json, "tool_calls") != NULL));
        }
        if (ending && approves && ran && (!has_text || json_object_get(given, "selectedAction")))
            ck_assert_int_eq(verdict, STOPS);
        if (ending || (kind == PLAN_GIVEN_UP && plan.stage == PLAN_PROPOSED)) {
            has_item = false;
            given = NULL;
        }
        if (verdict == GOES_AHEAD) {
            ck_assert(!given && has_item == (kind == PLAN_ANSWER));
            has_item = true;
            given = json_object_get(json, "response");
        }
        if (fields_is(json, "hook_event_name", "SessionEnd")) {
            ck_assert(!has_item && !plan.due);
            plan_deinit(&plan);
        }
    }
    plan_deinit(&plan);
    ck_assert_uint_gt(applied, 20);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, each_story_goes_as_written, stories);
    tcase_add_test(tests, late_twice_and_in_any_order_an_item_has_one_answer_and_one_true_end);
}

/* Random histories, played on the inbox and on a model of the protocol's rules. The model has two
 * arrays and no store, table or schedule. The test's index is its seed. */
#include "inbox_fixture.h"

#include "proto/fields.h"

#define SEEDS 40
#define STEPS 120
#define SECOND_MS 1000
#define GRACE_SECONDS 30
#define NEVER INT32_MAX

struct model_plan {
    const char *id;
    enum planlatch_via via;
    unsigned agent, session; /* session 0 is none */
    int timeout;             /* 0 is none */
    int deadline, grace_ends, revision;
    const char *state;
    const struct model_plan *previous;
    bool approved, delivered;
    const char *expected_events, *events;
};

struct model_call {
    struct model_plan *plan;
    struct asker *asker;
    bool waits, has_result;
};

static struct {
    uint64_t seed;
    int step, second;
    struct model_plan plans[STEPS];
    struct model_call calls[STEPS];
    unsigned plan_count, call_count;
} model;

#define ASSERT_AGREES(condition)                                                                   \
    ck_assert_msg(condition, "step %d: the model expects %s", model.step, #condition)

static unsigned roll(unsigned bound) {
    return random_below(&model.seed, bound);
}

static bool is(const struct model_plan *plan, const char *state) {
    return strcmp(plan->state, state) == 0;
}

static bool is_open(const struct model_plan *plan) {
    return plan && (is(plan, "pending") || is(plan, "abandoned"));
}

static bool is_reachable(const struct model_plan *plan, enum planlatch_via caller) {
    return !(caller == AGENT && plan->via == CONTROL);
}

static bool is_awaited(const struct model_plan *plan) {
    for (unsigned i = 0; i < model.call_count; i++)
        if (model.calls[i].plan == plan && model.calls[i].waits)
            return true;
    return false;
}

static struct model_plan *newest(enum planlatch_via via, unsigned agent, unsigned session) {
    for (unsigned i = model.plan_count; session && i-- > 0;) {
        struct model_plan *plan = &model.plans[i];
        if (plan->via == via && plan->agent == agent && plan->session == session)
            return plan;
    }
    return NULL;
}

static void expect_event(struct model_plan *plan, const char *event) {
    plan->expected_events = FORMATTED("%s %s:%s", plan->expected_events, event, plan->state);
}

static void release_calls(struct model_plan *plan) {
    for (struct model_call *call = model.calls; call < model.calls + model.call_count; call++)
        if (call->plan == plan && call->waits) {
            call->waits = false;
            call->has_result = true;
            plan->delivered = is(plan, "answered");
        }
}

static void end(struct model_plan *plan, const char *state) {
    const char *event = is(plan, "pending") ? "completed" : "updated";
    plan->state = state;
    release_calls(plan);
    expect_event(plan, event);
}

static void end_overdue_plans(void) {
    for (struct model_plan *plan = model.plans; plan < model.plans + model.plan_count; plan++) {
        if (is(plan, "pending") && model.second >= plan->deadline)
            end(plan, "expired");
        else if (is(plan, "pending") && !is_awaited(plan) && model.second >= plan->grace_ends)
            end(plan, "abandoned");
    }
}

static enum planlatch_via any_socket(void) {
    return roll(3) ? CONTROL : AGENT;
}

/* Mostly a recent one, since old plans have nearly all ended. */
static struct model_plan *any_plan(void) {
    unsigned span = roll(4) && model.plan_count > 4 ? 4 : model.plan_count;
    return &model.plans[model.plan_count - 1 - roll(span)];
}

static bool send_request(struct model_plan *plan, enum planlatch_via via, const char *text) {
    json_t *params =
        parsed("{'requestId':'%s','planContent':'%s','agent':'%u'}", plan->id, text, plan->agent);
    if (plan->session)
        json_object_set_new(params, "sessionId", json_sprintf("%u", plan->session));
    if (plan->timeout)
        json_object_set_new(params, "timeoutMs", json_integer(plan->timeout * SECOND_MS));
    struct asker *asker = try_ask(via, params);
    if (asker)
        model.calls[model.call_count++] = (struct model_call){plan, asker, .waits = true};
    plan->grace_ends = asker ? 0 : plan->grace_ends;
    return asker;
}

static void step_request(void) {
    struct model_plan *plan = &model.plans[model.plan_count];
    *plan = (struct model_plan){.state = "pending", .expected_events = "", .events = ""};
    plan->id = FORMATTED("%u", model.plan_count);
    plan->via = any_socket();
    plan->agent = roll(2);
    plan->session = roll(3);
    plan->timeout = roll(2) ? 1 + (int)roll(2 * GRACE_SECONDS) : 0;
    plan->deadline = plan->timeout ? model.second + plan->timeout : NEVER;

    struct model_plan *previous = newest(plan->via, plan->agent, plan->session);
    if (previous && is(previous, "pending"))
        end(previous, "superseded");
    plan->previous = previous;
    plan->revision = previous ? previous->revision + 1 : 1;
    model.plan_count++;
    expect_event(plan, "requested");
    ASSERT_AGREES(send_request(plan, plan->via, "text"));
}

static void revive(struct model_plan *plan) {
    if (plan->session && newest(plan->via, plan->agent, plan->session) != plan) {
        end(plan, "superseded");
    } else if (model.second >= plan->deadline) {
        end(plan, "expired");
    } else {
        plan->state = "pending";
        expect_event(plan, "requested");
    }
}

static void step_resend(void) {
    struct model_plan *plan = any_plan();
    enum planlatch_via via = roll(4) ? plan->via : any_socket();
    bool is_same = roll(8);
    bool taken = send_request(plan, via, is_same ? "text" : "other text");
    ASSERT_AGREES(taken == (is_same && is_reachable(plan, via)));
    if (!taken) {
        ASSERT_AGREES(fixture.error.code == -32003);
    } else if (is(plan, "abandoned")) {
        revive(plan);
    } else if (!is(plan, "pending")) {
        if (is(plan, "answered") && !plan->delivered)
            expect_event(plan, "updated");
        release_calls(plan);
    }
}

static void step_leave(void) {
    const struct model_plan *plan = any_plan();
    for (struct model_call *call = model.calls; call < model.calls + model.call_count; call++)
        if (call->plan == plan && call->waits) {
            hang_up(call->asker);
            call->waits = false;
            return;
        }
}

static void step_respond(void) {
    struct model_plan *plan = any_plan();
    bool approved = roll(2);
    const json_t *reply = respond(parsed("{'requestId':'%s','response':{'approved':%s}}", plan->id,
                                         approved ? "true" : "false"));
    ASSERT_AGREES(json_object_get(reply, "success") == json_boolean(is(plan, "pending")));
    if (is(plan, "pending")) {
        plan->approved = approved;
        end(plan, "answered");
    }
}

static void step_cancel(void) {
    struct model_plan *plan = any_plan();
    enum planlatch_via via = any_socket();
    json_t *params = parsed("{'answeredElsewhere':{'approved':true}}");
    if (plan->session && roll(2)) {
        unsigned agent = plan->agent, session = plan->session;
        json_object_update(params, parsed("{'agent':'%u','sessionId':'%u'}", agent, session));
        plan = newest(via, agent, session);
        plan = is_open(plan) ? plan : newest(AGENT, agent, session);
    } else {
        json_object_set_new(params, "requestId", json_string(plan->id));
    }
    bool applies = is_open(plan) && is_reachable(plan, via);
    ASSERT_AGREES(cancel(via, params) == applies);
    if (applies)
        end(plan, "cancelled");
}

static void step_tick(void) {
    unsigned seconds = 1 + roll(GRACE_SECONDS);
    pass_time(seconds * SECOND_MS);
    while (seconds--) {
        model.second++;
        end_overdue_plans();
    }
}

static void step_restart(void) {
    int downtime = (int)roll(10);
    restart(downtime * SECOND_MS);
    model.second += downtime;
    for (unsigned i = 0; i < model.call_count; i++)
        model.calls[i].waits = false;
    for (unsigned i = 0; i < model.plan_count; i++)
        model.plans[i].grace_ends = model.second + GRACE_SECONDS;
}

static void collect_events(void) {
    size_t i;
    json_t *each;
    json_array_foreach (fixture.announcements, i, each) {
        const json_t *record = json_object_get(each, "params");
        struct model_plan *plan =
            &model.plans[strtoul(fields_peek(record, "requestId").data, NULL, 10)];
        plan->events = FORMATTED("%s %s:%s", plan->events, fields_peek(each, "event").data,
                                 fields_peek(record, "state").data);
    }
    json_array_clear(fixture.announcements);
}

static void compare_record(const struct model_plan *plan) {
    const json_t *record = record_of(plan->id);
    ASSERT_AGREES(fields_is(record, "state", plan->state));
    ASSERT_AGREES(json_integer_value(json_object_get(record, "revision")) == plan->revision);
    ASSERT_AGREES(
        fields_is(record, "previousRequestId", plan->previous ? plan->previous->id : NULL));
    ASSERT_AGREES(json_is_true(json_object_get(record, "delivered")) == plan->delivered);
}

static bool got_the_expected_result(const struct model_call *call) {
    const json_t *result = call->asker->result;
    if (!call->has_result)
        return !result && call->waits == (call->asker->waiter.item != NULL);
    return fields_is(result, "requestId", call->plan->id) &&
           fields_is(result, "state", call->plan->state) &&
           json_object_get(json_object_get(result, "response"), "approved") ==
               json_boolean(call->plan->approved);
}

/* Reading every record is the slow part, and the events already tell each change of state. */
static void compare(bool with_records) {
    collect_events();
    size_t pending = 0;
    for (const struct model_plan *plan = model.plans; plan < model.plans + model.plan_count;
         plan++) {
        if (strcmp(plan->events, plan->expected_events) != 0)
            ck_abort_msg("step %d: plan %s had%s, and the model expects%s", model.step, plan->id,
                         plan->events, plan->expected_events);
        if (with_records)
            compare_record(plan);
        pending += is(plan, "pending");
    }
    ASSERT_AGREES(fixture.inbox->pending.counts[KIND_ANY] == pending);
    for (unsigned i = 0; i < model.call_count; i++)
        if (!got_the_expected_result(&model.calls[i]))
            ck_abort_msg("step %d: call %u did not get the model's result", model.step, i);
}

START_TEST(inbox_agrees_with_the_model) {
    static void (*const steps[])(void) = {
        step_request, step_request, step_request, step_resend,  step_resend,
        step_resend,  step_leave,   step_leave,   step_respond, step_cancel,
        step_tick,    step_tick,    step_restart,
    };
    memset(&model, 0, sizeof model);
    model.seed = (uint64_t)_i;
    for (model.step = 1; model.step <= STEPS; model.step++) {
        steps[model.plan_count ? roll(COUNT_OF(steps)) : 0]();
        pass_time(0);
        end_overdue_plans();
        compare(model.step % 10 == 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fixture_set_up, fixture_tear_down);
    tcase_add_loop_test(tests, inbox_agrees_with_the_model, 0, SEEDS);
}

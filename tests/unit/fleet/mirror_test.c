/* An item's way from a machine to a reviewer, and its answer's way back. */
#include "played_fleet.h"

#include "clients/base/daemon/record.h"
#include "clients/fleet/review/mirror.h"
#include "proto/fields.h"

#define SEEDS 40
#define STEPS 600

/* Longer than a mirror's longest pause. */
#define SETTLING_MS 320000

static size_t pending_count(const struct computer *computer) {
    return json_array_size(items_in(computer, "pending"));
}

static json_t *only_pending(const struct computer *computer) {
    ck_assert_uint_eq(pending_count(computer), 1);
    return json_array_get(items_in(computer, "pending"), 0);
}

/* Gives the record at the desk, which follows its later changes. */
static json_t *ask_and_show(void) {
    agent_ask("a", "make test");
    pass(1000);
    return only_pending(&desk);
}

static bool box_got(const char *feedback) {
    size_t i;
    const json_t *record, *answered = items_in(&box, "answered");
    json_array_foreach (answered, i, record)
        if (fields_is(json_object_get(record, "answer"), "feedback", feedback))
            return true;
    return false;
}

static void expect_nothing_left(void) {
    ck_assert_uint_eq(pending_count(&desk), 0);
    ck_assert_ptr_null(reviewer.machines->mirrors);
    ck_assert_uint_eq(reviewer.machines->offered[0].count + reviewer.machines->offered[0].bytes, 0);
}

START_TEST(an_answer_is_published_then_erased_then_settled) {
    json_t *shown = ask_and_show();
    ASSERT_MEMBERS(shown, "{'host':'box','ask':{'tool':'Bash','detail':'make test'}}");
    const char *feedback = person_answer(&desk, shown);
    ck_assert(read_news(&desk) && upload(&desk));
    ck_assert_uint_eq(json_object_size(box.stored), 1);
    ASSERT_MEMBERS(shown, "{'applied':null}");
    flow();
    ck_assert(box_got(feedback));
    ASSERT_MEMBERS(shown, "{'applied':true}");
    ASSERT_JSON(box.stored, "{}");
    expect_nothing_left();
}
END_TEST

START_TEST(an_answer_at_home_withdraws_it_and_says_whose_it_was) {
    json_t *shown = ask_and_show();
    person_answer(&box, only_pending(&box));
    flow();
    ASSERT_MEMBERS(shown, "{'state':'cancelled','by':{'name':'someone on box'}}");
    ck_assert(fields_is_true(json_object_get(shown, "answeredElsewhere"), "allowed"));
    expect_nothing_left();
}
END_TEST

START_TEST(an_answer_that_crosses_the_ending_is_not_applied) {
    json_t *shown = ask_and_show();
    agent_cancel("a");
    ck_assert(read_news(&box) && upload(&box));
    person_answer(&desk, shown);
    ck_assert(download(&desk, 0, 1));
    flow();
    ASSERT_MEMBERS(shown, "{'state':'answered','applied':false}");
    ck_assert_ptr_nonnull(strstr(fields_peek(shown, "appliedReason").data, "too late"));
    expect_nothing_left();
}
END_TEST

START_TEST(an_item_whose_ending_is_lost_goes_after_the_next_manifest) {
    json_t *shown = ask_and_show();
    agent_cancel("a");
    ck_assert(read_news(&box) && upload(&box) && download(&desk, 0, 0));
    json_object_clear(box.items); /* so that the box cannot say how it ended */
    pass(MIRROR_GRACE_MS);
    ASSERT_MEMBERS(shown, "{'state':'pending'}");
    pass(1000);
    ASSERT_MEMBERS(shown, "{'state':'cancelled'}");
    expect_nothing_left();
}
END_TEST

START_TEST(what_ended_during_an_outage_is_never_shown) {
    lose_server(&desk);
    agent_ask("a", "gone");
    pass(1000);
    reach_server(&desk);
    ck_assert(download(&desk, 0, 1) && download(&desk, 0, 1));
    lose_server(&desk);
    agent_cancel("a");
    agent_ask("b", "stays");
    pass(1000);
    reach_server(&desk);
    pass(1000);
    ck_assert_uint_eq(json_object_size(desk.items), 1);
    ASSERT_MEMBERS(only_pending(&desk), "{'digest':'stays'}");
}
END_TEST

START_TEST(an_offer_that_the_server_has_lost_is_asked_for) {
    lose_server(&desk);
    agent_ask("a", "make test");
    flow();
    json_object_clear(desk.stored);
    reach_server(&desk);
    pass(1000);
    ASSERT_MEMBERS(only_pending(&desk), "{'digest':'make test'}");
}
END_TEST

START_TEST(a_silent_machines_item_is_marked_then_withdrawn_and_returns_with_it) {
    json_t *shown = ask_and_show();
    lose_server(&box);
    pass(MACHINE_UNREACHABLE_MS);
    ASSERT_MEMBERS(shown, "{'unreachable':null}");
    pass(1000);
    ASSERT_MEMBERS(shown, "{'state':'pending','unreachable':true}");
    tick(MACHINE_FORGOTTEN_MS);
    ck_assert_uint_eq(pending_count(&desk), 0);
    reach_server(&box);
    pass(2000);
    ASSERT_MEMBERS(only_pending(&desk), "{'digest':'make test','unreachable':null}");
}
END_TEST

static const struct {
    struct computer *computer;
    void (*begin)(struct computer *computer), (*end)(struct computer *computer);
} outages[] = {
    {&box, lose_server, reach_server},     {&desk, lose_server, reach_server},
    {&box, lose_daemon, reach_daemon},     {&desk, lose_daemon, reach_daemon},
    {&box, lose_server, kill_and_restart}, {&desk, lose_server, kill_and_restart},
};

START_TEST(an_outage_loses_no_answer_and_changes_no_waiting_item) {
    json_t *answered = ask_and_show();
    agent_ask("b", "stays");
    flow();
    const char *feedback = person_answer(&desk, answered);
    const char *id = FORMATTED("%s", record_id(only_pending(&desk)));
    outages[_i].begin(outages[_i].computer);
    pass(5000);
    ck_assert(!box_got(feedback));
    outages[_i].end(outages[_i].computer);
    pass(2000);
    ck_assert(box_got(feedback));
    ASSERT_MEMBERS(answered, "{'applied':true}");
    ck_assert_str_eq(record_id(only_pending(&desk)), id);
    ck_assert(!record_is_unreachable(only_pending(&desk)));
    ck_assert_ptr_nonnull(json_object_get(desk.waiting, id));
}
END_TEST

START_TEST(a_refused_answer_is_settled_only_once_the_server_has_erased_it) {
    json_t *shown = ask_and_show();
    person_answer(&desk, shown);
    fields_put_new(shown, "completedAt", planlatch_time_encode(1)); /* so it is too old */
    ck_assert(read_news(&desk) && upload(&desk) && download(&box, 0, 1) && upload(&box) &&
              download(&desk, 0, 1));
    tick(1000);
    ASSERT_MEMBERS(shown, "{'applied':null}");
    pass(1000);
    ASSERT_MEMBERS(shown, "{'applied':false}");
    ASSERT_JSON(box.stored, "{}");
    ck_assert_str_ne(record_id(only_pending(&desk)), record_id(shown));
    ck_assert_uint_eq(pending_count(&box), 1);
}
END_TEST

START_TEST(an_answer_does_not_reach_a_later_asking_under_the_same_id) {
    json_t *shown = ask_and_show();
    person_answer(&desk, shown);
    agent_cancel("a");
    agent_ask("a", _i ? "make test" : "rm -rf .");
    ck_assert(read_news(&desk) && upload(&desk) && download(&box, 0, 1));
    pass(5000);
    ck_assert_uint_eq(pending_count(&box), 1);
    ASSERT_MEMBERS(shown, "{'applied':false}");
}
END_TEST

START_TEST(what_has_ended_leaves_the_server) {
    person_answer(&desk, ask_and_show());
    pass(10000);
    ck_assert_uint_eq(json_object_size(desk.stored), 1);
    ASSERT_MEMBERS(json_object_get(json_object_get(desk.stored, WIRE_MANIFEST_TOPIC), "body"),
                   "{'keys':[]}");
    ASSERT_JSON(box.stored, "{}");
}
END_TEST

START_TEST(an_ending_stays_for_the_reviewer_that_answered) {
    json_t *shown = ask_and_show();
    person_answer(&desk, shown);
    ck_assert(read_news(&desk) && upload(&desk));
    lose_server(&desk);
    pass(60000);
    lose_server(&box);
    reach_server(&desk);
    flow();
    ASSERT_MEMBERS(shown, "{'applied':true}");
}
END_TEST

START_TEST(old_documents_bring_nothing_back) {
    ask_and_show();
    json_t *old = keep_json(json_copy(desk.ever_sent)), *message;
    agent_cancel("a");
    pass(1000);
    lose_server(&box);
    json_object_clear(desk.stored);
    if (_i)
        kill_and_restart(&desk);
    flow();
    size_t i;
    json_array_foreach (old, i, message) {
        fields_put_new(message, "at", json_integer(reviewer.io.now()));
        json_array_append(desk.inbound, message);
        pass(1000);
    }
    pass(5000);
    ck_assert_uint_eq(json_object_size(desk.items), 1);
    ck_assert_uint_eq(pending_count(&desk), 0);
}
END_TEST

START_TEST(a_machine_whose_serials_have_gone_back_returns) {
    reviewer.machines->serial *= 2;
    agent_ask("a", "make test");
    pass(MACHINE_UNREACHABLE_MS + 2 * MANIFEST_INTERVAL_MS);
    ASSERT_MEMBERS(only_pending(&desk), "{'digest':'make test'}");
}
END_TEST

static size_t count_calls(const struct computer *computer, const char *method) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(computer->calls); i++)
        count += json_object_get(json_array_get(computer->calls, i), method) != NULL;
    return count;
}

static const struct {
    const char *method, *notification, *members;
} orders[] = {
    {"session.stop", "session.stopRequested", "'turnId':'t',"},
    {"session.stop", "session.stopRequested", ""},
    {"session.reopen", "session.reopenRequested", ""},
};

static void order(int row) {
    json_t *session = parsed("{%s'ref':'there','since':'then'}", orders[row].members);
    json_object_set(box.feed.sessions, "there", session);
    json_auto_t *source = machine_source(reviewer.machines);
    json_object_set_new(desk.feed.sessions, "here", session_import(session, source));
    review_role.on_feed(
        &reviewer, FEED_NOTIFICATION,
        parsed("{'method':'%s','params':{'ref':'here'}}", orders[row].notification));
}

START_TEST(an_order_is_carried_out_once) {
    order(_i);
    pass(30000);
    ck_assert_uint_eq(count_calls(&box, orders[_i].method), 1);
    ASSERT_JSON(box.stored, "{}");
    pass(60000);
    size_t i;
    json_t *message;
    json_array_foreach (box.ever_sent, i, message)
        fields_put_new(message, "at", json_integer(share.io.now()));
    json_array_extend(box.inbound, box.ever_sent);
    flow();
    ck_assert_uint_eq(count_calls(&box, orders[_i].method), 1);
}
END_TEST

START_TEST(an_order_with_no_turn_id_is_void_once_the_session_or_the_run_has_changed) {
    order(1 + _i % 2);
    if (_i < 2)
        json_object_set(box.feed.sessions, "there", parsed("{'ref':'there','since':'later'}"));
    else
        kill_and_restart(&box);
    pass(30000);
    ck_assert_uint_eq(count_calls(&box, orders[1 + _i % 2].method), 0);
}
END_TEST

static json_t *pick(uint64_t *seed, const struct computer *computer, const char *state) {
    const json_t *records = items_in(computer, state);
    size_t count = json_array_size(records);
    return count ? json_array_get(records, random_below(seed, (unsigned)count)) : NULL;
}

static void act_as_agent_or_person(uint64_t *seed, int step) {
    const json_t *at_desk = pick(seed, &desk, "pending"), *at_box = pick(seed, &box, "pending");
    const json_t *cancelled = pick(seed, &box, "cancelled");
    unsigned choice = random_below(seed, 10);
    if (choice < 3)
        agent_ask(FORMATTED("item %d", step), FORMATTED("text %d", step));
    else if (choice == 3 && cancelled)
        agent_ask(FORMATTED("%s", record_id(cancelled)), FORMATTED("text %d", step));
    else if (choice == 4 && at_box)
        agent_cancel(record_id(at_box));
    else if (choice == 5 && at_box)
        person_answer(&box, at_box);
    else if (choice > 5 && at_desk)
        person_answer(&desk, at_desk);
}

static void act_at_random(uint64_t *seed, int step) {
    static void (*const faults[])(struct computer *) = {
        lose_server,  lose_daemon,  kill_and_restart, reach_server, reach_server,
        reach_server, reach_daemon, reach_daemon,     reach_daemon};
    struct computer *computer = random_below(seed, 2) ? &box : &desk;
    unsigned choice = random_below(seed, 100);
    unsigned on_its_way = (unsigned)json_array_size(computer->inbound);
    if (choice < 15)
        act_as_agent_or_person(seed, step);
    else if (choice < 35)
        read_news(computer);
    else if (choice < 55)
        upload(computer);
    else if (choice < 80)
        download(computer, random_below(seed, on_its_way + 1), (int)random_below(seed, 3));
    else if (choice < 88)
        tick(random_below(seed, 8) ? random_below(seed, 1500) : MACHINE_UNREACHABLE_MS);
    else if (choice < 91)
        flow();
    else if (choice < 99)
        faults[random_below(seed, COUNT_OF(faults))](computer);
    else
        json_object_clear(computer->stored);
}

static json_t *pending_texts(const struct computer *computer) {
    json_t *texts = keep_json(json_object()), *record, *pending = items_in(computer, "pending");
    size_t i;
    json_array_foreach (pending, i, record)
        json_object_set(texts, fields_peek(record, "digest").data, json_true());
    ck_assert_uint_eq(json_object_size(texts), json_array_size(pending));
    return texts;
}

/* The played daemon checks, all along, that each answer is one that a person gave to that text. */
START_TEST(messages_that_are_late_lost_doubled_or_out_of_order_break_no_promise) {
    uint64_t seed = (uint64_t)_i + 1;
    person_answer(&desk, ask_and_show());
    for (int step = 0; step < STEPS; step++)
        act_at_random(&seed, step);
    for (struct computer **each = (struct computer *[]){&box, &desk, NULL}; *each; each++) {
        reach_daemon(*each);
        reach_server(*each);
    }
    pass(SETTLING_MS);
    ck_assert(json_equal(pending_texts(&desk), pending_texts(&box)));

    size_t i;
    const json_t *record, *answered = items_in(&desk, "answered");
    json_array_foreach (answered, i, record) {
        bool got = box_got(fields_peek(json_object_get(record, "answer"), "feedback").data);
        ASSERT_MEMBERS(record, got ? "{'applied':true}" : "{'applied':false}");
    }
    while ((record = pick(&seed, &box, "pending")))
        agent_cancel(record_id(record));
    pass(1000);
    expect_nothing_left();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fleet_set_up, fleet_tear_down);
    tcase_add_test(tests, an_answer_is_published_then_erased_then_settled);
    tcase_add_test(tests, an_answer_at_home_withdraws_it_and_says_whose_it_was);
    tcase_add_test(tests, an_answer_that_crosses_the_ending_is_not_applied);
    tcase_add_test(tests, an_item_whose_ending_is_lost_goes_after_the_next_manifest);
    tcase_add_test(tests, what_ended_during_an_outage_is_never_shown);
    tcase_add_test(tests, an_offer_that_the_server_has_lost_is_asked_for);
    tcase_add_test(tests, a_silent_machines_item_is_marked_then_withdrawn_and_returns_with_it);
    ADD_TABLE(tests, an_outage_loses_no_answer_and_changes_no_waiting_item, outages);
    tcase_add_test(tests, a_refused_answer_is_settled_only_once_the_server_has_erased_it);
    tcase_add_loop_test(tests, an_answer_does_not_reach_a_later_asking_under_the_same_id, 0, 2);
    tcase_add_test(tests, what_has_ended_leaves_the_server);
    tcase_add_test(tests, an_ending_stays_for_the_reviewer_that_answered);
    tcase_add_loop_test(tests, old_documents_bring_nothing_back, 0, 2);
    tcase_add_test(tests, a_machine_whose_serials_have_gone_back_returns);
    ADD_TABLE(tests, an_order_is_carried_out_once, orders);
    tcase_add_loop_test(
        tests, an_order_with_no_turn_id_is_void_once_the_session_or_the_run_has_changed, 0, 4);
    tcase_add_loop_test(tests, messages_that_are_late_lost_doubled_or_out_of_order_break_no_promise,
                        0, SEEDS);
}

#include "clients/web/events/events.h"
#include "records.h"

static void notify(struct events *events, const char *method, json_t *params) {
    events_add_notification(events,
                            keep_json(json_pack("{ss sO}", "method", method, "params", params)));
}

/* The events in a stretch of a stream, as an array. */
static json_t *parse_stream(const char *text) {
    json_t *events = keep_json(json_array());
    for (const char *end; *text; text = end + 2) {
        end = strstr(text, "\n\n");
        ck_assert_ptr_nonnull(end);
        ck_assert_int_eq(strncmp(text, "data: ", 6), 0);
        json_t *event = json_loadb(text + 6, (size_t)(end - text - 6), 0, NULL);
        ck_assert_int_eq(json_array_append_new(events, event), 0);
    }
    return events;
}

static json_t *snapshot_of(struct events *events) {
    AUTO_BUFFER struct buffer snapshot = {0};
    free(events_take(events, &snapshot));
    return json_array_get(parse_stream(snapshot.data), 0);
}

START_TEST(a_snapshot_holds_what_is_pending) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    ASSERT_JSON(snapshot_of(&events),
                "{'type':'snapshot','online':false,'items':[],'sessions':[],'unseenPrompts':0}");
    for (const char *id = "abcd"; *id; id++)
        notify(&events, "item.asked", record_with(FORMATTED("'requestId':'%c'", *id)));
    notify(&events, "item.completed", record_with("'requestId':'b','state':'expired'"));
    notify(&events, "history.deleted", parsed("{'requestIds':['c','unknown'],'prompts':0}"));
    events_add_snapshot(&events, true);
    events_set_unseen_prompts(&events, 3);

    json_t *snapshot = snapshot_of(&events), *plans = json_object_get(snapshot, "items");
    ASSERT_MEMBERS(snapshot, "{'online':true,'unseenPrompts':3}");
    ck_assert_uint_eq(json_array_size(plans), 2);
    ASSERT_MEMBERS(json_array_get(plans, 0), "{'requestId':'a'}");
    ASSERT_MEMBERS(json_array_get(plans, 1), "{'requestId':'d'}");
}

START_TEST(events_are_taken_once_and_in_order) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    notify(&events, "draft.saved", parsed("{'requestId':'p','version':2}"));
    notify(&events, "not.yet.invented", parsed("{}"));
    notify(&events, "history.deleted", parsed("{'requestIds':['p'],'prompts':1}"));
    events_set_unseen_prompts(&events, 0);
    ASSERT_JSON(parse_stream(keep_string(events_take(&events, NULL))),
                "[{'type':'draft','saved':{'requestId':'p','version':2}},"
                "{'type':'deleted','deleted':{'requestIds':['p'],'prompts':1}},"
                "{'type':'prompts','unseenPrompts':0}]");
    ck_assert_str_eq(keep_string(events_take(&events, NULL)), "");
}

#define PLANS 2000

static void request_plans(void *events) {
    json_auto_t *record = json_deep_copy(record_with(""));
    json_auto_t *notification = json_pack("{ss sO}", "method", "item.asked", "params", record);
    for (int i = 0; i < PLANS; i++) {
        json_object_set_new(record, "requestId", json_sprintf("%d", i));
        events_add_notification(events, notification);
    }
}

START_TEST(a_stream_that_begins_while_plans_arrive_gets_each_once) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    uv_thread_t feed;
    ck_assert_int_eq(uv_thread_create(&feed, request_plans, &events), 0);
    AUTO_BUFFER struct buffer snapshot = {0};
    for (bool has_begun = false; !has_begun;) {
        buffer_cut(&snapshot, 0);
        AUTO_FREE char *earlier = events_take(&events, &snapshot);
        has_begun = *earlier != '\0';
    }
    uv_thread_join(&feed);
    json_t *plans = json_object_get(json_array_get(parse_stream(snapshot.data), 0), "items");
    json_t *later = parse_stream(keep_string(events_take(&events, NULL)));
    ck_assert_uint_eq(json_array_size(plans) + json_array_size(later), PLANS);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_snapshot_holds_what_is_pending);
    tcase_add_test(tests, events_are_taken_once_and_in_order);
    tcase_add_test(tests, a_stream_that_begins_while_plans_arrive_gets_each_once);
}

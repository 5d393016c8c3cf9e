#include "clients/web/api/events.h"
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
    struct event_reader reader = {0};
    events_subscribe(events, &reader, &snapshot);
    events_unsubscribe(events, &reader);
    return json_array_get(parse_stream(snapshot.data), 0);
}

START_TEST(a_snapshot_holds_what_is_pending) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    ASSERT_JSON(snapshot_of(&events),
                "{'type':'snapshot','online':false,'items':[],'sessions':[],'problems':[]}");
    for (const char *id = "abcd"; *id; id++)
        notify(&events, "item.asked", record_with(FORMATTED("'requestId':'%c'", *id)));
    notify(&events, "item.completed", record_with("'requestId':'b','state':'expired'"));
    notify(&events, "history.deleted", parsed("{'requestIds':['c','unknown'],'prompts':0}"));
    events_add_snapshot(&events, true);

    json_t *snapshot = snapshot_of(&events), *plans = json_object_get(snapshot, "items");
    ASSERT_MEMBERS(snapshot, "{'online':true}");
    ck_assert_uint_eq(json_array_size(plans), 2);
    ASSERT_MEMBERS(json_array_get(plans, 0), "{'requestId':'a'}");
    ASSERT_MEMBERS(json_array_get(plans, 1), "{'requestId':'d'}");
}

START_TEST(events_are_read_once_and_in_order) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    struct event_reader reader = {0};
    AUTO_BUFFER struct buffer text = {0};
    events_subscribe(&events, &reader, &text);
    notify(&events, "draft.saved", parsed("{'requestId':'p','version':2}"));
    notify(&events, "not.yet.invented", parsed("{}"));
    notify(&events, "history.deleted", parsed("{'requestIds':['p'],'prompts':1}"));
    notify(&events, "prompt.outcome", parsed("{'prompt':'not safe text'}"));
    ck_assert(events_read(&events, &reader, &text));
    ASSERT_JSON(parse_stream(text.data),
                "[{'type':'draft','draft':{'requestId':'p','version':2}},"
                "{'type':'deleted','deleted':{'requestIds':['p'],'prompts':1}},"
                "{'type':'prompts','prompts':null}]");
    events_add_beat(&events);
    ck_assert(events_read(&events, &reader, &text));
    ASSERT_JSON(parse_stream(text.data), "[{'type':'beat','beat':null}]");
    events_end(&events);
    ck_assert(!events_read(&events, &reader, &text));
    events_unsubscribe(&events, &reader);
}

#define PLANS 2000

static void *request_plans(void *events) {
    json_auto_t *record = json_deep_copy(record_with(""));
    json_auto_t *notification = json_pack("{ss sO}", "method", "item.asked", "params", record);
    for (int i = 0; i < PLANS; i++) {
        json_object_set_new(record, "requestId", json_sprintf("%d", i));
        events_add_notification(events, notification);
    }
    return NULL;
}

START_TEST(a_stream_that_begins_while_plans_arrive_gets_each_once) {
    AUTO_EVENTS struct events events;
    events_init(&events);
    struct event_reader first = {0}, second = {0};
    AUTO_BUFFER struct buffer text = {0}, snapshot = {0};
    events_subscribe(&events, &first, &text);
    pthread_t feed;
    ck_assert_int_eq(pthread_create(&feed, NULL, request_plans, &events), 0);
    ck_assert(events_read(&events, &first, &text));
    events_subscribe(&events, &second, &snapshot);
    pthread_join(feed, NULL);
    json_t *plans = json_object_get(json_array_get(parse_stream(snapshot.data), 0), "items");
    json_t *later = parse_stream(buffer_text(&second.unread).data);
    events_unsubscribe(&events, &first);
    events_unsubscribe(&events, &second);
    ck_assert_uint_eq(json_array_size(plans) + json_array_size(later), PLANS);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_snapshot_holds_what_is_pending);
    tcase_add_test(tests, events_are_read_once_and_in_order);
    tcase_add_test(tests, a_stream_that_begins_while_plans_arrive_gets_each_once);
}

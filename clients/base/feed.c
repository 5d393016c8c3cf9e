#include "feed.h"

#include "proto/fields.h"

#define PATIENCE_MS 5000

bool feed_open(struct feed *feed, const char *socket, const char *name,
               struct planlatch_error *error) {
    *feed = (struct feed){.pending = json_object(), .made_up = json_array()};
    feed->link = planlatch_link_open(socket, "ui.register", json_pack("{ss}", "name", name),
                                     PATIENCE_MS, error);
    return feed->link != NULL;
}

void feed_deinit(struct feed *feed) {
    planlatch_link_free(feed->link);
    json_decref(feed->pending);
    json_decref(feed->made_up);
}

json_t *feed_call(struct feed *feed, const char *method, json_t *params,
                  struct planlatch_error *error) {
    feed->calls += feed->online;
    return planlatch_link_call(feed->link, method, params, FEED_CALL_TIMEOUT_MS, error);
}

static const char *id_of(const json_t *record) {
    const char *id = fields_peek(record, "requestId").data;
    return id ? id : "";
}

static json_int_t number_of(const json_t *prompt) {
    return json_integer_value(json_object_get(prompt, "id"));
}

static void make_up(struct feed *feed, const char *method, json_t *record) {
    json_array_append_new(feed->made_up, json_pack("{ss ss sO}", "jsonrpc", "2.0", "method", method,
                                                   "params", record));
}

static void catch_up_on_prompts(struct feed *feed) {
    json_auto_t *page = feed_call(feed, "prompt.list",
                                  json_pack("{si}", "limit", feed->was_online ? 1000 : 1), NULL);
    const json_t *outcomes = json_object_get(page, "outcomes");
    size_t i;
    json_t *record;
    /* What came before this UI did is not news. */
    json_array_foreach (outcomes, i, record)
        if (feed->was_online && number_of(record) > feed->newest_prompt)
            make_up(feed, "prompt.outcome", record);
    if (page)
        feed->newest_prompt = number_of(json_array_get(outcomes, 0));
    feed->given_prompt = 0;
}

static void catch_up_on_plans(struct feed *feed, const json_t *plans) {
    json_auto_t *gone = json_copy(feed->pending);
    for (size_t i = json_array_size(plans); i-- > 0;) {
        json_t *record = json_array_get(plans, i);
        if (json_object_del(gone, id_of(record)) < 0)
            make_up(feed, "plan.requested", record);
    }
    const char *id;
    json_t *known;
    json_object_foreach (gone, id, known) {
        json_auto_t *record = feed_call(feed, "plan.get", json_pack("{ss}", "requestId", id), NULL);
        if (!record) {
            /* Deleted since, or this is another daemon's store. */
            record = json_copy(known);
            json_object_set_new(record, "state", json_string("abandoned"));
        }
        json_object_del(record, "planContent");
        json_object_del(record, "editedPlan");
        make_up(feed, "plan.completed", record);
    }
}

/* False for a notification that catching up has already covered. */
static bool follow(struct feed *feed, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    json_t *record = json_object_get(notification, "params");
    if (planlatch_text_is(method, "plan.requested")) {
        json_t *brief = json_copy(record);
        json_object_del(brief, "planContent");
        json_object_set_new(feed->pending, id_of(record), brief);
    } else if (planlatch_text_is(method, "plan.completed")) {
        json_object_del(feed->pending, id_of(record));
    } else if (planlatch_text_is(method, "prompt.outcome")) {
        if (number_of(record) <= feed->given_prompt)
            return false;
        feed->given_prompt = number_of(record);
        if (feed->given_prompt > feed->newest_prompt)
            feed->newest_prompt = feed->given_prompt;
    }
    return true;
}

enum feed_event feed_step(struct feed *feed, json_t **notification, struct planlatch_error *error) {
    *notification = NULL;
    for (;;) {
        size_t waiting = json_array_size(feed->made_up);
        json_auto_t *message = NULL;
        enum planlatch_link_event event = PLANLATCH_LINK_NOTIFICATION;
        if (waiting) {
            message = json_incref(json_array_get(feed->made_up, waiting - 1));
            json_array_remove(feed->made_up, waiting - 1);
        } else {
            event = planlatch_link_step(feed->link, &message, error);
        }
        switch (event) {
        case PLANLATCH_LINK_IDLE:
            return FEED_IDLE;
        case PLANLATCH_LINK_FAILED:
            return FEED_FAILED;
        case PLANLATCH_LINK_LOST:
            feed->online = false;
            return FEED_OFFLINE;
        case PLANLATCH_LINK_RESULT:
            catch_up_on_prompts(feed);
            catch_up_on_plans(feed, json_object_get(message, "plans"));
            feed->online = feed->was_online = true;
            return FEED_ONLINE;
        case PLANLATCH_LINK_NOTIFICATION:
            if (!follow(feed, message))
                break;
            *notification = json_incref(message);
            return FEED_NOTIFICATION;
        case PLANLATCH_LINK_TAKEN:
            break;
        }
    }
}

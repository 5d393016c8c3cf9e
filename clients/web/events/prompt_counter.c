#include "prompt_counter.h"

#include "clients/web/json/records.h"

static json_t *list_prompts(struct daemon_client *daemon, json_int_t limit) {
    return daemon_client_call_new(daemon, "prompt.list",
                                  json_pack("{sI sb}", "limit", limit, "brief", true), NULL);
}

static json_int_t id_at(const json_t *page, size_t index) {
    const json_t *record = json_array_get(json_object_get(page, "outcomes"), index);
    return json_integer_value(json_object_get(record, "id"));
}

static int count_unseen(struct daemon_client *daemon) {
    json_auto_t *newest = list_prompts(daemon, 1);
    if (!newest)
        return -1;
    /* Deleted ones leave gaps among the ids, so this is only a bound. */
    json_int_t most = id_at(newest, 0) - present_seen_through(newest);
    if (most <= 0)
        return 0;
    json_auto_t *page = list_prompts(daemon, most < PROMPT_COUNT_MAX ? most : PROMPT_COUNT_MAX);
    if (!page)
        return -1;
    int count = 0;
    while (id_at(page, (size_t)count) > present_seen_through(page))
        count++;
    return count;
}

static void run_on_worker(uv_work_t *work) {
    struct prompt_counter *counter = work->data;
    counter->count = count_unseen(&counter->daemon);
}

static void on_finished(uv_work_t *work, int status) {
    (void)status;
    struct prompt_counter *counter = work->data;
    daemon_client_deinit(&counter->daemon);
    bool outdated = counter->state == COUNTER_OUTDATED;
    counter->state = COUNTER_IDLE;
    if (counter->count >= 0)
        counter->counted(counter->owner, (size_t)counter->count);
    if (outdated)
        prompt_counter_update(counter);
}

void prompt_counter_update(struct prompt_counter *counter) {
    if (counter->state != COUNTER_IDLE) {
        counter->state = COUNTER_OUTDATED;
        return;
    }
    counter->state = COUNTER_COUNTING;
    counter->work.data = counter;
    daemon_client_init(&counter->daemon, counter->socket);
    uv_queue_work(counter->loop, &counter->work, run_on_worker, on_finished);
}

void prompt_counter_stop(struct prompt_counter *counter) {
    if (counter->state == COUNTER_IDLE)
        return;
    counter->state = COUNTER_COUNTING;
    daemon_client_interrupt(&counter->daemon);
}

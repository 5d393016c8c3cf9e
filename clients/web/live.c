#include "live.h"

#include "present.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define HEARTBEAT_MS 10000

json_t *live_snapshot(const struct live *live) {
    json_t *rows = json_array(), *record;
    const char *id;
    json_object_foreach (live->feed.pending, id, record)
        json_array_append_new(rows, present_row(record));
    return json_pack("{ss sb so sI}", "type", "snapshot", "online", live->feed.online, "plans",
                     rows, "unseenPrompts", live->unseen_prompts);
}

static void send_unseen_prompts(struct live *live) {
    streams_send(&live->streams,
                 json_pack("{ss sI}", "type", "prompts", "unseenPrompts", live->unseen_prompts));
}

void live_mark_prompts_seen(struct live *live) {
    live->seen_prompt_id = live->feed.newest_prompt;
    if (!live->unseen_prompts)
        return;
    live->unseen_prompts = 0;
    send_unseen_prompts(live);
}

static void pass_on(struct live *live, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    json_t *params = json_object_get(notification, "params");
    if (planlatch_text_is(method, "prompt.outcome")) {
        live->unseen_prompts++;
        send_unseen_prompts(live);
    } else if (planlatch_text_is(method, "draft.saved")) {
        streams_send(&live->streams, json_pack("{ss sO?}", "type", "draft", "saved", params));
    } else {
        json_t *row = present_row(params);
        if (row)
            streams_send(&live->streams, json_pack("{ss so}", "type", "plan", "plan", row));
    }
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct live *live = context;
    if (event == FEED_NOTIFICATION) {
        pass_on(live, notification);
    } else if (event == FEED_FAILED) {
        live->failed = true;
        uv_stop(live->heartbeat.loop);
    } else {
        streams_send(&live->streams, live_snapshot(live));
    }
}

static void on_heartbeat(uv_timer_t *timer) {
    streams_send_heartbeat(timer->data);
}

bool live_start(struct live *live, uv_loop_t *loop, const char *socket) {
    *live = (struct live){.heartbeat.data = &live->streams};
    uv_timer_init(loop, &live->heartbeat);
    uv_timer_start(&live->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    live->failed = !feed_start(&live->feed, loop, socket, "planlatch-web", on_feed, live);
    while (!live->failed && !live->feed.was_online)
        uv_run(loop, UV_RUN_ONCE);
    live->seen_prompt_id = live->feed.newest_prompt;
    return !live->failed;
}

void live_stop(struct live *live) {
    feed_stop(&live->feed);
    uv_close((uv_handle_t *)&live->heartbeat, NULL);
}

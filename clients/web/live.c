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

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void unwatch(struct live *live) {
    if (live->poll)
        uv_close((uv_handle_t *)TAKE(live->poll), free_handle);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    live_settle(poll->data);
}

static void on_retry(uv_timer_t *timer) {
    live_settle(timer->data);
}

static void on_heartbeat(uv_timer_t *timer) {
    streams_send_heartbeat(timer->data);
}

static void watch(struct live *live) {
    struct pollfd wanted = planlatch_link_pollfd(live->feed.link);
    if (wanted.fd >= 0) {
        live->poll = alloc_zeroed(1, sizeof *live->poll);
        if (uv_poll_init(live->retry.loop, live->poll, wanted.fd) < 0)
            abort();
        live->poll->data = live;
        uv_poll_start(live->poll, UV_READABLE | (wanted.events & POLLOUT ? UV_WRITABLE : 0),
                      on_ready);
    }
    int timeout = planlatch_link_timeout(live->feed.link);
    if (timeout >= 0)
        uv_timer_start(&live->retry, on_retry, (uint64_t)timeout + 1, 0);
}

void live_settle(struct live *live) {
    /* A step may close the descriptor, which libuv must have let go of by then. */
    unwatch(live);
    uv_timer_stop(&live->retry);
    for (bool link_changed = false; !live->failed;) {
        json_auto_t *notification = NULL;
        enum feed_event event = feed_step(&live->feed, &notification, &live->error);
        link_changed |= event == FEED_ONLINE || event == FEED_OFFLINE;
        live->failed = event == FEED_FAILED;
        if (notification)
            pass_on(live, notification);
        if (event == FEED_IDLE) {
            if (link_changed)
                streams_send(&live->streams, live_snapshot(live));
            watch(live);
            return;
        }
    }
    uv_stop(live->retry.loop);
}

bool live_start(struct live *live, uv_loop_t *loop, const char *socket) {
    *live = (struct live){.retry.data = live, .heartbeat.data = &live->streams};
    uv_timer_init(loop, &live->retry);
    uv_timer_init(loop, &live->heartbeat);
    uv_timer_start(&live->heartbeat, on_heartbeat, HEARTBEAT_MS, HEARTBEAT_MS);
    live->failed = !feed_open(&live->feed, socket, "planlatch-web", &live->error);
    if (!live->failed)
        live_settle(live);
    while (!live->failed && !live->feed.was_online)
        uv_run(loop, UV_RUN_ONCE);
    live->seen_prompt_id = live->feed.newest_prompt;
    return !live->failed;
}

void live_stop(struct live *live) {
    unwatch(live);
    uv_close((uv_handle_t *)&live->retry, NULL);
    uv_close((uv_handle_t *)&live->heartbeat, NULL);
}

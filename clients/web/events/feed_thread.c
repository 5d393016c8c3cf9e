#include "feed_thread.h"

#include "proto/fields.h"

static void wake_server(struct feed_thread *self) {
    if (self->wake)
        uv_async_send(self->wake);
}

static void on_counted(void *owner, size_t count) {
    struct feed_thread *self = owner;
    events_set_unseen_prompts(self->events, count);
    wake_server(self);
}

static bool concerns_prompts(const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    const json_t *deleted = json_object_get(json_object_get(notification, "params"), "prompts");
    return planlatch_text_is(method, "prompt.outcome") ||
           planlatch_text_is(method, "prompt.seen") || json_integer_value(deleted) > 0;
}

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct feed_thread *self = context;
    switch (event) {
    case FEED_NOTIFICATION:
        events_add_notification(self->events, notification);
        if (concerns_prompts(notification))
            prompt_counter_update(&self->counter);
        break;
    case FEED_ONLINE:
        events_add_snapshot(self->events, true);
        prompt_counter_update(&self->counter);
        break;
    case FEED_OFFLINE:
        events_add_snapshot(self->events, false);
        break;
    case FEED_FAILED:
        self->failed = true;
        if (self->wake)
            uv_async_send(&self->failure);
        break;
    }
    wake_server(self);
}

static void on_stop(uv_async_t *stop) {
    uv_stop(stop->loop);
}

bool feed_thread_init(struct feed_thread *self, const char *socket, struct events *events) {
    *self = (struct feed_thread){
        .events = events,
        .counter = {.loop = &self->loop, .socket = socket, .counted = on_counted, .owner = self}};
    if (uv_loop_init(&self->loop) < 0)
        abort();
    uv_async_init(&self->loop, &self->stop, on_stop);
    if (!feed_start(&self->feed, &self->loop, socket, WEB_UI_NAME, on_feed, self))
        return false;
    while (!self->failed && (!self->feed.was_online || self->counter.state == COUNTER_COUNTING))
        uv_run(&self->loop, UV_RUN_ONCE);
    return !self->failed;
}

void feed_thread_deinit(struct feed_thread *self) {
    feed_stop(&self->feed);
    prompt_counter_stop(&self->counter);
    uv_close((uv_handle_t *)&self->stop, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}

static void run_loop(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
}

void feed_thread_start(struct feed_thread *self, uv_async_t *wake) {
    self->wake = wake;
    uv_async_init(wake->loop, &self->failure, on_stop);
    /* As libuv does when it cannot start its workers. */
    if (uv_thread_create(&self->thread, run_loop, &self->loop) < 0)
        abort();
}

bool feed_thread_stop(struct feed_thread *self) {
    uv_async_send(&self->stop);
    uv_thread_join(&self->thread);
    self->wake = NULL;
    uv_close((uv_handle_t *)&self->failure, NULL);
    return !self->failed;
}

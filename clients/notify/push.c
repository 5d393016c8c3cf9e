#include "push.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/base/services/page_address.h"
#include "clients/base/system/file.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "topic.h"

#include <inttypes.h>
#include <string.h>

#define GATHER_MS 1000 /* the least delay, in which the rest of a burst comes */
#define RETRY_FIRST_MS 1000
#define RETRY_LONGEST_MS 60000
#define LINES_MAX 8
#define AGENT_COLUMNS 30
#define TITLE_COLUMNS 80
#define OVERTAKEN_MAX 256

struct push {
    struct push_settings settings;
    struct topic topic;
    json_t *waits;     /* {record, dueAt, isReminder?}, by the keys of news.h */
    json_t *overtaken; /* the waits of turns that went unanswered, oldest first */
    json_t *pushed;    /* by identity, the time of the last push. It is kept in a file */
    char *pushed_path;
    bool is_online;
    int64_t retry_ms, retry_at;
    uv_timer_t timer;

    /* The message on its way, which a worker reads. */
    uv_work_t work;
    json_t *sending; /* those of `waits` that it tells of; NULL for none */
    char *message, *link;
    bool was_sent;
    struct planlatch_error error;
};

/* Differs between two waits that have had the same key. */
static char *identity_of(const char *key, const json_t *record) {
    return alloc_format("%" PRId64 "%s %s", record_created_at(record),
                        news_is_event(record) ? "!" : "", key);
}

static void set_due(json_t *wait, int64_t delay_ms) {
    json_object_set_new(wait, "dueAt", json_integer(deadline_in(delay_ms)));
}

static int64_t due_at(const json_t *wait) {
    return json_integer_value(json_object_get(wait, "dueAt"));
}

static void set_reminder(const struct push *push, json_t *wait, int64_t pushed_at) {
    int64_t left = push->settings.remind_ms - (planlatch_time_now() - pushed_at);
    const json_t *record = json_object_get(wait, "record");
    bool reminds = push->settings.remind_ms && !record_is_unseen(record) &&
                   record_group(record) != GROUP_FINISHED;
    json_object_set_new(wait, "isReminder", json_true());
    set_due(wait, !reminds ? -1 : left > 0 ? left : 0);
}

static void add_line(struct buffer *message, const struct push *push, const json_t *wait) {
    const json_t *record = json_object_get(wait, "record");
    AUTO_FREE char *heading = news_heading(record);
    AUTO_FREE char *agent = safe_line(fields_peek(record, "agent"));
    AUTO_FREE char *title = safe_line(word_title(record));
    buffer_add_format(message, "%s%s%s", message->length ? "\n" : "",
                      json_object_get(wait, "isReminder") ? "Still waiting: " : "", heading);
    buffer_add_string(message, *agent ? ", from " : "");
    text_add_clipped(message, agent, AGENT_COLUMNS);
    if (push->settings.with_titles && *title) {
        buffer_add_string(message, ": ");
        text_add_clipped(message, title, TITLE_COLUMNS);
    }
}

static void compose(struct push *push) {
    push->sending = json_object();
    struct buffer message = {0};
    const char *key;
    json_t *wait, *record = NULL;
    json_object_foreach (push->waits, key, wait) {
        if (json_object_get(wait, "isReminder") && deadline_left(due_at(wait)) != 0)
            continue;
        record = json_object_get(wait, "record");
        json_object_set(push->sending, key, wait);
        if (json_object_size(push->sending) <= LINES_MAX)
            add_line(&message, push, wait);
    }
    size_t count = json_object_size(push->sending);
    if (count > LINES_MAX)
        buffer_add_format(&message, "\nand %zu more", count - LINES_MAX);
    push->message = buffer_take(&message);
    push->link = page_link(PAGE_ON_A_DEVICE, count == 1 ? record : NULL);
}

/* The file has only what still waits, so it stays small. */
static void note_pushed(struct push *push) {
    json_t *pushed = json_object(), *wait;
    const char *key;
    void *next;
    json_object_foreach_safe (push->waits, next, key, wait) {
        const json_t *record = json_object_get(wait, "record");
        AUTO_FREE char *identity = identity_of(key, record);
        if (json_object_get(push->sending, key) != wait) {
            json_object_set(pushed, identity, json_object_get(push->pushed, identity));
        } else if (news_is_event(record)) {
            json_object_del(push->waits, key);
        } else {
            json_object_set_new(pushed, identity, json_integer(planlatch_time_now()));
            set_reminder(push, wait, planlatch_time_now());
        }
    }
    json_decref(push->pushed);
    push->pushed = pushed;
    if (!file_replace_with_json(push->pushed_path, pushed, &push->error))
        complain("%s, so a restart may repeat a push", push->error.message);
}

static void send_on_worker(uv_work_t *work) {
    struct push *push = work->data;
    push->was_sent = topic_publish(&push->topic, push->message, push->link, &push->error);
}

static void schedule(struct push *push);

static void on_sent(uv_work_t *work, int status) {
    (void)status;
    struct push *push = work->data;
    if (push->was_sent) {
        note_pushed(push);
        push->retry_ms = 0;
    } else {
        push->retry_ms = push->retry_ms ? push->retry_ms * 2 : RETRY_FIRST_MS;
        push->retry_ms = push->retry_ms < RETRY_LONGEST_MS ? push->retry_ms : RETRY_LONGEST_MS;
        complain("a push failed, and will be tried again: %s", push->error.message);
    }
    push->retry_at = deadline_in(push->retry_ms);
    json_decref(TAKE(push->sending));
    free(TAKE(push->message));
    free(TAKE(push->link));
    schedule(push);
}

static int time_to_next(const struct push *push) {
    int64_t next = DEADLINE_NEVER;
    const char *key;
    const json_t *wait;
    json_object_foreach (push->waits, key, wait)
        next = due_at(wait) < next ? due_at(wait) : next;
    return deadline_left(next > push->retry_at ? next : push->retry_at);
}

static void on_timer(uv_timer_t *timer) {
    struct push *push = timer->data;
    int left = time_to_next(push);
    if (left > 0)
        uv_timer_start(timer, on_timer, (uint64_t)left + 1, 0);
    if (left != 0)
        return;
    compose(push);
    uv_queue_work(timer->loop, &push->work, send_on_worker, on_sent);
}

static void schedule(struct push *push) {
    if (push->is_online && !push->sending)
        uv_timer_start(&push->timer, on_timer, 0, 0);
    else
        uv_timer_stop(&push->timer);
}

static void on_arrived(void *context, const char *key, json_t *record) {
    struct push *push = context;
    AUTO_FREE char *identity = identity_of(key, record);
    json_t *wait = json_pack("{sO}", "record", record);
    json_object_set_new(push->waits, key, wait);
    const json_t *pushed_at = json_object_get(push->pushed, identity);
    if (pushed_at)
        set_reminder(push, wait, (int64_t)json_number_value(pushed_at));
    else
        set_due(wait, push->settings.delay_ms > GATHER_MS ? push->settings.delay_ms : GATHER_MS);
}

static void on_left(void *context, const char *key) {
    struct push *push = context;
    json_t *wait = json_object_get(push->waits, key);
    const json_t *record = json_object_get(wait, "record");
    if (record_is_turn(record) && !news_is_event(record) && !json_object_get(push->sending, key))
        json_array_append(push->overtaken, wait);
    if (json_array_size(push->overtaken) > OVERTAKEN_MAX)
        json_array_remove(push->overtaken, 0);
    json_object_del(push->waits, key);
}

/* A quiet turn takes the place of one that the person is thought to know of. If that one's push or
 * reminder was still to come, it comes for this one. */
static void follow_turn(struct push *push, json_t *turn, enum news_weight weight) {
    if (record_state(turn) == PLANLATCH_STATE_ANSWERED && !news_is_event(turn))
        json_object_del(push->waits, record_id(turn));
    if (record_state(turn) != PLANLATCH_STATE_PENDING)
        return;
    for (size_t i = json_array_size(push->overtaken); i-- > 0;) {
        json_t *wait = json_array_get(push->overtaken, i);
        const json_t *earlier = json_object_get(wait, "record");
        if (!record_is_same_session(earlier, turn))
            continue;
        if (weight == NEWS_QUIET &&
            planlatch_text_equal(fields_peek(earlier, "prompt"), fields_peek(turn, "prompt"))) {
            json_object_set(wait, "record", turn);
            json_object_set(push->waits, record_id(turn), wait);
        }
        json_array_remove(push->overtaken, i);
    }
}

void push_follow(struct push *push, const json_t *notification, enum news_weight weight) {
    json_t *record = json_object_get(notification, "params");
    if (record_is_turn(record))
        follow_turn(push, record, weight);
    news_dispatch(&(struct news_listener){on_arrived, on_left, push}, notification, weight);
    schedule(push);
}

void push_set_online(struct push *push, bool is_online) {
    push->is_online = is_online;
    schedule(push);
}

/* One file for each topic, whose name does not give the topic away. */
static char *path_for(const struct topic *topic, struct planlatch_error *error) {
    json_auto_t *hash = digest_of(NULL, planlatch_text_of(topic->url));
    AUTO_FREE char *name = alloc_format("pushed/%.16s.json", json_string_value(hash));
    return file_state_path(name, error);
}

static void on_closed(uv_handle_t *timer) {
    struct push *push = timer->data;
    topic_deinit(&push->topic);
    json_decref(push->waits);
    json_decref(push->overtaken);
    json_decref(push->pushed);
    free(push->pushed_path);
    free(push);
}

struct push *push_new(uv_loop_t *loop, const struct push_settings *settings,
                      struct planlatch_error *error) {
    struct push *push = alloc_zeroed(1, sizeof *push);
    *push = (struct push){.settings = *settings,
                          .waits = json_object(),
                          .overtaken = json_array(),
                          .timer.data = push,
                          .work.data = push};
    uv_timer_init(loop, &push->timer);
    if (topic_open(&push->topic, settings->topic, error))
        push->pushed_path = path_for(&push->topic, error);
    if (push->pushed_path)
        push->pushed = file_read_json(push->pushed_path);
    else
        push_free(TAKE(push));
    return push;
}

void push_free(struct push *push) {
    if (!push)
        return;
    push_set_online(push, false);
    while (push->sending)
        uv_run(push->timer.loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)&push->timer, on_closed);
}

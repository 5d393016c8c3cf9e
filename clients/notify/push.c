#include "push.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/base/services/page_address.h"
#include "clients/base/system/file.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "sender.h"

#include <inttypes.h>
#include <string.h>

#define GATHER_MS 1000 /* the least delay, in which the rest of a burst comes */
/* The quota follows the wall clock, which runs on while a timer sleeps with the machine. */
#define SLEEP_LONGEST_MS 60000
#define LINES_MAX 8
/* With a line more, a push stays under the 4,096 bytes past which ntfy wants an attachment. */
#define ROOMY_BYTES_MAX 2800
#define AGENT_COLUMNS 30
#define TITLE_COLUMNS 80
#define OVERTAKEN_MAX 256

/* A push's id is the time at which it was made. */
struct push {
    struct push_settings settings;
    struct sender sender;
    json_t *waits;     /* {record, dueAt, pushId?}, by the keys of news.h */
    json_t *overtaken; /* the waits of turns that went unanswered, oldest first */
    json_t *sending;   /* those of `waits` that the push on its way tells of; NULL for none */
    bool is_online;
    uv_timer_t timer;

    /* These two are kept in a file. */
    json_t *pushed;       /* by identity, the id of the last push */
    json_t *withdrawable; /* the ids of pushes that the phone still shows */
    char *path;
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
    return fields_peek_integer(wait, "dueAt");
}

/* 0 until it has been pushed. From then on it is due only as a reminder. */
static int64_t push_id_of(const json_t *wait) {
    return fields_peek_integer(wait, "pushId");
}

static void set_pushed(const struct push *push, json_t *wait, int64_t pushed_at) {
    int64_t left = push->settings.remind_ms - (planlatch_time_now() - pushed_at);
    const json_t *record = json_object_get(wait, "record");
    bool reminds = push->settings.remind_ms && !record_is_unseen(record) &&
                   record_group(record) != GROUP_FINISHED;
    json_object_set_new(wait, "pushId", json_integer(pushed_at));
    set_due(wait, !reminds ? -1 : left > 0 ? left : 0);
}

static void add_line(struct buffer *message, const struct push *push, const json_t *wait) {
    const json_t *record = json_object_get(wait, "record");
    AUTO_FREE char *heading = news_heading(record);
    AUTO_FREE char *agent = safe_line(fields_peek(record, "agent"));
    AUTO_FREE char *title = safe_line(word_title(record));
    buffer_add_format(message, "%s%s%s", message->length ? "\n" : "",
                      push_id_of(wait) ? "Still waiting: " : "", heading);
    buffer_add_string(message, *agent ? ", from " : "");
    text_add_clipped(message, agent, AGENT_COLUMNS);
    if (push->settings.with_titles && *title) {
        buffer_add_string(message, ": ");
        text_add_clipped(message, title, TITLE_COLUMNS);
    }
}

static struct topic_request compose(struct push *push) {
    push->sending = json_object();
    struct buffer message = {0};
    size_t lines = 0;
    const char *key;
    json_t *wait, *record = NULL;
    json_object_foreach (push->waits, key, wait) {
        if (push_id_of(wait) && deadline_left(due_at(wait)) != 0)
            continue;
        record = json_object_get(wait, "record");
        json_object_set(push->sending, key, wait);
        if (lines == LINES_MAX || message.length > ROOMY_BYTES_MAX)
            continue;
        add_line(&message, push, wait);
        lines++;
    }
    size_t count = json_object_size(push->sending);
    if (count > lines)
        buffer_add_format(&message, "\nand %zu more", count - lines);
    return (struct topic_request){TOPIC_PUSH, planlatch_time_now(), buffer_take(&message),
                                  page_link(PAGE_ON_A_DEVICE, count == 1 ? record : NULL)};
}

/* The file has only what still waits, so it stays small. */
static void save(struct push *push) {
    json_decref(push->pushed);
    push->pushed = json_object();
    const char *key;
    json_t *wait;
    json_object_foreach (push->waits, key, wait) {
        AUTO_FREE char *identity = identity_of(key, json_object_get(wait, "record"));
        json_object_set(push->pushed, identity, json_object_get(wait, "pushId"));
    }
    json_object_set(push->pushed, "withdrawable", push->withdrawable);
    struct planlatch_error error;
    if (!file_replace_with_json(push->path, push->pushed, &error))
        complain("%s, so a restart may repeat a push", error.message);
}

/* A push that tells of an event stays, since no answer ends that. */
static void note_pushed(struct push *push, int64_t id, bool is_withdrawable) {
    const char *key;
    json_t *wait;
    json_object_foreach (push->sending, key, wait) {
        bool is_event = news_is_event(json_object_get(wait, "record"));
        is_withdrawable &= !is_event;
        if (is_event && json_object_get(push->waits, key) == wait)
            json_object_del(push->waits, key);
        else
            set_pushed(push, wait, id);
    }
    if (is_withdrawable)
        json_array_append_new(push->withdrawable, json_integer(id));
    save(push);
}

/* What has come back while its push was being withdrawn is news again. */
static void note_withdrawn(struct push *push, int64_t id) {
    for (size_t i = json_array_size(push->withdrawable); i-- > 0;)
        if (json_integer_value(json_array_get(push->withdrawable, i)) == id)
            json_array_remove(push->withdrawable, i);
    const char *key;
    json_t *wait;
    json_object_foreach (push->waits, key, wait) {
        if (push_id_of(wait) != id)
            continue;
        json_object_del(wait, "pushId");
        set_due(wait, 0);
    }
    save(push);
}

/* An overtaken turn keeps its push, which has to stand for a quiet turn that may follow. */
static bool is_outdated(const struct push *push, int64_t id) {
    const char *key;
    size_t i;
    const json_t *wait;
    json_object_foreach (push->waits, key, wait)
        if (push_id_of(wait) == id)
            return false;
    json_array_foreach (push->overtaken, i, wait)
        if (push_id_of(wait) == id)
            return false;
    return true;
}

/* 0 for none. One that the quota cannot spare is given up, or it would be tomorrow's burden. */
static int64_t next_to_withdraw(struct push *push) {
    for (size_t i = json_array_size(push->withdrawable); i-- > 0;) {
        int64_t id = json_integer_value(json_array_get(push->withdrawable, i));
        if (!is_outdated(push, id))
            continue;
        if (sender_can_withdraw(&push->sender))
            return id;
        json_array_remove(push->withdrawable, i);
    }
    return 0;
}

static void schedule(struct push *push);

static void on_request_ended(void *context, const struct topic_request *request,
                             const struct topic_result *result) {
    struct push *push = context;
    if (request->kind == TOPIC_PUSH && result->outcome == TOPIC_DONE)
        note_pushed(push, request->push_id, result->is_withdrawable);
    else if (request->kind == TOPIC_WITHDRAW && result->outcome != TOPIC_FAILED)
        note_withdrawn(push, request->push_id);
    json_decref(TAKE(push->sending));
    schedule(push);
}

/* Until a push is due, for news or for reminders alone, and may go. -1 for never. */
static int time_to_push(const struct push *push, enum quota_use use) {
    int64_t next = DEADLINE_NEVER;
    const char *key;
    const json_t *wait;
    json_object_foreach (push->waits, key, wait)
        if (use == (push_id_of(wait) ? QUOTA_FOR_EXTRAS : QUOTA_FOR_NEWS) && due_at(wait) < next)
            next = due_at(wait);
    int64_t allowed_at = deadline_in(sender_push_wait_ms(&push->sender, use));
    return deadline_left(next > allowed_at ? next : allowed_at);
}

static void on_timer(uv_timer_t *timer) {
    struct push *push = timer->data;
    if (push->sender.is_busy)
        return;
    int left =
        timeout_sooner(time_to_push(push, QUOTA_FOR_NEWS), time_to_push(push, QUOTA_FOR_EXTRAS));
    if (left == 0) {
        sender_start(&push->sender, compose(push));
        return;
    }
    int64_t outdated = next_to_withdraw(push);
    if (outdated)
        left = timeout_sooner(left, (int)sender_withdrawal_wait_ms(&push->sender));
    if (left == 0)
        sender_start(&push->sender, (struct topic_request){TOPIC_WITHDRAW, .push_id = outdated});
    else if (left > 0)
        uv_timer_start(timer, on_timer, (uint64_t)timeout_sooner(left, SLEEP_LONGEST_MS) + 1, 0);
}

static void schedule(struct push *push) {
    if (push->is_online)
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
        set_pushed(push, wait, (int64_t)json_number_value(pushed_at));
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
    if (is_online)
        sender_report(&push->sender);
    schedule(push);
}

static bool load(struct push *push, struct planlatch_error *error) {
    AUTO_FREE char *name = alloc_format("pushed/%s.json", push->sender.topic.alias);
    push->path = file_state_path(name, error);
    push->pushed = push->path ? file_read_json(push->path) : NULL;
    size_t i;
    const json_t *id;
    json_array_foreach (json_object_get(push->pushed, "withdrawable"), i, id)
        json_array_append_new(push->withdrawable, json_integer((int64_t)json_number_value(id)));
    return push->path;
}

static void on_closed(uv_handle_t *timer) {
    struct push *push = timer->data;
    json_decref(push->waits);
    json_decref(push->overtaken);
    json_decref(push->pushed);
    json_decref(push->withdrawable);
    free(push->path);
    free(push);
}

struct push *push_new(uv_loop_t *loop, const struct push_settings *settings,
                      struct planlatch_error *error) {
    struct push *push = alloc_zeroed(1, sizeof *push);
    *push = (struct push){.settings = *settings,
                          .waits = json_object(),
                          .overtaken = json_array(),
                          .withdrawable = json_array(),
                          .timer.data = push};
    uv_timer_init(loop, &push->timer);
    if (!sender_open(&push->sender, loop, settings->topic, settings->socket, on_request_ended, push,
                     error) ||
        !load(push, error))
        push_free(TAKE(push));
    return push;
}

void push_free(struct push *push) {
    if (!push)
        return;
    push_set_online(push, false);
    sender_close(&push->sender);
    uv_close((uv_handle_t *)&push->timer, on_closed);
}

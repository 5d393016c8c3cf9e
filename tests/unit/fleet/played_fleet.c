#include "played_fleet.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"

#define MACHINE "box"

struct computer box, desk;
struct share share;
struct reviewer reviewer;

static int64_t clock_ms;
static struct hash reviewer_key;
static json_t *memory;
static json_t *trusted;
static json_t *given; /* by its feedback, the digest that each answer was given to */
static int serial;

static int64_t now(void) {
    return clock_ms;
}

/* ---- The daemons ---- */

static bool is_pending(const json_t *record) {
    return record_state(record) == PLANLATCH_STATE_PENDING;
}

static void announce(struct computer *computer, const char *method, const json_t *record) {
    json_array_append_new(computer->news,
                          json_pack("{ss so}", "method", method, "params", json_deep_copy(record)));
}

static void reply_to_ask(struct computer *computer, json_t *record) {
    json_t *call = json_object_get(computer->waiting, record_id(record));
    if (call)
        json_array_append_new(computer->news, json_pack("{sO s{}}", "id", call, "result"));
    json_object_del(computer->waiting, record_id(record));
}

static void store_pending_new(struct computer *computer, json_t *record) {
    json_object_update_new(
        record, json_pack("{ss ss sO so so}", "state", "pending", "via", "control", "digest",
                          json_object_get(json_object_get(record, "ask"), "detail"), "nonce",
                          json_sprintf("%d", serial), "createdAt",
                          planlatch_time_encode(1800000000000 + serial)));
    serial++;
    json_object_set_new(computer->items, record_id(record), record);
    announce(computer, "item.asked", record);
}

/* Takes over `more`, the members that the record gains. False if it is too late. */
static bool end_new(struct computer *computer, json_t *record, const char *state, json_t *more) {
    json_auto_t *members = more;
    if (!is_pending(record))
        return false;
    json_object_update(record, members);
    fields_put_new(record, "state", json_string(state));
    fields_put_new(record, "completedAt", planlatch_time_encode(planlatch_time_now()));
    announce(computer, "item.completed", record);
    reply_to_ask(computer, record);
    return true;
}

static bool answer(struct computer *computer, json_t *record, json_t *params) {
    return end_new(computer, record, "answered",
                   json_pack("{sO sO* sb}", "answer", json_object_get(params, "answer"),
                             "answeredBy", json_object_get(params, "by"), "delivered", true));
}

static bool has_same(const json_t *a, const json_t *b, const char *member) {
    return json_equal(json_object_get(a, member), json_object_get(b, member));
}

static json_t *change_item(struct computer *computer, const char *method, json_t *record,
                           json_t *params) {
    bool success = true;
    if (strcmp(method, "item.answer") == 0) {
        const char *feedback = fields_peek(json_object_get(params, "answer"), "feedback").data;
        ck_assert_msg(
            json_equal(json_object_get(given, feedback), json_object_get(params, "digest")),
            "no person gave %s to that text", feedback);
        success = has_same(record, params, "digest") && has_same(record, params, "nonce") &&
                  answer(computer, record, params);
    } else if (strcmp(method, "item.cancel") == 0) {
        ck_assert_msg(computer->is_caught_up, "an item was withdrawn on old news");
        success = end_new(computer, record, "cancelled", json_incref(params));
    } else if (strcmp(method, "item.mark") == 0) {
        json_object_update(record, params);
    } else {
        ck_assert_str_eq(method, "item.confirm");
        fields_put_new(record, "applied", json_incref(json_object_get(params, "applied")));
        fields_put_text(record, "appliedReason", fields_peek(params, "reason"));
    }
    return json_pack("{sb}", "success", success);
}

static json_t *call_new(struct fleet_io *io, const char *method, json_t *given_params,
                        struct planlatch_error *error) {
    struct computer *computer = io->context;
    json_auto_t *params = given_params;
    json_t *record = json_object_get(computer->items, record_id(params));
    if (!computer->feed.online)
        planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the daemon is away");
    else if (strcmp(method, "item.list") == 0)
        return json_pack("{so}", "items", json_deep_copy(items_in(computer, "answered")));
    else if (!*record_id(params)) /* about sessions or prompts */
        return json_array_append_new(computer->calls, json_pack("{sO}", method, params))
                   ? NULL
                   : json_object();
    else if (!record)
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no such item");
    else if (strcmp(method, "item.get") == 0)
        return json_deep_copy(record);
    else
        return change_item(computer, method, record, params);
    return NULL;
}

static int64_t send_new(struct fleet_io *io, const char *method, json_t *given_params,
                        struct planlatch_error *error) {
    (void)error;
    struct computer *computer = io->context;
    json_auto_t *params = given_params;
    ck_assert_str_eq(method, "item.ask");
    ck_assert_msg(computer->is_caught_up && computer->feed.online, "it asked on old news");
    json_t *record = json_object_get(computer->items, record_id(params));
    fields_put_new(computer->waiting, record_id(params), json_integer(++computer->last_call));
    if (!record || record_state(record) == PLANLATCH_STATE_ABANDONED)
        store_pending_new(computer, json_deep_copy(params));
    else if (!is_pending(record))
        reply_to_ask(computer, record);
    return computer->last_call;
}

void agent_ask(const char *id, const char *text) {
    store_pending_new(&box, json_pack("{ss ss s{ss ss}}", "kind", "permission", "requestId", id,
                                      "ask", "tool", "Bash", "detail", text));
}

void agent_cancel(const char *id) {
    end_new(&box, json_object_get(box.items, id), "cancelled", json_object());
}

const char *person_answer(struct computer *computer, const json_t *record) {
    const char *feedback = FORMATTED("answer %d", serial++);
    json_object_set(given, feedback, json_object_get(record, "digest"));
    ck_assert(answer(
        computer, json_object_get(computer->items, record_id(record)),
        parsed("{'answer':{'allowed':true,'feedback':'%s'},'by':{'name':'someone'}}", feedback)));
    return feedback;
}

json_t *items_in(const struct computer *computer, const char *state) {
    json_t *found = keep_json(json_array()), *record;
    const char *id;
    json_object_foreach (computer->items, id, record)
        if (fields_is(record, "state", state))
            json_array_append(found, record);
    return found;
}

bool read_news(struct computer *computer) {
    json_auto_t *message = json_incref(json_array_get(computer->news, 0));
    if (!message || !computer->feed.online)
        return false;
    json_array_remove(computer->news, 0);
    json_t *record = json_object_get(message, "params");
    if (is_pending(record))
        json_object_set(computer->feed.pending, record_id(record), record);
    else
        json_object_del(computer->feed.pending, record_id(record));
    if (record)
        computer->role->on_feed(computer->io, FEED_NOTIFICATION, message);
    else
        computer->role->on_reply(computer->io, message);
    return true;
}

void lose_daemon(struct computer *computer) {
    if (!computer->feed.online)
        return;
    computer->feed.online = false;
    json_object_clear(computer->waiting);
    computer->role->on_feed(computer->io, FEED_OFFLINE, NULL);
}

/* As the feed does, it first makes up for the notifications that were missed. */
void reach_daemon(struct computer *computer) {
    if (computer->feed.online)
        return;
    for (size_t i = json_array_size(computer->news); i-- > 0;)
        if (json_object_get(json_array_get(computer->news, i), "id"))
            json_array_remove(computer->news, i);
    computer->feed.online = computer->feed.was_online = true;
    while (read_news(computer))
        continue;
    bool was_connected = computer->is_connected;
    lose_server(computer);
    computer->role->on_feed(computer->io, FEED_ONLINE, NULL);
    if (was_connected)
        reach_server(computer);
}

/* ---- The server ---- */

static void put_last_new(json_t *object, const char *topic, json_t *value) {
    json_object_del(object, topic);
    json_object_set_new(object, topic, value);
}

static void publish_new(struct fleet_io *io, const struct address *machine, const char *topic,
                        json_t *document) {
    ck_assert_str_eq(machine->name, MACHINE);
    put_last_new(((struct computer *)io->context)->outbox, topic,
                 document ? json_deep_copy(document) : json_null());
    json_decref(document);
}

static bool is_publishing(struct fleet_io *io, const struct address *machine, const char *topic) {
    ck_assert_str_eq(machine->name, MACHINE);
    return json_object_get(((struct computer *)io->context)->outbox, topic) != NULL;
}

static bool is_caught_up(struct fleet_io *io) {
    return ((struct computer *)io->context)->is_caught_up;
}

bool upload(struct computer *computer) {
    void *first = json_object_iter(computer->outbox);
    if (!first || !computer->is_connected)
        return false;
    AUTO_FREE char *topic = alloc_format("%s", json_object_iter_key(first));
    json_t *body = json_object_iter_value(first);
    json_auto_t *message = json_pack("{ss sO* sI}", "topic", topic, "body",
                                     json_is_null(body) ? NULL : body, "at", (json_int_t)clock_ms);
    if (json_is_null(body))
        json_object_del(computer->peer->stored, topic);
    else
        put_last_new(computer->peer->stored, topic, json_incref(message));
    if (computer->peer->is_connected)
        json_array_append(computer->peer->inbound, message);
    json_array_append(computer->peer->ever_sent, message);
    json_object_del(computer->outbox, topic);
    return true;
}

bool download(struct computer *computer, size_t index, int copies) {
    json_auto_t *message = json_deep_copy(json_array_get(computer->inbound, index));
    if (!message)
        return false;
    bool ends_backlog = json_is_null(message);
    if (copies < 2 || ends_backlog)
        json_array_remove(computer->inbound, index);
    if (ends_backlog) {
        computer->is_caught_up = true;
        computer->role->on_caught_up(computer->io);
    } else if (copies && computer->feed.online) {
        struct wire_document document = {MACHINE,
                                         share.io.boot.hex,
                                         fields_peek(message, "topic").data,
                                         computer == &box ? reviewer_key : share.address.key,
                                         json_object_get(message, "body"),
                                         clock_ms -
                                             json_integer_value(json_object_get(message, "at"))};
        computer->role->on_document(computer->io, &document);
    }
    return true;
}

void lose_server(struct computer *computer) {
    computer->is_connected = computer->is_caught_up = false;
    json_array_clear(computer->inbound);
}

void reach_server(struct computer *computer) {
    if (computer->is_connected)
        return;
    computer->is_connected = true;
    const char *topic;
    json_t *message;
    json_object_foreach (computer->stored, topic, message)
        json_array_append(computer->inbound, message);
    json_array_append_new(computer->inbound, json_null());
}

/* ---- The two sides ---- */

void flow(void) {
    while (read_news(&box) || read_news(&desk) || upload(&box) || upload(&desk) ||
           download(&box, 0, 1) || download(&desk, 0, 1))
        continue;
}

void tick(int64_t ms) {
    clock_ms += ms;
    share_role.on_tick(&share);
    review_role.on_tick(&reviewer);
}

void pass(int64_t ms) {
    flow();
    for (; ms > 0; ms -= 1000) {
        tick(ms < 1000 ? ms : 1000);
        flow();
    }
}

static void tick_within(struct fleet_io *io, int64_t ms) {
    (void)io;
    ck_assert_int_ge(ms, 0);
}

static char *read_state(const char *folder, const char *name, struct planlatch_error *error) {
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "nothing");
    struct planlatch_text text = fields_peek(memory, FORMATTED("%s/%s", folder, name));
    return text.data ? alloc_string(text) : NULL;
}

static bool write_state(const char *folder, const char *name, const char *text,
                        struct planlatch_error *error) {
    (void)error;
    return json_object_set_new(memory, FORMATTED("%s/%s", folder, name), json_string(text)) == 0;
}

static void start(struct computer *computer) {
    struct hash machine_key = hash_of_new(json_pack("[s]", MACHINE));
    if (computer == &box)
        share =
            (struct share){.address = address_of(MACHINE, &machine_key, ""), .trusted = trusted};
    else
        reviewer = (struct reviewer){.name = "ana", .key = reviewer_key};
    *computer->io = (struct fleet_io){
        computer,      &computer->feed, hash_of_new(json_pack("[s]", computer->role->name)),
        call_new,      send_new,        publish_new,
        is_publishing, is_caught_up,    now,
        tick_within,   read_state,      write_state};
    size_t i;
    const json_t *record, *pending = items_in(computer, "pending");
    json_array_foreach (pending, i, record)
        announce(computer, "item.asked", record);
    reach_daemon(computer);
    reach_server(computer);
}

static void stop(struct computer *computer) {
    computer->feed.online = false;
    computer->role->stop(computer->io);
    lose_server(computer);
    const char *id;
    json_t *call, *waiting = keep_json(json_copy(computer->waiting));
    json_object_foreach (waiting, id, call)
        end_new(computer, json_object_get(computer->items, id), "abandoned", json_object());
    json_object_clear(computer->outbox);
    json_object_clear(computer->feed.pending);
    json_array_clear(computer->news);
}

void kill_and_restart(struct computer *computer) {
    stop(computer);
    clock_ms++;
    start(computer);
}

static struct computer computer_for(const struct fleet_role *role, struct fleet_io *io,
                                    struct computer *peer) {
    return (struct computer){role,
                             io,
                             peer,
                             .feed.pending = keep_json(json_object()),
                             .items = keep_json(json_object()),
                             .waiting = keep_json(json_object()),
                             .news = keep_json(json_array()),
                             .outbox = keep_json(json_object()),
                             .stored = keep_json(json_object()),
                             .calls = keep_json(json_array()),
                             .ever_sent = keep_json(json_array()),
                             .feed.sessions = keep_json(json_object()),
                             .inbound = keep_json(json_array())};
}

void fleet_set_up(void) {
    ck_assert_int_ge(sodium_init(), 0);
    reviewer_key = hash_random();
    trusted = parsed("['%s']", reviewer_key.hex);
    memory = keep_json(json_object());
    given = keep_json(json_object());
    clock_ms = 1000000;
    box = computer_for(&share_role, &share.io, &desk);
    desk = computer_for(&review_role, &reviewer.io, &box);
    start(&box);
    start(&desk);
    pass(10000);
}

void fleet_tear_down(void) {
    stop(&box);
    stop(&desk);
}

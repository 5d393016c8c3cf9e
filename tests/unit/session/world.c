#include "world.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/daemon/reporter.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "clients/agents/kit/work/tracker.h"
#include "proto/fields.h"

#define SEEDS 300
#define THINGS_MAX 128

struct asking {
    struct asking_setup setup;
    char id[8];
    enum kind kind;
    bool is_waiting, is_answered, takes_reply;
    json_t *result_json;
    struct planlatch_result result;
    size_t sent_before_answer;
    const char *fate;
};

struct hook_caller {
    bool is_held, is_killed;
    bool only_listens; /* the agent goes on meanwhile */
};

static struct world {
    const struct played_agent *agent;
    unsigned seed;
    char played[THINGS_MAX]; /* the letter of each step */
    struct session_process process;
    void *machine; /* NULL unless the session's process runs */
    int64_t now;
    struct asking items[THINGS_MAX];
    struct hook_caller hooks[THINGS_MAX];
    size_t item_count, hook_count, sent_count;
    int approvals, grants;
    json_t *transcript, *replies, *report;
    json_t *turn; /* the `ask` of the newest */
    reporter_listener *listener;
    void *listener_context;
} world;

#define REQUIRE(condition)                                                                         \
    ck_assert_msg(condition, "seed %u: %s, after %s", world.seed, #condition, world.played)

void world_send_new(json_t *to_agent) {
    keep_json(to_agent);
    world.sent_count++;
    world.grants += world.agent->grants(to_agent);
    REQUIRE(world.grants <= world.approvals);
    if (world.agent->reply_to)
        json_array_append_new(world.replies, world.agent->reply_to(to_agent));
}

/* The inbox. */

struct asking *asking_start(const struct asking_setup *setup, const json_t *params) {
    REQUIRE(world.item_count < THINGS_MAX);
    struct asking *item = &world.items[world.item_count];
    *item = (struct asking){*setup, .kind = kind_of(params), .is_waiting = true, .fate = ""};
    snprintf(item->id, sizeof item->id, "%u", (unsigned char)world.item_count++);
    if (item->kind == KIND_TURN)
        world.turn = keep_json(json_deep_copy(json_object_get(params, "ask")));
    item->takes_reply = item->kind == KIND_TURN && fields_is_true(world.turn, "canReply");
    return item;
}

void asking_leave(struct asking *item) {
    item->fate = item->is_waiting ? "left" : item->fate;
    item->is_waiting = false;
}

void asking_free(struct asking *item) {
    REQUIRE(!item || !item->is_waiting); /* it would be left in the inbox, abandoned */
}

void asking_withdraw(struct asking *item, const json_t *answered_elsewhere) {
    (void)answered_elsewhere;
    item->fate = item->is_waiting ? "withdrawn" : item->fate;
    item->is_waiting = false;
}

const char *asking_id(const struct asking *item) {
    return item->id;
}

const json_t *asking_result_json(const struct asking *item) {
    return item->result_json;
}

const struct planlatch_result *asking_result(const struct asking *item) {
    return &item->result;
}

void reports_confirm(const char *socket, const char *request_id, const char *failure) {
    (void)socket;
    struct asking *item = &world.items[strtol(request_id, NULL, 10)];
    REQUIRE(item->is_answered && !*item->fate);
    REQUIRE(failure || world.sent_count > item->sent_before_answer);
    item->fate = failure ? FORMATTED("%s", failure) : "applied";
}

void reports_prompt_outcome(const char *socket, const json_t *report) {
    (void)socket, (void)report;
}

struct reporter *reporter_new(uv_loop_t *loop, const char *socket, reporter_listener *listener,
                              void *context) {
    (void)loop, (void)socket;
    world.listener = listener;
    world.listener_context = context;
    return NULL;
}

void reporter_free(struct reporter *reporter) {
    (void)reporter;
    world.listener = NULL;
}

void reporter_update(struct reporter *reporter, const json_t *report) {
    (void)reporter;
    world.report = keep_json(json_deep_copy(report));
}

struct tracker *tracker_new(uv_loop_t *loop, const char *socket) {
    (void)loop, (void)socket;
    return NULL;
}

void origin_set_agent(pid_t agent, const char *variable) {
    (void)agent, (void)variable;
}

static void end_item(struct asking *item, enum planlatch_state state, json_t *result) {
    json_object_set_new(result, "requestId", json_string(item->id));
    json_object_set_new(result, "state", json_string(planlatch_state_name(state)));
    item->result_json = keep_json(result);
    item->result.state = state;
    item->is_answered = state == PLANLATCH_STATE_ANSWERED;
    if (item->kind == KIND_PLAN && item->is_answered)
        ck_assert(planlatch_result_decode(&item->result, result, NULL));
    item->is_waiting = false;
    item->sent_before_answer = world.sent_count;
    item->setup.listener(item->setup.context, ASKING_ENDED);
}

static void answer_newest(bool is_yes, json_t *more) {
    struct asking *item = world.items + world.item_count;
    while (item > world.items && (!item[-1].is_waiting || item[-1].kind == KIND_TURN))
        item--;
    if (item-- == world.items)
        return;
    json_t *answer = item->kind == KIND_PLAN         ? json_pack("{sb}", "approved", is_yes)
                     : item->kind == KIND_PERMISSION ? json_pack("{sb}", "allowed", is_yes)
                     : is_yes ? json_pack("{s[{ss}]}", "answers", "text", "Blue")
                              : json_pack("{sb}", "declined", true);
    if (item->kind == KIND_PLAN && is_yes)
        json_object_set_new(answer, "selectedAction", json_string("interactive"));
    json_object_update(answer, more);
    world.approvals += is_yes;
    end_item(item, PLANLATCH_STATE_ANSWERED,
             json_pack("{so}", item->kind == KIND_PLAN ? "response" : "answer", answer));
}

static void answer_turn(const json_t *answer) {
    for (struct asking *item = world.items + world.item_count; item-- > world.items;)
        if (item->is_waiting && item->kind == KIND_TURN &&
            (item->takes_reply || !json_object_get(answer, "reply")))
            end_item(item, PLANLATCH_STATE_ANSWERED, json_pack("{sO}", "answer", answer));
}

static void request(const char *method) {
    if (world.listener)
        world.listener(world.listener_context, parsed("{'method':'%s'}", method));
}

static void fail_items(bool is_outage) {
    for (struct asking *item = world.items; item < world.items + world.item_count; item++) {
        if (item->is_waiting && !is_outage)
            end_item(item, PLANLATCH_STATE_CANCELLED, json_object());
        else if (item->is_waiting && item->setup.limits.outage_ms != ASKING_NO_LIMIT)
            item->setup.listener(item->setup.context, ASKING_OUTAGE);
    }
}

/* The agent's hooks and files, and the clock. */

bool hook_caller_reply_new(struct hook_caller *hook, json_t *reply) {
    REQUIRE(!hook || hook->is_held);
    if (!hook || hook->is_killed) {
        json_decref(reply);
        return false;
    }
    hook->is_held = false;
    if (reply)
        world_send_new(reply);
    return true;
}

json_t *line_tail_next(struct line_tail *tail, const char *needle) {
    (void)tail, (void)needle;
    json_t *entry = json_incref(json_array_get(world.transcript, 0));
    json_array_remove(world.transcript, 0);
    return entry;
}

int64_t wakeups_now(const struct wakeups *wakeups) {
    (void)wakeups;
    return world.now;
}

void wakeups_in(struct wakeups *wakeups, int64_t delay_ms) {
    (void)wakeups, (void)delay_ms;
}

void wakeups_on_change(struct wakeups *wakeups, const char *path) {
    (void)wakeups, (void)path;
}

/* The session's process. */

static void stop(void) {
    if (world.machine)
        world.agent->machine->stop(TAKE(world.machine));
    for (size_t i = 0; i < world.hook_count; i++)
        world.hooks[i].is_held = false;
}

static void look(void) {
    if (world.machine && !world.agent->machine->look(world.machine))
        stop();
}

static void run_hook(const json_t *event) {
    if (!world.machine)
        world.machine = world.agent->machine->start(&world.process, event);
    struct hook_caller *hook = &world.hooks[world.hook_count++];
    hook->is_held = true;
    hook->only_listens = fields_is(event, "hook_event_name", "planlatch.listen");
    world.agent->machine->look(world.machine);
    world.agent->machine->take(world.machine, hook, event);
}

bool world_kill_hook(void) {
    for (struct hook_caller *hook = world.hooks + world.hook_count; hook-- > world.hooks;) {
        if (!hook->is_held)
            continue;
        hook->is_killed = true;
        if (world.agent->machine->lose)
            world.agent->machine->lose(world.machine, hook);
        hook->is_held = false;
        return true;
    }
    return false;
}

static void play(const char *step) {
    world.played[strlen(world.played)] = *step;
    json_t *json = step[1] ? parsed("%s", step + 1) : NULL;
    if (*step == 'h')
        run_hook(json);
    else if (*step == 't')
        json_array_append(world.transcript, json);
    else if (*step == 'm')
        world.agent->take(json);
    else if (*step == 'y' || *step == 'n')
        answer_newest(*step == 'y', json);
    else if (*step == 'r')
        answer_turn(json ? json : parsed("{'reply':'Go on'}"));
    else if (*step == 's' || *step == 'o')
        request(*step == 's' ? "session.stopRequested" : "session.reopenRequested");
    else if (*step == 'c' || *step == 'x')
        fail_items(*step == 'x');
    else if (*step == 'k')
        world_kill_hook();
    else
        world.now += 10000;
    look();
}

static void let_agent_reply(void) {
    while (json_array_size(world.replies)) {
        json_t *reply = keep_json(json_incref(json_array_get(world.replies, 0)));
        json_array_remove(world.replies, 0);
        world.agent->take(reply);
        look();
    }
}

static void begin(const struct played_agent *agent, unsigned seed) {
    world = (struct world){.agent = agent,
                           .seed = seed,
                           .process.agent = getpid(),
                           .now = 1,
                           .transcript = keep_json(json_array()),
                           .replies = keep_json(json_array())};
    if (agent->begin)
        agent->begin();
}

/* With nothing left to answer, the agent may not be held. Once it has gone, no reply may be left
 * unconfirmed. */
static void end(void) {
    for (const char *const *step = (const char *[]){"c", "w", "w", "w", "c", NULL}; *step; step++) {
        play(*step);
        let_agent_reply();
    }
    for (size_t i = 0; i < world.hook_count; i++)
        REQUIRE(!world.hooks[i].is_held || world.hooks[i].only_listens);
    stop();
    if (world.agent->end)
        world.agent->end();
    for (const struct asking *item = world.items; item < world.items + world.item_count; item++)
        REQUIRE(*item->fate ||
                !json_object_get(json_object_get(item->result_json, "answer"), "reply"));
}

void world_play(const struct played_agent *agent, const struct played_story *story) {
    begin(agent, 0);
    for (const char *const *step = story->steps; *step; step++) {
        play(*step);
        let_agent_reply();
    }
    json_t *fates = keep_json(json_array());
    for (const struct asking *item = world.items; item < world.items + world.item_count; item++)
        if (item->kind != KIND_TURN || story->turn)
            json_array_append_new(fates, json_string(item->fate));
    if (story->turn)
        ASSERT_MEMBERS(world.turn ? world.turn : parsed("{'none':true}"), story->turn);
    ASSERT_JSON(fates, story->items);
    ck_assert_int_eq(world.grants, story->grants);
    ASSERT_MEMBERS(world.report, story->report);
    end();
}

void world_play_disordered(const struct played_agent *agent, const struct played_story *story) {
    static const char *const mishaps[] = {"y", "n", "n{'feedback':'No'}", "c", "x", "k", "w", "r",
                                          "s", "o"};
    unsigned count = 0;
    while (story->steps[count])
        count++;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        begin(agent, seed);
        const char *late = NULL;
        for (unsigned i = 0; i < count; i++) {
            unsigned dice = random_below(&state, 8);
            if (dice == 0 && !late)
                late = story->steps[i];
            else
                play(story->steps[i]);
            if (dice == 1)
                play(story->steps[i]);
            else if (dice == 2)
                play(story->steps[random_below(&state, count)]);
            else if (dice == 3)
                play(mishaps[random_below(&state, COUNT_OF(mishaps))]);
            else if (dice > 5 && late)
                play(TAKE(late));
            if (random_below(&state, 4))
                let_agent_reply();
        }
        end();
    }
}

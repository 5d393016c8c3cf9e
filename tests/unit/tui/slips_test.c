/* No slip answers, stops, starts, jumps or quits. */
#include "desk.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"

#define SEEDS 2
#define ROUNDS 120
#define ITEMS_MAX (ROUNDS * 12)
#define NOT_SHOWN INT64_MAX

static const char *const sentences[] = {
    "that looks fine\r",
    "just do it",
    "quite right\r",
    "30 days\r",
    "15\r",
    "use a comma\r",
    "Hello there!\r",
    "at",
    "/agent:x\r\r",
    "a 2\r",
    "read it again\r",
    "3\r",
    "grab a bag\r",
    "do it\r",
    "stop that\r",
    "s\r\r",
    "new one\r\r",
    "right\r\r",
    "*add this\r\r",
    "xd\r",
    "3 cats\r\r",
    "2 more\r",
};
static const int gaps[] = {0, 100, 450};

static void attach_some_work(const char *id) {
    attach(id, parsed("{'task':{'files':[{'path':'a.c','status':'modified','mark':'m','patch':"
                      "'@@ -1 +1 @@\\n-old\\n+new\\n'}]}}"));
}

static void assert_nothing_happened(void) {
    pass(2 * GUARD_MOMENT_MS);
    ASSERT_CALLS("item.answer", 0);
    ASSERT_CALLS("item.cancel", 0);
    ASSERT_CALLS("session.stop", 0);
    ASSERT_CALLS("start", 0);
    ck_assert_int_eq(desk.jumps, 0);
    ck_assert(!desk.app.quitting);
}

/* In the list and the panel of each kind, and among sessions. */
START_TEST(a_sentence_does_nothing_fast_or_slow) {
    enum kind kind = (enum kind)(_i / 2);
    for (size_t i = 0; i < COUNT_OF(sentences) * 2; i++) {
        if (kind)
            arrive(kind, "a", "'canHandBack':true");
        else
            report_session("s", "'state':'waiting','canStop':true");
        press(_i % 2 ? kind ? "\r" : "4" : "");
        type(sentences[i / 2], i % 2 ? GUARD_MOMENT_MS - 1 : 0);
        assert_nothing_happened();
        desk_tear_down();
        desk_set_up();
    }
}

/* In the message, the files and the diff. */
START_TEST(a_sentence_sends_no_comment) {
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        arrive(KIND_TURN, "a", "");
        attach_some_work("a");
        press(FORMATTED("\r3}cwhy\r%d", _i + 1));
        type(sentences[i], GUARD_MOMENT_MS - 1);
        assert_nothing_happened();
        desk_tear_down();
        desk_set_up();
    }
}

START_TEST(a_diff_that_arrives_under_a_begun_answer_must_be_seen) {
    arrive(KIND_TURN, "a", "");
    press("\rd");
    attach_some_work("a");
    pass(100);
    type("\r", 0);
    assert_nothing_happened();
    press("\r");
    ASSERT_ANSWER("{'dismissed':true}");
}

START_TEST(a_lone_key_jumps_or_quits_once_nothing_follows_it) {
    report_session("s", "'state':'waiting'");
    press("");
    type("tt", 100);
    ck_assert_int_eq(desk.jumps, 0);
    press("");
    ck_assert_int_eq(desk.jumps, 1);
    press("\r");
    ck_assert_int_eq(desk.jumps, 2);
    type("q", 100);
    ck_assert(!desk.app.quitting);
    pass(GUARD_MOMENT_MS);
    ck_assert(desk.app.quitting);
}

START_TEST(text_cancels_the_answer_that_it_began) {
    arrive(KIND_QUESTION, "a", "");
    press("\r");
    type("30 days", 100);
    ASSERT_SHOWS("Text is ignored");
    press("\r");
    assert_nothing_happened();
}

START_TEST(two_quick_keys_allow_only_what_has_been_there_for_a_moment) {
    arrive(KIND_PERMISSION, "a", "");
    pass(100);
    type("a\r", 100);
    ASSERT_SHOWS("too soon");
    press("q");
    type("a\r", 0);
    press("q");
    type("a2\r", 100);
    assert_nothing_happened();
    press("q");
    type("a\r", 100);
    ASSERT_ANSWER("{'allowed':true}");
}

START_TEST(a_text_that_changes_under_a_begun_answer_must_be_seen) {
    arrive(KIND_PERMISSION, "a", "");
    press("a");
    arrive(KIND_PERMISSION, "a", "'preview':'+other'");
    type("\r", 0);
    assert_nothing_happened();
}

/* What follows judges by the frames alone. */
static int64_t item_shown_since[ITEMS_MAX], grant_shown_since, whole_shown_since;
static int item_count, send_count, grant_count, comment_count;
static bool is_in_sentence;

static void note(int64_t *since, bool is_shown) {
    *since = !is_shown ? NOT_SHOWN : *since == NOT_SHOWN ? desk.now : *since;
}

static void watch_frame(void) {
    const char *text = frame();
    /* The lists name other items too, but have the text of only one. */
    const char *name = strstr(text, " item-") == text ? text : strstr(text, "body-");
    long shown = name ? strtol(strchr(name, '-') + 1, NULL, 10) : -1;
    for (int i = 0; i < item_count; i++) {
        note(&item_shown_since[i], i == shown);
    }
    note(&whole_shown_since, strstr(text, "Said: "));
    note(&grant_shown_since, strstr(text, "(*) 2 Always") || strstr(text, "(*) 2 implement") ||
                                 strstr(text, "(*) 3 implement"));
}

static void judge_answer(const char *method, const json_t *params) {
    ck_assert_msg(!is_in_sentence, "a sentence called %s\n%s", method, frame());
    if (desk.app.panel->kind->about != ABOUT_ITEM) /* the next test judges those */
        return;
    const json_t *answer = json_object_get(params, "answer");
    const char *action = fields_peek(json_object_get(answer, "response"), "selectedAction").data;
    int64_t latest = desk.now - GUARD_MOMENT_MS;
    ck_assert_msg(item_shown_since[strtol(record_id(params), NULL, 10)] <= latest,
                  "an unseen item was answered\n%s", frame());
    send_count++;
    if (json_object_get(answer, "comments") && !json_object_get(answer, "response")) {
        ck_assert_msg(whole_shown_since <= latest, "an unseen comment was sent\n%s", frame());
        comment_count++;
    }
    if (json_object_get(answer, "optionId") || (action && strstr(action, "autopilot"))) {
        ck_assert_msg(grant_shown_since <= latest, "an unseen grant was picked\n%s", frame());
        grant_count++;
    }
}

/* One item comes, unless more than `kept` wait. Then the oldest goes. */
static bool come_or_go(uint64_t *seed, unsigned kept) {
    json_t *pending = desk.app.context.feed.pending;
    const json_t *last = json_object_get(pending, FORMATTED("%d", item_count - 1));
    if (record_is_turn(last) && random_below(seed, 2))
        attach_some_work(FORMATTED("%d", item_count - 1));
    if (json_object_size(pending) > kept) {
        change_state(FORMATTED("%s", json_object_iter_key(json_object_iter(pending))), "cancelled");
        return false;
    }
    item_shown_since[item_count] = NOT_SHOWN;
    arrive((enum kind)(KIND_PLAN + random_below(seed, KIND_COUNT - KIND_PLAN)),
           FORMATTED("%d", item_count++), "");
    if (record_is_turn(json_object_get(pending, FORMATTED("%d", item_count - 1))) &&
        random_below(seed, 4))
        attach_some_work(FORMATTED("%d", item_count - 1));
    return true;
}

static void press_unsteadily(uint64_t *seed, char key, bool hurries,
                             bool (*change)(uint64_t *seed, unsigned kept)) {
    static const char any[] = "\r\r\033ar123jkGqt?x dsno*cm}";
    int gap = gaps[random_below(seed, COUNT_OF(gaps))], sends = send_count;
    unsigned slip = random_below(seed, 16);
    if (slip == 0) {
        is_in_sentence = true;
        type(sentences[random_below(seed, COUNT_OF(sentences))], gap);
        is_in_sentence = false;
    }
    if (slip == 1)
        key = any[random_below(seed, sizeof any - 1)];
    if (!hurries && random_below(seed, 4))
        pass(GUARD_MOMENT_MS);
    if (slip > 12)
        change(seed, random_below(seed, 3));
    if (slip > 13)
        pass(gap);
    type((char[]){key, (char)(slip == 2 || slip == 3 ? key : '\0'), '\0'}, gap);
    ck_assert_int_le(send_count, sends + 1);
}

/* Back to the whole inbox, with no marks. */
static void return_to_inbox(void) {
    while (desk.app.panel || desk.app.helping || desk.app.context.input.purpose)
        press("\033");
    const struct lists *lists = &desk.app.lists;
    if (lists->tab != TAB_INBOX)
        press("\0331");
    while (lists->tabs[TAB_INBOX].search || lists_marked_count(lists))
        press("\033");
}

START_TEST(random_input_answers_only_what_was_on_the_screen) {
    static const char *const aims[KIND_COUNT][4] = {
        [KIND_PLAN] = {"\ra\r", "\ra2\r", "\rr\r"},
        [KIND_QUESTION] = {"\r2\r", "a2\r", "r\r"},
        [KIND_PERMISSION] = {"a\r", "a2\r", "r\r"},
        [KIND_TURN] = {"d\r", "\rd\r", "rgo\r\r", "\r3}cy\rr\r\r"},
    };
    uint64_t seed = (uint64_t)_i + 1;
    desk.on_frame = watch_frame;
    desk.on_act = judge_answer;
    whole_shown_since = grant_shown_since = NOT_SHOWN;
    for (int round = 0; round < ROUNDS; round++) {
        bool hurries = random_below(&seed, 3) == 0;
        /* With none kept, the new item comes under the cursor by itself. */
        unsigned kept = random_below(&seed, 4) / 2;
        do
            pass(GUARD_MOMENT_MS);
        while (!come_or_go(&seed, kept));
        pass(100);
        enum kind kind = kind_of(lists_selected(&desk.app.lists));
        for (const char *key =
                 aims[kind]
                     [kind == KIND_TURN && random_below(&seed, 2) ? 3 : random_below(&seed, 3)];
             *key; key++)
            press_unsteadily(&seed, *key, hurries, come_or_go);
        return_to_inbox();
        if (!lists_is_waiting(lists_selected(&desk.app.lists)))
            press("G");
    }
    ck_assert_int_gt(send_count, ROUNDS / 10);
    ck_assert_int_gt(grant_count, 0);
    ck_assert_int_gt(comment_count, 0);
}

/* The same for what is sent from the foot of the panel: several answers, a stop and a start. */
static int64_t listed_since[ITEMS_MAX], foot_shown_since;
static char foot[1024];
static int turn_number, acts[3];

/* A foot is the last titled rule of the frame, and the rows under it. */
static void watch_foot(void) {
    static const char *const titles[] = {"─ Dismiss", "─ Reply", "─ Allow", "─ Deny", "─ St"};
    const char *text = frame(), *title = NULL;
    for (size_t i = 0; i < COUNT_OF(titles) && !title; i++)
        title = strstr(text, titles[i]);
    const char *turn = strstr(text, "turn-");
    char now[sizeof foot];
    snprintf(now, sizeof now, "%.*s%.9s", title ? (int)strcspn(title, "0123456789\n") : 0,
             title ? title : "", turn ? turn : "");
    if (strcmp(now, foot) != 0)
        foot_shown_since = NOT_SHOWN;
    strcpy(foot, now);
    note(&foot_shown_since, title != NULL);
    char folder[32];
    for (int i = 0; i < item_count; i++) {
        snprintf(folder, sizeof folder, "folder-%d.", i);
        /* Several have each one's whole path, and one alone has its project over its text. */
        const char *at = strstr(text, folder), *rule = strstr(text, " of ");
        note(&listed_since[i], at && (!strstr(text, "Inbox") || (rule && strstr(rule, folder))));
    }
}

static void judge_act(const char *method, const json_t *params) {
    int64_t latest = desk.now - GUARD_MOMENT_MS;
    ck_assert_msg(!is_in_sentence, "a sentence called %s\n%s", method, frame());
    if (strcmp(method, "item.answer") == 0) {
        ck_assert_msg(listed_since[strtol(record_id(params), NULL, 10)] <= latest,
                      "an unseen item was answered\n%s", frame());
        ASSERT_TEXT(fields_peek(params, "digest"), FORMATTED("of %s", record_id(params)));
        acts[0] += desk.app.panel->kind->about == ABOUT_NO_RECORD;
        return;
    }
    ck_assert_msg(foot_shown_since <= latest, "%s was not shown\n%s", method, frame());
    bool stops = strcmp(method, "session.stop") == 0;
    ASSERT_SHOWS(stops ? FORMATTED("turn-%s.", fields_peek(params, "turnId").data)
                       : FORMATTED("In %s", fields_peek(params, "cwd").data));
    acts[stops ? 1 : 2]++;
}

static enum kind busy_kind;

/* An item comes or goes, and the session begins another turn. */
static bool stir(uint64_t *seed, unsigned kept) {
    if (random_below(seed, 2)) {
        turn_number++;
        report_session("s", FORMATTED("'state':'working','canStop':true,'turnId':'%d',"
                                      "'prompt':'turn-%d.'",
                                      turn_number, turn_number));
    }
    json_t *pending = desk.app.context.feed.pending;
    if (json_object_size(pending) > kept + 2) {
        change_state(FORMATTED("%s", json_object_iter_key(json_object_iter(pending))), "cancelled");
        return false;
    }
    listed_since[item_count] = NOT_SHOWN;
    const char *call = ",'ask':{'tool':'Bash','detail':'make','format':'command'}";
    arrive(busy_kind, FORMATTED("%d", item_count),
           FORMATTED("'cwd':'/folder-%d.'%s", item_count, busy_kind == KIND_TURN ? "" : call));
    item_count++;
    return true;
}

START_TEST(random_input_answers_several_stops_and_starts_only_as_shown) {
    static const char *const aims[2][4] = {{"G*d\r", "G*rgo\r\r", "4s\r", "n2ego\r\r"},
                                           {"G*a\r", "Gxkxr\r", "4\rs\r", "n\rgo\r\r"}};
    uint64_t seed = (uint64_t)_i + 1;
    busy_kind = _i % 2 ? KIND_PERMISSION : KIND_TURN;
    desk.on_frame = watch_foot;
    desk.on_act = judge_act;
    foot_shown_since = NOT_SHOWN;
    for (int round = 0; round < ROUNDS; round++) {
        bool hurries = random_below(&seed, 3) == 0;
        stir(&seed, 2);
        stir(&seed, 2);
        pass(100);
        for (const char *key = aims[_i % 2][random_below(&seed, 4)]; *key; key++)
            press_unsteadily(&seed, *key, hurries, stir);
        return_to_inbox();
    }
    for (size_t i = 0; i < COUNT_OF(acts); i++)
        ck_assert_int_gt(acts[i], 0);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, desk_set_up, desk_tear_down);
    tcase_add_loop_test(tests, a_sentence_does_nothing_fast_or_slow, 0, 2 * KIND_COUNT);
    tcase_add_loop_test(tests, a_sentence_sends_no_comment, 0, 3);
    tcase_add_test(tests, a_diff_that_arrives_under_a_begun_answer_must_be_seen);
    tcase_add_test(tests, a_lone_key_jumps_or_quits_once_nothing_follows_it);
    tcase_add_test(tests, text_cancels_the_answer_that_it_began);
    tcase_add_test(tests, two_quick_keys_allow_only_what_has_been_there_for_a_moment);
    tcase_add_test(tests, a_text_that_changes_under_a_begun_answer_must_be_seen);
    tcase_add_loop_test(tests, random_input_answers_only_what_was_on_the_screen, 0, SEEDS);
    tcase_add_loop_test(tests, random_input_answers_several_stops_and_starts_only_as_shown, 0,
                        SEEDS);
}

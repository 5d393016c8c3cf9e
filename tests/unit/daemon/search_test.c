/* Search, over an index that trails the store, is missing, or is damaged. */
#include "store_fixture.h"

#include "daemon/search/index.h"
#include "daemon/search/search.h"
#include "daemon/store/records/deletion.h"
#include "daemon/store/wal.h"

static bool incomplete;

static const char *found_in(const char *words, enum planlatch_state state, struct page *page) {
    *page = (struct page){.limit = page->limit, .cursor = page->cursor};
    AUTO_SEARCH_QUERY struct search_query query = search_query_parse(planlatch_text_of(words));
    ASSERT_OK(
        search_items(store, store->writer, (struct item_filter){.state = state}, &query, page),
        store_error);
    incomplete = page->is_incomplete;
    return take_members(page, "requestId");
}

static const char *found(const char *words) {
    return found_in(words, 0, &(struct page){.limit = 100});
}

static void catch_up(void) {
    enum step step;
    do
        step = index_extend(store);
    while (step == STEP_MORE);
    ck_assert_int_eq(step, STEP_DONE);
}

/* Two of these fill a shard. */
static void add_long_plan(const char *id, const char *word) {
    add_plan(id, "{}", FORMATTED("%s%s", word, repeated(" ", (size_t)SHARD_BYTES * 2 / 5)));
}

static void delete_plan(const char *id) {
    expire(id);
    struct deletion deletion = {.id = planlatch_text_of(id), .ids = keep_json(json_array())};
    ck_assert_int_eq(deletion_step(store->writer, &deletion), STEP_DONE);
}

static const struct {
    const char *words, *ids;
} searches[] = {
    {"cach", "ba"},   {"CAFE", "a"},      {"cache  add", "a"}, {"ache", ""},      {"title", "b"},
    {"\"not\"", "b"}, {"cache OR x", ""}, {"NEAR( * ^", ""},   {"content:x", ""}, {"  ", "ba"},
};

START_TEST(words_are_prefixes_and_never_syntax_with_or_without_the_index) {
    add_plan("a", "{}", "Add a cache to the Café");
    add_plan("b", "{'summary':'A title'}", "Caching is \"not\" it");
    ck_assert_str_eq(found(searches[_i].words), searches[_i].ids);
    catch_up();
    ck_assert_str_eq(found(searches[_i].words), searches[_i].ids);
}

static const char *const remembered_records[] = {
    "{'agent':'codex','repo':'api','cwd':'/srv/Work/api/src','branch':'fix/Über','host':'box'}",
    "{'agent':'qwen','cwd':'/srv/My Shop/','prompt':'東京のAPI設計を見直す'}",
    "{'agent':'qwen','repo':'ÉTÉ','cwd':'/home/api','prompt':'ภาษาไทย 한국어를'}",
};

static const struct {
    const char *typed, *ids;
} remembered[] = {
    {"codex", "a"},
    {"京", "b"},
    {"設計", "b"},
    {"api設計", "b"},
    {"計設", ""},
    {"東京\u3000見直", "b"},
    {"ไทย", "c"},
    {"국어", "c"},
    {"\"my shop\"", "b"},
    {"\"shop my\"", ""},
    {"project:api", "ca"},
    {"project:src", "a"},
    {"project:work", ""},
    {"project:work/api", "a"},
    {"project:/srv", "ba"},
    {"project:/sr", ""},
    {"project:/", "cba"},
    {"PROJECT:été", "c"},
    {"project:\"my shop\"", "b"},
    {"project:“My Shop”", "b"},
    {"project:", "cba"},
    {"branch:FIX/uber", "a"},
    {"agent:qwen 東京", "b"},
    {"agent:qwen host:box", ""},
    {"kind:Plan", "cba"},
    {"kind:question", ""},
    {"\"agent:qwen\"", ""},
};

START_TEST(words_and_filters_find_the_same_in_the_store_and_in_single_records) {
    const char *typed = remembered[_i].typed, *singly = "";
    AUTO_SEARCH_QUERY struct search_query query = search_query_parse(planlatch_text_of(typed));
    for (size_t i = 0; i < COUNT_OF(remembered_records); i++) {
        const char *id = FORMATTED("%c", (char)('a' + i));
        add_plan(id, remembered_records[i], "");
        if (search_finds(&query, record_with(id, remembered_records[i]), "plan"))
            singly = FORMATTED("%s%s", id, singly);
    }
    ck_assert_str_eq(found(typed), remembered[_i].ids);
    ck_assert_str_eq(singly, remembered[_i].ids);
}

static const struct {
    const char *members, *edit;
    enum planlatch_state state;
} answers[] = {
    {"{'response':{'approved':false,'feedback':'Très bien'}}", NULL, PLANLATCH_STATE_ANSWERED},
    {"{'response':{'approved':true}}", "Très bien", PLANLATCH_STATE_ANSWERED},
    {"{'answeredElsewhere':{'approved':false,'feedback':'Très bien'}}", NULL,
     PLANLATCH_STATE_CANCELLED},
};

START_TEST(answer_is_found_with_its_plans_words_before_and_after_the_index_has_it) {
    add_plan("a", "{}", "cache");
    catch_up();
    AUTO_ITEM struct item item = {0};
    ck_assert(items_load(store->writer, LITERAL("a"), &item));
    json_object_update(item.record, parsed("%s", answers[_i].members));
    item_set_state(&item, answers[_i].state, NOW);
    ck_assert(items_update(store->writer, &item, keep_json(json_string(answers[_i].edit))));
    for (int is_refreshed = 0; is_refreshed < 2; is_refreshed++) {
        store->index_stale = false;
        ck_assert_str_eq(found("tres cache"), "a");
        ck_assert_int_eq(store->index_stale, !is_refreshed);
        ck_assert_int_eq(index_refresh(store), STEP_DONE);
    }
}

START_TEST(pages_run_across_shards_and_the_unindexed_in_both_directions) {
    for (const char *id = "abcdef"; *id; id++) {
        if (*id == 'f')
            catch_up();
        add_long_plan(FORMATTED("%c", *id), *id == 'c' ? "other" : "word");
    }
    static const char *const expected[2][3] = {{"fe", "db", "a"}, {"ab", "de", "f"}};
    for (int rising = 0; rising < 2; rising++) {
        struct page page = {.limit = 2};
        for (int i = 0; i < 3; i++) {
            ck_assert_str_eq(found_in("word", rising ? PLANLATCH_STATE_PENDING : 0, &page),
                             expected[rising][i]);
            ck_assert_int_eq(page.has_more, i < 2);
        }
    }
}

START_TEST(search_says_when_the_index_is_too_far_behind) {
    for (const char *id = "abc"; *id; id++)
        add_long_plan(FORMATTED("%c", *id), "word");
    found("word");
    ck_assert(incomplete);
    catch_up();
    ck_assert_str_eq(found("word"), "cba");
    ck_assert(!incomplete);
}

START_TEST(mending_wipes_deleted_words_and_keeps_their_neighbours) {
    add_plan("a", "{}", "qqsecret shared");
    add_plan("b", "{}", "shared");
    catch_up();
    ck_assert(file_has(store->index_path, "qsecret"));
    delete_plan("a");
    ck_assert_int_eq(index_refresh(store), STEP_DONE);
    ck_assert_int_eq(wal_empty(store->writer), STEP_DONE);
    ck_assert(!any_file_has("qsecret"));
    ck_assert_str_eq(found("shared"), "b");
}

START_TEST(new_item_in_a_deleted_ones_place_has_only_its_own_words) {
    add_plan("old", "{}", "before");
    catch_up();
    delete_plan("old");
    add_plan("new", "{}", "after");
    ck_assert_int_eq(index_refresh(store), STEP_DONE);
    ck_assert_str_eq(found("before"), "");
    ck_assert_str_eq(found("after"), "new");
}

START_TEST(damaged_index_is_made_again) {
    add_plan("a", "{}", "word");
    catch_up();
    FILE *index = alloc_check(fopen(store->index_path, "r+b"));
    fputs(repeated("junk", 4096), index);
    fclose(index);
    ck_assert_str_eq(found("word"), "a");
    catch_up();
    ck_assert(!file_has(store->index_path, "junk"));
    ck_assert(file_has(store->index_path, "word"));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, store_set_up, store_tear_down);
    ADD_TABLE(tests, words_are_prefixes_and_never_syntax_with_or_without_the_index, searches);
    ADD_TABLE(tests, words_and_filters_find_the_same_in_the_store_and_in_single_records,
              remembered);
    ADD_TABLE(tests, answer_is_found_with_its_plans_words_before_and_after_the_index_has_it,
              answers);
    tcase_add_test(tests, pages_run_across_shards_and_the_unindexed_in_both_directions);
    tcase_add_test(tests, search_says_when_the_index_is_too_far_behind);
    tcase_add_test(tests, mending_wipes_deleted_words_and_keeps_their_neighbours);
    tcase_add_test(tests, new_item_in_a_deleted_ones_place_has_only_its_own_words);
    tcase_add_test(tests, damaged_index_is_made_again);
}

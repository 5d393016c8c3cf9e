/* The SQLite store, on real files in a folder of its own. */
#include "store_fixture.h"

#include "daemon/store/records/blocked_prompts.h"
#include "daemon/store/records/ids.h"
#include "daemon/store/wal.h"

#include <ftw.h>
#include <sys/stat.h>

static json_t *whole_record(const char *id) {
    json_t *record = items_load_whole(store->writer, planlatch_text_of(id), KIND_ANY);
    ASSERT_OK(record || store_error.code == PLANLATCH_ERROR_NOT_FOUND, store_error);
    return record ? keep_json(record) : NULL;
}

/* The next page's ids, run together. */
static const char *listed(struct item_filter filter, struct page *page) {
    *page = (struct page){.limit = page->limit, .cursor = page->cursor};
    ASSERT_OK(list_items(store->writer, &filter, NULL, page), store_error);
    return take_members(page, "requestId");
}

START_TEST(plan_survives_reopening) {
    json_t *record = record_with("p", "{'agent':'x\\u0000y','sessionId':'s','timeoutMs':9}");
    add_record(record, LITERAL("# a\0b\r\n🙂"));
    reopen_store();
    json_object_update(record, parsed("{'planContent':'# a\\u0000b\\r\\n🙂'}"));
    ck_assert(json_equal(whole_record("p"), record));
    ck_assert_ptr_null(whole_record("q"));
}
END_TEST

START_TEST(answer_survives_reopening) {
    add_plan("p", "{}", "# T");
    AUTO_ITEM struct item item = {0};
    ASSERT_OK(items_load(store->writer, LITERAL("p"), &item), store_error);
    item_set_state(&item, PLANLATCH_STATE_ANSWERED, NOW);
    item_set_new(&item, "response", json_pack("{sb}", "approved", true));
    ASSERT_OK(
        items_update(store->writer, &item, keep_json(planlatch_text_encode(LITERAL("new\0text")))),
        store_error);
    reopen_store();
    ASSERT_MEMBERS(whole_record("p"), "{'state':'answered','response':{'approved':true},"
                                      "'planContent':'# T','editedPlan':'new\\u0000text'}");
    AUTO_PAGE struct page page = {.limit = 1};
    ck_assert(list_items(store->writer, &(struct item_filter){0}, NULL, &page));
    ASSERT_MEMBERS(json_array_get(page.records, 0),
                   "{'state':'answered','planContent':null,'editedPlan':null}");
}
END_TEST

START_TEST(change_is_rolled_back_when_its_companion_fails) {
    add_plan("a", "{}", "# T");
    add_plan("taken", "{}", "# T");
    AUTO_ITEM struct item replaced = {0};
    ASSERT_OK(items_load(store->writer, LITERAL("a"), &replaced), store_error);
    item_set_state(&replaced, PLANLATCH_STATE_SUPERSEDED, NOW);
    AUTO_ITEM struct item duplicate = {.record = json_incref(record_with("taken", "{}"))};
    ck_assert(!items_add(store->writer, &duplicate, LITERAL(""), &replaced, NULL));
    ASSERT_ERROR(store_error, -32005, "request_id");
    ASSERT_MEMBERS(whole_record("a"), "{'state':'pending'}");

    add_plan("later", "{}", "# T");
    reopen_store();
    ck_assert_ptr_nonnull(whole_record("later"));
}
END_TEST

static void add_history(void) {
    for (int i = 0; i < 6; i++)
        add_plan(FORMATTED("%c", 'a' + i), i % 2 ? "{'sessionId':'odd'}" : "{'sessionId':'even'}",
                 "# T");
    expire("b");
    expire("e");
}

static const struct {
    enum planlatch_state state;
    const char *session;
    int64_t limit;
    const char *pages;
} listings[] = {
    {PLANLATCH_STATE_PENDING, NULL, 9, "acdf|"},  {PLANLATCH_STATE_PENDING, NULL, 3, "acd|f|"},
    {PLANLATCH_STATE_PENDING, NULL, 2, "ac|df|"}, {PLANLATCH_STATE_PENDING, "odd", 1, "d|f|"},
    {PLANLATCH_STATE_NONE, NULL, 4, "fedc|ba|"},  {PLANLATCH_STATE_NONE, NULL, 6, "fedcba|"},
    {PLANLATCH_STATE_NONE, "even", 2, "ec|a|"},   {PLANLATCH_STATE_EXPIRED, NULL, 1, "e|b|"},
    {PLANLATCH_STATE_EXPIRED, "odd", 5, "b|"},    {PLANLATCH_STATE_ANSWERED, NULL, 5, "|"},
};

START_TEST(pending_plans_page_oldest_first_and_others_newest_first) {
    add_history();
    struct item_filter filter = {.state = listings[_i].state,
                                 .session_id = planlatch_text_of(listings[_i].session)};
    struct page page = {.limit = listings[_i].limit};
    const char *pages = "";
    do
        pages = FORMATTED("%s%s|", pages, listed(filter, &page));
    while (page.has_more);
    ck_assert_str_eq(pages, listings[_i].pages);
}
END_TEST

START_TEST(changes_between_pages_skip_and_repeat_nothing) {
    add_history();
    struct item_filter pending = {.state = PLANLATCH_STATE_PENDING}, all = {0};
    struct page pending_page = {.limit = 3}, all_page = {.limit = 3};
    ck_assert_str_eq(listed(pending, &pending_page), "acd");
    ck_assert_str_eq(listed(all, &all_page), "fed");
    expire("a");
    add_plan("g", "{}", "# T");
    ck_assert_str_eq(listed(pending, &pending_page), "fg");
    ck_assert_str_eq(listed(all, &all_page), "cba");
}
END_TEST

START_TEST(page_of_huge_records_ends_early) {
    const char *summary = repeated("x", PAGE_BYTES_MAX / 2);
    for (int i = 0; i < 3; i++)
        add_plan(FORMATTED("%d", i), FORMATTED("{'summary':'%s'}", summary), "");
    struct page page = {.limit = 100};
    ck_assert_str_eq(listed((struct item_filter){0}, &page), "21");
    ck_assert_str_eq(listed((struct item_filter){0}, &page), "0");
    ck_assert(!page.has_more);
}
END_TEST

#define RANDOM_TAIL "-1111-4111-8111-111111111111"

static const struct {
    const char *prefix, *id;
    int code;
} prefixes[] = {
    {"abcd", NULL, -32003},
    {"abcd~", "abcd~", 0},
    {"abcd1", "abcd1", 0}, /* a whole id beats a longer one that someone chose */
    {"abce", "abce", 0},
    {"abc", NULL, -32002},
    {"abc_", NULL, -32002},
    {"abc%", NULL, -32002},
    {"ABCD", NULL, -32002},
    {"11111111", NULL, -32003}, /* but not one that lists show like this */
    {"22222222", NULL, -32003}, /* even when that has ended */
    {"1111", NULL, -32003},     /* nor a waiting one that was cut shorter */
    {"2222", "2222", 0},
    {"11111111-", "11111111" RANDOM_TAIL, 0},
    {"33333333" RANDOM_TAIL, "33333333" RANDOM_TAIL, 0},
};

START_TEST(prefix_names_one_item_or_none) {
    static const char *const ids[] = {"abcd2",
                                      "abcd~",
                                      "abcd1",
                                      "abcd10",
                                      "abce",
                                      "11111111" RANDOM_TAIL,
                                      "11111111",
                                      "1111",
                                      "22222222",
                                      "2222",
                                      "22222222" RANDOM_TAIL,
                                      "33333333" RANDOM_TAIL,
                                      "33333333" RANDOM_TAIL "0"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        add_plan(ids[i], "{}", "# T");
    expire("22222222" RANDOM_TAIL);
    json_auto_t *id =
        ids_resolve(store->writer, planlatch_text_of(prefixes[_i].prefix), KIND_ANY, false);
    ck_assert_pstr_eq(json_string_value(id), prefixes[_i].id);
    ck_assert_int_eq(id ? 0 : store_error.code, prefixes[_i].code);
}
END_TEST

static const char *listed_prompts(const char *session, struct page *page) {
    *page = (struct page){.limit = page->limit, .cursor = page->cursor};
    ASSERT_OK(blocked_prompts_list(store->writer, planlatch_text_of(session), page), store_error);
    return take_members(page, "detail");
}

START_TEST(prompts_page_newest_first) {
    for (int i = 0; i < 5; i++)
        ck_assert(blocked_prompts_add(
            store->writer,
            parsed(
                "{'via':'control','outcome':{'prompt_kept':true},'detail':'%d','sessionId':'%s'}",
                i, i % 2 ? "odd" : "even"),
            (struct planlatch_text){0}));
    struct page page = {.limit = 3};
    ck_assert_str_eq(listed_prompts(NULL, &page), "432");
    ck_assert_str_eq(listed_prompts(NULL, &page), "10");
    ck_assert(!page.has_more);
    ck_assert_str_eq(listed_prompts("odd", &(struct page){.limit = 3}), "31");
}
END_TEST

START_TEST(pinned_log_does_not_start_over_and_nor_does_one_that_was_appended_to) {
    add_plan("long", "{}", repeated("old words ", 10000));
    struct database *pin = store_borrow(store, NULL), *other = store_borrow(store, NULL);
    ck_assert(wal_pin(pin));
    ck_assert_int_eq(wal_copy(other, store->log_bytes), STEP_DONE);
    size_t copied = store->log_bytes;
    ck_assert(wal_append_nothing(other));
    wal_unpin(pin);
    add_plan("short", "{}", "# T");
    ck_assert_uint_gt(store->log_bytes, copied);
    store_give_back(store, pin);
    store_give_back(store, other);
}
END_TEST

static void assert_refused_untouched(const char *cause) {
    struct planlatch_text before = bytes_of(database_path);
    ck_assert_ptr_null(store_open(store_folder, &store_error));
    ASSERT_ERROR(store_error, -32005, cause);
    ASSERT_ERROR(store_error, -32005, database_path);
    ck_assert(planlatch_text_equal(bytes_of(database_path), before));
}

/* Leaves any write-ahead log behind, as a crash would. */
static void run_as_another_program(const char *sql) {
    sqlite3 *database;
    ck_assert_int_eq(sqlite3_open(database_path, &database), SQLITE_OK);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

START_TEST(newer_database_is_refused_with_its_log_untouched) {
    close_store();
    run_as_another_program("PRAGMA user_version = 1000");
    const char *log_path = FORMATTED("%s-wal", database_path);
    struct planlatch_text log = bytes_of(log_path);
    ck_assert_uint_gt(log.length, 0);
    assert_refused_untouched("newer");
    ck_assert(planlatch_text_equal(bytes_of(log_path), log));
}
END_TEST

static const char *const foreign_schemas[] = {
    "CREATE TABLE recipes (name)",
    "CREATE TABLE plans (name); PRAGMA user_version = 1",
};

START_TEST(foreign_database_is_refused_untouched) {
    close_store();
    ck_assert_int_eq(remove(database_path), 0);
    run_as_another_program(foreign_schemas[_i]);
    assert_refused_untouched("not a planlatch database");
}
END_TEST

static const struct {
    long offset;
    const char *cause;
} corruptions[] = {{0, "not a database"}, {100, "malformed"}};

START_TEST(corrupt_database_is_refused_untouched) {
    close_store();
    FILE *file = alloc_check(fopen(database_path, "r+b"));
    ck_assert_int_eq(fseek(file, corruptions[_i].offset, SEEK_SET), 0);
    fputs(repeated("junk", 64), file);
    fclose(file);
    assert_refused_untouched(corruptions[_i].cause);
}
END_TEST

START_TEST(emptied_database_is_refused_while_its_log_has_data) {
    close_store();
    run_as_another_program("CREATE TABLE unsaved (name)");
    ck_assert_int_eq(truncate(database_path, 0), 0);
    assert_refused_untouched("write-ahead log");
}
END_TEST

static const char *const damaged_records[] = {"{\"requestId\":", "[]", "{}"};

START_TEST(damaged_record_is_an_error_and_not_a_missing_plan) {
    add_plan("p", "{}", "# T");
    ck_assert(database_run(store->writer, "UPDATE items SET record = ?1, checksum = ?2",
                           SQL_VALUES(sql_string(damaged_records[_i]),
                                      sql_checksum(planlatch_text_of(damaged_records[_i])))));
    AUTO_ITEM struct item item = {0};
    ck_assert(!items_require(store->writer, LITERAL("p"), KIND_ANY, &item));
    ASSERT_ERROR(store_error, -32002, "damaged");
}
END_TEST

START_TEST(second_open_is_refused_and_the_first_goes_on) {
    for (int attempt = 0; attempt < 2; attempt++) {
        ck_assert_ptr_null(store_open(store_folder, &store_error));
        ASSERT_ERROR(store_error, PLANLATCH_ERROR_SYSTEM, "already using");
    }
    add_plan("p", "{}", "# T");
    reopen_store();
    ck_assert_ptr_nonnull(whole_record("p"));
}
END_TEST

static int assert_private(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)walk;
    unsigned mode = status->st_mode & ALLPERMS;
    ck_assert_msg(mode == (type == FTW_D ? 0700 : 0600), "%s has mode %o", path, mode);
    return 0;
}

START_TEST(files_and_folders_are_private) {
    add_plan("p", "{}", "# T");
    ck_assert_int_eq(access(FORMATTED("%s-wal", database_path), F_OK), 0);
    ck_assert_int_eq(nftw(scratch_folder, assert_private, 8, FTW_PHYS), 0);
}
END_TEST

START_TEST(restored_database_is_made_private_again) {
    close_store();
    ck_assert_int_eq(chmod(database_path, 0644), 0);
    reopen_store();
    ck_assert_int_eq(nftw(scratch_folder, assert_private, 8, FTW_PHYS), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, store_set_up, store_tear_down);
    tcase_add_test(tests, plan_survives_reopening);
    tcase_add_test(tests, answer_survives_reopening);
    tcase_add_test(tests, change_is_rolled_back_when_its_companion_fails);
    ADD_TABLE(tests, pending_plans_page_oldest_first_and_others_newest_first, listings);
    tcase_add_test(tests, changes_between_pages_skip_and_repeat_nothing);
    tcase_add_test(tests, page_of_huge_records_ends_early);
    ADD_TABLE(tests, prefix_names_one_item_or_none, prefixes);
    tcase_add_test(tests, pinned_log_does_not_start_over_and_nor_does_one_that_was_appended_to);
    tcase_add_test(tests, prompts_page_newest_first);
    tcase_add_test(tests, newer_database_is_refused_with_its_log_untouched);
    ADD_TABLE(tests, foreign_database_is_refused_untouched, foreign_schemas);
    ADD_TABLE(tests, corrupt_database_is_refused_untouched, corruptions);
    tcase_add_test(tests, emptied_database_is_refused_while_its_log_has_data);
    ADD_TABLE(tests, damaged_record_is_an_error_and_not_a_missing_plan, damaged_records);
    tcase_add_test(tests, second_open_is_refused_and_the_first_goes_on);
    tcase_add_test(tests, files_and_folders_are_private);
    tcase_add_test(tests, restored_database_is_made_private_again);
}

/* The SQLite store, on real files in a folder of its own. */
#include "tests/unit/support.h"

#include "daemon/store/database.h"
#include "daemon/store/history.h"
#include "daemon/store/plans.h"
#include "daemon/store/prompts.h"

#include <ftw.h>
#include <sys/stat.h>

#define NOW 1000000000000

static struct planlatch_error error;
static struct store *store;
static char *scratch, *folder, *database_path;

static void close_store(void) {
    store_free(TAKE(store));
}

static void reopen(void) {
    close_store();
    store = store_open(folder, &error);
    ASSERT_OK(store, error);
}

static void set_up(void) {
    const char *temporary = getenv("TMPDIR");
    scratch = alloc_format("%s/planlatch-store-XXXXXX", temporary ? temporary : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    folder = alloc_format("%s/state/planlatch", scratch);
    database_path = alloc_format("%s/planlatch.db", folder);
    umask(0); /* so that only the store's own care keeps its files private */
    reopen();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void tear_down(void) {
    close_store();
    ck_assert_int_eq(nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(scratch);
    free(folder);
    free(database_path);
}

static struct planlatch_plan new_plan(const json_t *request) {
    struct planlatch_plan plan = {
        .state = PLANLATCH_STATE_PENDING, .revision = 1, .created_at = NOW};
    ASSERT_OK(planlatch_request_decode(&plan.request, request, &error), error);
    return plan;
}

static struct planlatch_plan small_plan(const char *id, const char *session) {
    return new_plan(parsed("{'requestId':'%s','sessionId':'%s','planContent':'# T'}", id, session));
}

static void add(struct planlatch_plan plan) {
    ASSERT_OK(store_write(store, NULL, &plan, &error), error);
}

static void expire(const char *id) {
    AUTO_STORED struct stored_plan stored = {0};
    ASSERT_OK(store_load(store, planlatch_text_of(id), &stored, &error), error);
    stored.plan.state = PLANLATCH_STATE_EXPIRED;
    stored.plan.completed_at = NOW;
    ASSERT_OK(store_write(store, &stored, NULL, &error), error);
}

static json_t *whole_record(const char *id) {
    AUTO_STORED struct stored_plan stored = {0};
    ASSERT_OK(store_load(store, planlatch_text_of(id), &stored, &error), error);
    if (!stored.found)
        return NULL;
    ASSERT_OK(store_load_texts(store, &stored, &error), error);
    return keep_json(planlatch_plan_encode(&stored.plan));
}

/* One member of each record, run together. Takes over the list. */
static const char *joined(json_t *records, const char *member) {
    ASSERT_OK(keep_json(records), error);
    const char *all = "";
    size_t i;
    json_t *record;
    json_array_foreach (records, i, record)
        all = FORMATTED("%s%s", all, json_string_value(json_object_get(record, member)));
    return all;
}

static const char *listed(struct plan_filter filter, struct page *page) {
    return joined(store_list_plans(store, &filter, page, &error), "requestId");
}

static const char *listed_prompts(const char *session, struct page *page) {
    return joined(store_list_prompts(store, planlatch_text_of(session), page, &error), "detail");
}

static json_t *report(const char *members, enum planlatch_via via, bool expect_new) {
    struct planlatch_report sent;
    const json_t *params = parsed("{'outcome':{'promptKept':true,'reason':'r'},%s}", members);
    ASSERT_OK(planlatch_report_decode(&sent, params, &error), error);
    bool is_new;
    json_t *record = keep_json(store_add_prompt(store, &sent, via, NOW, &is_new, &error));
    ASSERT_OK(record, error);
    ck_assert_int_eq(is_new, expect_new);
    return record;
}

START_TEST(plan_survives_reopening) {
    struct planlatch_plan plan = new_plan(
        parsed("{'requestId':'p','planContent':'# a\\u0000b\\r\\n🙂','agent':'x\\u0000y',"
               "'sessionId':'s','timeoutMs':9,'planConfig':{'model':'m'}}"));
    plan.via = PLANLATCH_VIA_AGENT;
    add(plan);
    reopen();
    ck_assert(json_equal(whole_record("p"), keep_json(planlatch_plan_encode(&plan))));
    ck_assert_ptr_null(whole_record("q"));
}
END_TEST

START_TEST(answer_survives_reopening) {
    add(small_plan("p", "s"));
    AUTO_STORED struct stored_plan stored = {0};
    ASSERT_OK(store_load(store, LITERAL("p"), &stored, &error), error);
    stored.plan.state = PLANLATCH_STATE_ANSWERED;
    stored.plan.response.approved = true;
    stored.plan.edited_plan = LITERAL("new\0text");
    ASSERT_OK(store_write(store, &stored, NULL, &error), error);
    reopen();
    ASSERT_MEMBERS(whole_record("p"), "{'state':'answered','response':{'approved':true},"
                                      "'planContent':'# T','editedPlan':'new\\u0000text'}");
    ASSERT_MEMBERS(json_array_get(keep_json(store_list_plans(store, &(struct plan_filter){0},
                                                             &(struct page){0}, &error)),
                                  0),
                   "{'state':'answered','planContent':null,'editedPlan':null}");
}
END_TEST

START_TEST(change_is_rolled_back_when_its_companion_fails) {
    add(small_plan("a", "s"));
    add(small_plan("taken", "t"));
    AUTO_STORED struct stored_plan stored = {0};
    ASSERT_OK(store_load(store, LITERAL("a"), &stored, &error), error);
    stored.plan.state = PLANLATCH_STATE_SUPERSEDED;
    struct planlatch_plan duplicate = small_plan("taken", "s");
    ck_assert(!store_write(store, &stored, &duplicate, &error));
    ASSERT_ERROR(error, -32005, "request_id");
    ASSERT_MEMBERS(whole_record("a"), "{'state':'pending'}");

    add(small_plan("later", "u"));
    reopen();
    ck_assert_ptr_nonnull(whole_record("later"));
}
END_TEST

static void add_history(void) {
    for (int i = 0; i < 6; i++)
        add(small_plan(FORMATTED("%c", 'a' + i), i % 2 ? "odd" : "even"));
    expire("b");
    expire("e");
}

static const struct {
    enum planlatch_state state;
    const char *session;
    int64_t limit;
    const char *pages;
} listings[] = {
    {PLANLATCH_STATE_PENDING, NULL, 0, "acdf|"},  {PLANLATCH_STATE_PENDING, NULL, 3, "acd|f|"},
    {PLANLATCH_STATE_PENDING, NULL, 2, "ac|df|"}, {PLANLATCH_STATE_PENDING, "odd", 1, "d|f|"},
    {PLANLATCH_STATE_NONE, NULL, 4, "fedc|ba|"},  {PLANLATCH_STATE_NONE, NULL, 6, "fedcba|"},
    {PLANLATCH_STATE_NONE, "even", 2, "ec|a|"},   {PLANLATCH_STATE_EXPIRED, NULL, 1, "e|b|"},
    {PLANLATCH_STATE_EXPIRED, "odd", 5, "b|"},    {PLANLATCH_STATE_ANSWERED, NULL, 5, "|"},
};

START_TEST(pending_plans_page_oldest_first_and_others_newest_first) {
    add_history();
    struct plan_filter filter = {.state = listings[_i].state,
                                 .session_id = planlatch_text_of(listings[_i].session)};
    struct page page = {.limit = listings[_i].limit};
    const char *pages = "";
    do
        pages = FORMATTED("%s%s|", pages, listed(filter, &page));
    while (page.cursor);
    ck_assert_str_eq(pages, listings[_i].pages);
}
END_TEST

START_TEST(changes_between_pages_skip_and_repeat_nothing) {
    add_history();
    struct plan_filter pending = {.state = PLANLATCH_STATE_PENDING}, all = {0};
    struct page pending_page = {.limit = 3}, all_page = {.limit = 3};
    ck_assert_str_eq(listed(pending, &pending_page), "acd");
    ck_assert_str_eq(listed(all, &all_page), "fed");
    expire("a");
    add(small_plan("g", "even"));
    ck_assert_str_eq(listed(pending, &pending_page), "fg");
    ck_assert_str_eq(listed(all, &all_page), "cba");
}
END_TEST

START_TEST(page_of_huge_records_ends_early) {
    const char *summary = repeated("x", STORE_PAGE_BYTES / 2);
    for (int i = 0; i < 3; i++)
        add(new_plan(parsed("{'requestId':'%d','summary':'%s'}", i, summary)));
    struct page page = {.limit = 100};
    ck_assert_str_eq(listed((struct plan_filter){0}, &page), "21");
    ck_assert_str_eq(listed((struct plan_filter){0}, &page), "0");
    ck_assert_int_eq(page.cursor, 0);
}
END_TEST

static const struct {
    const char *prefix, *ids;
} prefixes[] = {
    {"abcd", "['abcd1','abcd2']"},
    {"abcd~", "['abcd~']"},
    {"abce", "['abce']"},
    {"abc_", "[]"},
    {"abc%", "[]"},
    {"ABCD", "[]"},
};

START_TEST(id_prefix_is_matched_literally) {
    static const char *const ids[] = {"abcd2", "abcd~", "abcd1", "abce"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        add(small_plan(ids[i], "s"));
    ASSERT_JSON(keep_json(store_match_ids(store, planlatch_text_of(prefixes[_i].prefix), &error)),
                prefixes[_i].ids);
}
END_TEST

START_TEST(repeated_event_gives_the_first_record_even_after_reopening) {
    const json_t *first = report("'eventId':'e','detail':'a'", PLANLATCH_VIA_CONTROL, true);
    ASSERT_MEMBERS(first, "{'id':1,'eventId':'e','detail':'a','outcome':{'prompt_kept':true},"
                          "'createdAt':'2001-09-09T01:46:40.000Z'}");
    reopen();
    ck_assert(
        json_equal(report("'eventId':'e','detail':'b'", PLANLATCH_VIA_CONTROL, false), first));
    ck_assert_str_eq(listed_prompts(NULL, &(struct page){0}), "a");
}
END_TEST

START_TEST(repeated_event_on_the_agent_socket_reads_no_other_record) {
    report("'eventId':'e','detail':'private'", PLANLATCH_VIA_CONTROL, true);
    ASSERT_MEMBERS(report("'eventId':'e'", PLANLATCH_VIA_AGENT, true),
                   "{'via':'agent','detail':null}");
}
END_TEST

START_TEST(prompts_page_newest_first) {
    for (int i = 0; i < 5; i++)
        report(FORMATTED("'detail':'%d','sessionId':'%s'", i, i % 2 ? "odd" : "even"),
               PLANLATCH_VIA_CONTROL, true);
    struct page page = {.limit = 3};
    ck_assert_str_eq(listed_prompts(NULL, &page), "432");
    ck_assert_str_eq(listed_prompts(NULL, &page), "10");
    ck_assert_int_eq(page.cursor, 0);
    ck_assert_str_eq(listed_prompts("odd", &page), "31");
}
END_TEST

static struct planlatch_text bytes_of(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    size_t length = (size_t)status.st_size;
    char *bytes = keep_string(alloc_zeroed(length + 1, 1));
    FILE *file = alloc_check(fopen(path, "rb"));
    ck_assert_uint_eq(fread(bytes, 1, length, file), length);
    fclose(file);
    return (struct planlatch_text){bytes, length};
}

static void assert_refused_untouched(const char *cause) {
    struct planlatch_text before = bytes_of(database_path);
    ck_assert_ptr_null(store_open(folder, &error));
    ASSERT_ERROR(error, -32005, cause);
    ASSERT_ERROR(error, -32005, database_path);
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
    add(small_plan("p", "s"));
    ck_assert(database_run(store, "UPDATE plans SET record = ?1",
                           SQL_VALUES(sql_string(damaged_records[_i])), &error));
    AUTO_STORED struct stored_plan stored = {0};
    ck_assert(!store_load(store, LITERAL("p"), &stored, &error));
    ASSERT_ERROR(error, -32005, "corrupt");
}
END_TEST

START_TEST(second_open_is_refused_and_the_first_goes_on) {
    for (int attempt = 0; attempt < 2; attempt++) {
        ck_assert_ptr_null(store_open(folder, &error));
        ASSERT_ERROR(error, PLANLATCH_ERROR_SYSTEM, "already using");
    }
    add(small_plan("p", "s"));
    reopen();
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
    add(small_plan("p", "s"));
    ck_assert_int_eq(access(FORMATTED("%s-wal", database_path), F_OK), 0);
    ck_assert_int_eq(nftw(scratch, assert_private, 8, FTW_PHYS), 0);
}
END_TEST

START_TEST(restored_database_is_made_private_again) {
    close_store();
    ck_assert_int_eq(chmod(database_path, 0644), 0);
    reopen();
    ck_assert_int_eq(nftw(scratch, assert_private, 8, FTW_PHYS), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, plan_survives_reopening);
    tcase_add_test(tests, answer_survives_reopening);
    tcase_add_test(tests, change_is_rolled_back_when_its_companion_fails);
    ADD_TABLE(tests, pending_plans_page_oldest_first_and_others_newest_first, listings);
    tcase_add_test(tests, changes_between_pages_skip_and_repeat_nothing);
    tcase_add_test(tests, page_of_huge_records_ends_early);
    ADD_TABLE(tests, id_prefix_is_matched_literally, prefixes);
    tcase_add_test(tests, repeated_event_gives_the_first_record_even_after_reopening);
    tcase_add_test(tests, repeated_event_on_the_agent_socket_reads_no_other_record);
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

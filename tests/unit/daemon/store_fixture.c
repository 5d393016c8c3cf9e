#include "store_fixture.h"

#include "proto/fields.h"
#include "proto/items/digest.h"

#include <ftw.h>
#include <glob.h>
#include <sys/stat.h>

struct store *store;
struct planlatch_error store_error;
char *scratch_folder, *store_folder, *database_path;

void close_store(void) {
    store_free(TAKE(store));
}

void reopen_store(void) {
    close_store();
    store = store_open(store_folder, &store_error);
    ASSERT_OK(store, store_error);
}

void folder_set_up(void) {
    const char *temporary = getenv("TMPDIR");
    scratch_folder = alloc_format("%s/planlatch-store-XXXXXX", temporary ? temporary : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
    store_folder = alloc_format("%s/state/planlatch", scratch_folder);
    database_path = alloc_format("%s/planlatch.db", store_folder);
    umask(0); /* so that only the store's own care keeps its files private */
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void folder_tear_down(void) {
    ck_assert_int_eq(nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(scratch_folder);
    free(store_folder);
    free(database_path);
}

void store_set_up(void) {
    folder_set_up();
    reopen_store();
}

void store_tear_down(void) {
    close_store();
    folder_tear_down();
}

json_t *record_with(const char *id, const char *members) {
    static int64_t count;
    json_t *record = parsed(
        "{'requestId':'%s','summary':'T','state':'pending','via':'control','revision':1}", id);
    fields_put_new(record, "createdAt", planlatch_time_encode(NOW + count++));
    json_object_update(record, parsed("%s", members));
    return record;
}

void add_record(json_t *record, struct planlatch_text content) {
    AUTO_ITEM struct item item = {.record = json_incref(record)};
    item_set_new(&item, "digest", digest_of(record, content));
    ASSERT_OK(items_add(store->writer, &item, content, NULL, NULL), store_error);
}

void add_plan(const char *id, const char *members, const char *content) {
    add_record(record_with(id, members), planlatch_text_of(content));
}

void expire(const char *id) {
    AUTO_ITEM struct item item = {0};
    ASSERT_OK(items_require(store->writer, planlatch_text_of(id), KIND_ANY, &item), store_error);
    item_set_state(&item, PLANLATCH_STATE_EXPIRED, NOW);
    ASSERT_OK(items_update(store->writer, &item, NULL), store_error);
}

const char *take_members(struct page *page, const char *member) {
    const char *all = "";
    size_t i;
    json_t *record;
    json_array_foreach (page->records, i, record)
        all = FORMATTED("%s%s", all, fields_peek(record, member).data);
    page_deinit(page);
    return all;
}

struct planlatch_text bytes_of(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    size_t length = (size_t)status.st_size;
    char *bytes = keep_string(alloc_zeroed(length + 1, 1));
    FILE *file = alloc_check(fopen(path, "rb"));
    ck_assert_uint_eq(fread(bytes, 1, length, file), length);
    fclose(file);
    return (struct planlatch_text){bytes, length};
}

bool file_has(const char *path, const char *text) {
    struct planlatch_text bytes = bytes_of(path);
    return memmem(bytes.data, bytes.length, text, strlen(text));
}

bool any_file_has(const char *text) {
    glob_t files;
    ck_assert_int_eq(glob(FORMATTED("%s/*.db*", store_folder), 0, NULL, &files), 0);
    bool found = false;
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (!strstr(files.gl_pathv[i], "-shm")) /* closing it would drop SQLite's locks */
            found |= file_has(files.gl_pathv[i], text);
    globfree(&files);
    return found;
}

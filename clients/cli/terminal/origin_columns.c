#include "origin_columns.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static char *word_agent(const json_t *record) {
    AUTO_FREE char *agent = word_or_dash(fields_peek(record, "agent"));
    AUTO_FREE char *host = safe_line(fields_peek(record, "host"));
    return *host && !record_is_local(record) ? alloc_format("%s@%s", agent, host) : TAKE(agent);
}

/* The folders of all records that have this one's project, worktree and host. */
static json_t *folders_alike(json_t *by_looks, const json_t *record) {
    AUTO_FREE char *project = word_project(record);
    AUTO_FREE char *worktree = word_worktree(record);
    AUTO_FREE char *host = word_or_dash(fields_peek(record, "host"));
    AUTO_FREE char *looks = alloc_format("%s\n%s\n%s", project, worktree ? worktree : "", host);
    if (!json_object_get(by_looks, looks))
        json_object_set_new(by_looks, looks, json_object());
    return json_object_get(by_looks, looks);
}

static char *word_folder(const json_t *record) {
    struct planlatch_text folder = fields_peek(record, "cwd");
    while (folder.length > 1 && folder.data[folder.length - 1] == '/')
        folder.length--;
    return word_or_dash(folder);
}

json_t *origin_worktrees(const json_t *records) {
    json_auto_t *by_looks = json_object();
    json_auto_t *worktrees = json_array();
    size_t i;
    const json_t *record;
    json_array_foreach (records, i, record) {
        AUTO_FREE char *folder = word_folder(record);
        json_object_set_new(folders_alike(by_looks, record), folder, json_true());
    }
    bool has_any = false;
    json_array_foreach (records, i, record) {
        AUTO_FREE char *word = json_object_size(folders_alike(by_looks, record)) > 1
                                   ? word_folder(record)
                                   : word_worktree(record);
        has_any |= word != NULL;
        json_array_append_new(worktrees, json_string(word ? word : "-"));
    }
    return has_any ? TAKE(worktrees) : NULL;
}

void origin_add_headings(struct table *table, const json_t *worktrees) {
    table_add_heading(table, "PROJECT");
    if (worktrees)
        table_add_heading(table, "WORKTREE");
    table_add_heading(table, "AGENT");
}

void origin_add_cells(struct table *table, const json_t *records, const json_t *worktrees,
                      size_t row) {
    const json_t *record = json_array_get(records, row);
    table_add_of(table, record, COLUMN_PROJECT);
    if (worktrees)
        table_add(table, TONE_FAINT,
                  alloc_string(planlatch_text_of_json(json_array_get(worktrees, row))));
    table_add(table, TONE_PLAIN, word_agent(record));
}

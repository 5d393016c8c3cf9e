#include "filters.h"

#include "proto/support/alloc.h"

#include <string.h>
#include <utf8proc.h>

struct filter {
    enum filter_name name;
    char *wanted; /* folded, unless it is an absolute path */
};

static const char *const names[FILTER_NAME_COUNT] = {
    [FILTER_KIND] = "kind",     [FILTER_AGENT] = "agent", [FILTER_HOST] = "host",
    [FILTER_BRANCH] = "branch", [FILTER_REPO] = "repo",   [FILTER_PROJECT] = "project"};

/* A record's members, by the filter that looks at each. A project's is the folder. */
typedef struct planlatch_text members[FILTER_NAME_COUNT];

static char *fold(struct planlatch_text text) {
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.length, &folded,
                 UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
    return folded ? (char *)folded : alloc_format("%s", "");
}

static struct planlatch_text without_last_slashes(struct planlatch_text path) {
    while (path.length > 1 && path.data[path.length - 1] == '/')
        path.length--;
    return path;
}

void filters_deinit(struct filters *filters) {
    for (size_t i = 0; i < filters->count; i++)
        free(filters->each[i].wanted);
    free(filters->each);
}

enum filter_name filter_named(struct planlatch_text name) {
    AUTO_FREE char *folded = fold(name);
    return fields_name_index(planlatch_text_of(folded), names, FILTER_NAME_COUNT);
}

void filters_add(struct filters *filters, enum filter_name name, struct planlatch_text value) {
    if (!value.data)
        return;
    if (name == FILTER_PROJECT)
        value = without_last_slashes(value);
    bool is_path = name == FILTER_PROJECT && value.length && value.data[0] == '/';
    filters->each =
        alloc_check(reallocarray(filters->each, filters->count + 1, sizeof *filters->each));
    filters->each[filters->count++] =
        (struct filter){name, is_path ? alloc_string(value) : fold(value)};
}

void filters_add_params(struct filters *filters, struct fields *params) {
    for (enum filter_name name = FILTER_AGENT; name < FILTER_NAME_COUNT; name++)
        filters_add(filters, name, fields_text(params, names[name]));
}

static bool is_named(struct planlatch_text text, const char *wanted) {
    AUTO_FREE char *folded = fold(text);
    return text.data && strcmp(folded, wanted) == 0;
}

static bool is_at_or_below(struct planlatch_text folder, const char *path) {
    size_t length = strcmp(path, "/") == 0 ? 0 : strlen(path);
    return folder.data && folder.length >= length && memcmp(folder.data, path, length) == 0 &&
           (folder.length == length || folder.data[length] == '/');
}

/* "work/api" also takes in the folders below, since lists name a subfolder's project so. */
static bool is_in_project(const members values, const char *wanted) {
    if (*wanted == '/')
        return is_at_or_below(values[FILTER_PROJECT], wanted);
    if (is_named(values[FILTER_REPO], wanted))
        return true;
    AUTO_FREE char *folded = fold(without_last_slashes(values[FILTER_PROJECT]));
    AUTO_FREE char *folder = alloc_format("/%s/", folded);
    AUTO_FREE char *part = alloc_format("/%s/", wanted);
    size_t length = strlen(folder), part_length = strlen(part);
    if (strchr(wanted, '/'))
        return strstr(folder, part) != NULL;
    return length >= part_length && strcmp(folder + length - part_length, part) == 0;
}

static bool pass(const struct filters *filters, const members values) {
    for (size_t i = 0; filters && i < filters->count; i++) {
        const struct filter *filter = &filters->each[i];
        if (!(filter->name == FILTER_PROJECT ? is_in_project(values, filter->wanted)
                                             : is_named(values[filter->name], filter->wanted)))
            return false;
    }
    return true;
}

bool filters_pass(const struct filters *filters, const json_t *record, const char *kind) {
    members values = {
        [FILTER_KIND] = planlatch_text_of(kind), [FILTER_PROJECT] = fields_peek(record, "cwd")};
    for (enum filter_name name = FILTER_AGENT; name < FILTER_PROJECT; name++)
        values[name] = fields_peek(record, names[name]);
    return pass(filters, values);
}

static void pass_in_sql(sqlite3_context *context, int count, sqlite3_value **arguments) {
    members values = {0};
    for (int i = 1; i < count; i++)
        values[i] = sql_argument_text(arguments[i]);
    sqlite3_result_int(context, pass(sql_argument_pointer(arguments[0]), values));
}

void filters_register(struct database *database) {
    sqlite3_create_function(database->handle, "filters_pass", FILTER_NAME_COUNT, SQLITE_UTF8, NULL,
                            pass_in_sql, NULL, NULL);
}

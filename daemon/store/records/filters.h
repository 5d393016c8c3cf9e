/* Narrowing a list by where a record comes from. Case and accents do not count. */
#pragma once

#include "daemon/store/database.h"
#include "proto/fields.h"

enum filter_name {
    FILTER_NONE,
    FILTER_KIND,
    FILTER_AGENT,
    FILTER_HOST,
    FILTER_BRANCH,
    FILTER_REPO,
    /* A repository, the end of a folder's path, or an absolute path and all below it. */
    FILTER_PROJECT,
    FILTER_NAME_COUNT,
};

struct filter;

/* All of them must hold. Start from {0}. */
struct filters {
    struct filter *each;
    size_t count;
};

void filters_deinit(struct filters *filters);

/* In any case of letters. */
enum filter_name filter_named(struct planlatch_text name);

/* An absent value narrows nothing. */
void filters_add(struct filters *filters, enum filter_name name, struct planlatch_text value);

/* Adds those that are members of a call's params. */
void filters_add_params(struct filters *filters, struct fields *params);

/* `kind` stands in for the record's own. */
bool filters_pass(const struct filters *filters, const json_t *record, const char *kind);

/* Lets SQL on this connection call FILTERS_SQL, with ?1 bound to sql_pointer(filters or NULL). */
void filters_register(struct database *database);
#define FILTERS_SQL "filters_pass(?1, kind, agent, host, branch, repo, cwd)"

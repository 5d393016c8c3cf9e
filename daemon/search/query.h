/* A search as a person types it: words, "phrases", and filters such as project:"my shop". */
#pragma once

#include "daemon/store/records/filters.h"

#define SEARCH_BYTES_MAX 1024

/* Start from {0}, which finds everything. */
struct search_query {
    struct filters filters;
    char *match; /* for FTS5: each word and phrase must start a word. NULL if there are none */
    char *id;    /* the one word, if it could start an id; else NULL */
    struct database *scratch; /* an index in memory, once single records are searched */
};

#define AUTO_SEARCH_QUERY CLEANUP(search_query_deinit)

struct search_query search_query_parse(struct planlatch_text typed);
void search_query_deinit(struct search_query *query);

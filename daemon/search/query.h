/* A search as a person types it: words, "phrases", and filters such as project:"my shop". */
#pragma once

#include "daemon/store/filters.h"

#define SEARCH_BYTES_MAX 1024

struct search_query {
    char *match; /* for FTS5: each word and phrase must start a word. NULL if there are none */
    char *id;    /* the one word, if it could start an id; else NULL */
};

#define AUTO_SEARCH_QUERY CLEANUP(search_query_deinit)

/* Adds the search's filters to `filters`. */
struct search_query search_query_parse(struct planlatch_text typed, struct filters *filters);
void search_query_deinit(struct search_query *query);

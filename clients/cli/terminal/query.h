/* What commands ask of the daemon. */
#pragma once

#include "clients/cli/command.h"
#include "proto/support/auto_client.h"

#define QUERY_TIMEOUT_MS 10000

json_t *query_call_new(struct planlatch_client *client, const char *method, json_t *params,
                       struct planlatch_error *error);

/* The {requestId}, and the whole record, of the item that an ID on the command line names. */
json_t *query_resolve(struct planlatch_client *client, const char *id,
                      struct planlatch_error *error);
json_t *query_item(struct planlatch_client *client, const char *id, struct planlatch_error *error);

/* For an answer with no digest: it fails for an ID that has also named another item. */
json_t *query_item_to_answer(struct planlatch_client *client, const char *id,
                             struct planlatch_error *error);

/* An array, with those that most need a person first. */
json_t *query_sessions(struct planlatch_client *client, struct planlatch_error *error);

/* Goes through a list, page by page. Start from the first five members. */
struct pages {
    struct planlatch_client *client;
    const char *method, *member;
    json_t *params; /* gains `limit` and `cursor` */
    int64_t wanted; /* how many more records; INT64_MAX for all */
    json_t *page;
    size_t position;
    bool failed;
};

#define AUTO_PAGES CLEANUP(pages_deinit)

void pages_deinit(struct pages *pages);

/* A borrowed record, or NULL at the end or on failure. */
json_t *pages_next(struct pages *pages, struct planlatch_error *error);

/* Prints the rest as one JSON array. */
bool pages_print_json(struct pages *pages, struct planlatch_error *error);

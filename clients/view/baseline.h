/* What a plan's changes are shown against: the last revision that the person answered or edited.
 * Those in between may never have been read. Where there is none, it is the revision before. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct baseline {
    json_t *record;             /* NULL if there is no earlier revision */
    json_t *edit;               /* the person's edit of it, if sent or without comments; or NULL */
    json_t *sent;               /* holds `feedback` and `comments` */
    struct planlatch_text text; /* that edit, or else the agent's text */
    struct planlatch_text feedback;
    const json_t *comments; /* on lines of `text` */
    bool was_read;          /* it was answered or edited */
};

#define AUTO_BASELINE CLEANUP(baseline_deinit)

/* Calls a method that takes just a `requestId`. NULL on any failure. */
typedef json_t *baseline_getter(void *daemon, const char *method, const char *request_id);

struct baseline baseline_find(const json_t *record, baseline_getter *get, void *daemon);
void baseline_deinit(struct baseline *baseline);

/* Such as "revision 2" or "your edit of revision 2". Free it. */
char *baseline_name(const struct baseline *baseline);
